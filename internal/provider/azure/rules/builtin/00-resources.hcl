# Resource Manager itself, and what all services share.

rule "registered-providers" {
  source = "azurerm, internal/resourceproviders: it registers each of these that is not listed"
  method = "GET"
  on     = "Microsoft.Resources/subscriptions/*/providers"
  answer = { value = [for namespace in concat(["microsoft.insights"], [for n in split(" ", join(" ", [
    "AVS AlertsManagement ApiManagement AppConfiguration AppPlatform Authorization Automation Blueprint BotService Cache Cdn",
    "CognitiveServices Compute ContainerInstance ContainerRegistry ContainerService CostManagement CustomProviders DBforMariaDB",
    "DBforMySQL DBforPostgreSQL Dashboard DataFactory DataLakeAnalytics DataLakeStore DataMigration DataProtection Databricks",
    "DesktopVirtualization DevSpaces DevTestLab Devices DocumentDB EventGrid EventHub GuestConfiguration HDInsight HealthcareApis",
    "IoTCentral KeyVault Kusto Logic MachineLearningServices Maintenance ManagedIdentity ManagedServices Management Maps",
    "MarketplaceOrdering Media MixedReality Monitor Network NotificationHubs OperationalInsights OperationsManagement PolicyInsights",
    "PowerBIDedicated RecoveryServices Relay Resources Search Security SecurityInsights ServiceBus ServiceFabric ServiceFabricMesh",
    "SignalRService Sql Storage StreamAnalytics TimeSeriesInsights Web",
  ])) : "Microsoft.${n}"]) : { namespace = namespace, registrationState = "Registered" }] }
}

rule "subscription" {
  source = "Recalled from Azure's REST reference: Subscriptions - Get"
  method = "GET"
  on     = "Microsoft.Resources/subscriptions/*"
  answer = {
    id                   = id
    subscriptionId       = name
    tenantId             = tenant
    displayName          = "Simulated"
    state                = "Enabled"
    subscriptionPolicies = { locationPlacementId = "Public_2014-09-01", quotaId = "PayAsYouGo_2014-09-01", spendingLimit = "Off" }
  }
}

rule "managed-identity" {
  source = "Recalled from Azure's docs: managed identities for Azure resources. Confirmed by 464 recordings"
  on     = "**"
  when   = can(regex("(?i)SystemAssigned", self.identity.type))
  set    = { "identity.principalId" = guid("${id}/identity"), "identity.tenantId" = tenant }
}

rule "assigned-identities" {
  source = "Recalled from Azure's docs: managed identities for Azure resources. Confirmed by 95 recordings"
  on     = "**"
  when   = can(keys(self.identity.userAssignedIdentities))
  set = {
    "identity.userAssignedIdentities" = {
      for each in keys(self.identity.userAssignedIdentities) : each => { principalId = guid("${each}#principalId"), clientId = guid("${each}#clientId") }
    }
  }
}

rule "user-assigned-identity" {
  source = "Azure/azure-rest-api-specs, the example IdentityGet (2023-01-31)"
  on     = "Microsoft.ManagedIdentity/userAssignedIdentities/*"
  set    = { "properties.tenantId" = tenant }
}

rule "root-management-group" {
  source   = "Recalled from Azure's docs: every tenant has a root management group, named by the tenant's id"
  on       = "Microsoft.Management/managementGroups/*"
  when     = name == tenant
  exists   = true
  defaults = { "properties.displayName" = "Tenant Root Group" }
}

rule "management-group" {
  source   = "Recalled from Azure's REST reference: Management Groups - Get. Confirmed by 21 recordings"
  on       = "Microsoft.Management/managementGroups/*"
  defaults = { "properties.displayName" = name, "properties.tenantId" = tenant }
  view = {
    "properties.children" = !can(query["$expand"]) ? null : [
      for s in list("${id}/subscriptions") : { id = "/subscriptions/${s.name}", name = s.name, type = "/subscriptions" }
    ]
  }
}

rule "template-deployment" {
  source = "Recalled from Azure's REST reference: Deployments - Get. The template is kept and not carried out. Recordings differ in outputs, providers"
  on     = "Microsoft.Resources/deployments/*"
  defaults = {
    "properties.outputs"    = {}
    "properties.parameters" = {}
    "properties.providers"  = []
  }
}

rule "template-export" {
  source = "Recalled from Azure's REST reference: Deployments - Export Template. Recordings differ in some fields of the answer"
  method = "POST"
  on     = "Microsoft.Resources/deployments/*/exportTemplate"
  answer = { template = try(self.properties.template, {}) }
}

rule "preview-feature" {
  source   = "Recalled from Azure's REST reference: Features - Get. Any name is taken for a feature"
  method   = "GET"
  on       = "*/features/*"
  when     = can(regex("(?i)/Microsoft.Features/providers/", id))
  answer   = { id = id, name = name, properties = { state = try(self.properties.state, "NotRegistered") } }
}

rule "preview-feature-registered" {
  source = "Recalled from Azure's REST reference: Features - Register"
  method = "POST"
  on     = "*/features/*/register"
  update = { (id) = { properties = { state = "Registered" } } }
  answer = get(id)
}

rule "preview-feature-unregistered" {
  source = "Recalled from Azure's REST reference: Features - Unregister"
  method = "POST"
  on     = "*/features/*/unregister"
  update = { (id) = { properties = { state = "Unregistered" } } }
  answer = get(id)
}

rule "no-identity" {
  source = "Recalled from Azure's REST reference: an identity of type None is not returned"
  on     = ["Microsoft.DBforMySQL/flexibleServers/*", "Microsoft.DBforPostgreSQL/flexibleServers/*"]
  when   = self.identity.type == "None"
  remove = ["identity"]
}
