rule "api-management" {
  source = "Recalled from Azure's REST reference: Api Management Service - Get. Recordings differ in developerPortalUrl, managementApiUrl, portalUrl"
  on     = "Microsoft.ApiManagement/service/*"
  set = {
    "properties.gatewayUrl"         = "https://${lower(name)}.azure-api.net"
    "properties.managementApiUrl"   = "https://${lower(name)}.management.azure-api.net"
    "properties.portalUrl"          = "https://${lower(name)}.portal.azure-api.net"
    "properties.developerPortalUrl" = "https://${lower(name)}.developer.azure-api.net"
  }
}

rule "api-management-first-revision" {
  source = "Recalled from Azure's docs: revisions in API Management. The current revision is also the API itself"
  on     = "Microsoft.ApiManagement/service/*/apis/*;rev=1/**"
  alias  = regexreplace(id, ";rev=1(/|$)", "$1")
}

rule "api-management-api" {
  source = "Recalled from Azure's REST reference: Api - Get. An imported definition is not read. Confirmed by 8 recordings"
  on     = "Microsoft.ApiManagement/service/*/apis/*"
  keep   = ["properties.displayName", "properties.protocols", "properties.serviceUrl"]
  set = {
    "properties.apiRevision" = try(split(";rev=", name)[1], "1")
    "properties.isCurrent"   = length(split(";rev=", name)) == 1
  }
  remove = ["properties.format", "properties.value"]
}

rule "api-management-own-objects" {
  source = "Recalled from Azure's docs: a new service has these groups, an administrator, and every notification and template"
  on = [
    "Microsoft.ApiManagement/service/*/groups/administrators", "Microsoft.ApiManagement/service/*/groups/developers",
    "Microsoft.ApiManagement/service/*/groups/guests", "Microsoft.ApiManagement/service/*/users/1",
    "Microsoft.ApiManagement/service/*/notifications/*", "Microsoft.ApiManagement/service/*/templates/*",
    "Microsoft.ApiManagement/service/*/workspaces/*/notifications/*", "Microsoft.ApiManagement/service/*/tenant/access", "Microsoft.ApiManagement/service/*/tenant/gitAccess",
  ]
  exists = true
}

rule "api-management-recipients" {
  source = "Recalled from Azure's REST reference: Notification Recipient Email - List By Notification"
  on     = "Microsoft.ApiManagement/service/*/notifications/*/recipient*/*"
  set    = { "properties.email" = name, "properties.userId" = name }
}

rule "api-management-named-value" {
  source = "Recalled from Azure's REST reference: Named Value - List Value"
  method = "POST"
  on     = ["Microsoft.ApiManagement/service/*/namedValues/*/listValue", "Microsoft.ApiManagement/service/*/workspaces/*/namedValues/*/listValue"]
  answer = { value = try(self.properties.value, "") }
}

rule "api-management-default-template" {
  source = "azurerm, apimanagement/api_management_email_template_resource.go: it overwrites only a template that nobody has changed"
  on     = "Microsoft.ApiManagement/service/*/templates/*"
  set    = { "properties.isDefault" = !can(self.properties.subject) }
}
