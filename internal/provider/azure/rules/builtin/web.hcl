rule "web-site" {
  source = "Recalled from Azure's REST reference: Web Apps - Get. Confirmed by 199 recordings"
  on     = ["Microsoft.Web/sites/*", "Microsoft.Web/sites/*/slots/*"]
  set = {
    "properties.defaultHostName"             = "${lower(join("-", names))}.azurewebsites.net"
    "properties.outboundIpAddresses"         = ip(id)
    "properties.possibleOutboundIpAddresses" = ip(id)
    "properties.customDomainVerificationId"  = guid(id)
    "properties.state"                       = "Running"
  }
  defaults = { kind = "app", "properties.serverFarmId" = try(parent.properties.serverFarmId, null) }
  children = {
    "config/web"         = { properties = try(self.properties.siteConfig, {}) }
    "config/appsettings" = { properties = { for setting in try(self.properties.siteConfig.appSettings, []) : setting.name => try(setting.value, "") } }
  }
}

rule "web-publishing-policies" {
  source   = "Recalled from Azure's REST reference: Web Apps - Get Ftp Allowed, Get Scm Allowed"
  on       = ["Microsoft.Web/sites/*/basicPublishingCredentialsPolicies/*", "Microsoft.Web/sites/*/slots/*/basicPublishingCredentialsPolicies/*"]
  defaults = { "properties.allow" = true }
}

rule "web-auth-version" {
  source = "azurerm, appservice/linux_web_app_resource.go: it reads the newer settings only where the older ones name that version"
  on     = ["Microsoft.Web/sites/*/config/authsettingsV2", "Microsoft.Web/sites/*/slots/*/config/authsettingsV2"]
  when   = can(self.properties.platform)
  update = { "${dirname(id)}/authsettings" = { properties = merge(try(get("${dirname(id)}/authsettings").properties, {}), { configVersion = "v2" }) } }
}

rule "web-auth-secrets" {
  source = "azurerm, appservice/linux_web_app_resource.go: it reads the settings, with their secrets, from this path"
  on     = ["Microsoft.Web/sites/*/config/authsettingsV2/list", "Microsoft.Web/sites/*/slots/*/config/authsettingsV2/list"]
  alias  = dirname(id)
}

rule "web-logs" {
  source = "azurerm, appservice/helpers: the answer quoted in FlattenLogsConfig"
  on     = ["Microsoft.Web/sites/*/config/logs", "Microsoft.Web/sites/*/slots/*/config/logs"]
  defaults = {
    "properties.applicationLogs.fileSystem.level"       = "Off"
    "properties.applicationLogs.azureBlobStorage.level" = "Off"
    "properties.httpLogs.fileSystem.enabled"            = false
    "properties.httpLogs.azureBlobStorage.enabled"      = false
    "properties.failedRequestsTracing.enabled"          = false
    "properties.detailedErrorMessages.enabled"          = false
  }
}

rule "web-site-config-follows" {
  source = "Recalled from Azure's REST reference: Web Apps - Create Or Update. The siteConfig sent with a site is merged into its configuration"
  on     = ["Microsoft.Web/sites/*", "Microsoft.Web/sites/*/slots/*"]
  when   = old != null && can(self.properties.siteConfig)
  update = merge(
    { "config/web" = { properties = merge(get("${id}/config/web").properties, self.properties.siteConfig) } },
    {
      for settings in try([self.properties.siteConfig.appSettings], []) :
      "config/appsettings" => { properties = { for setting in settings : setting.name => try(setting.value, "") } }
    },
  )
}

rule "web-site-config-apart" {
  source = "Recalled from Azure's REST reference: Web Apps - Get. A site's answer has little of its configuration. Confirmed by 153 recordings"
  on     = ["Microsoft.Web/sites/*", "Microsoft.Web/sites/*/slots/*"]
  view = { "properties.siteConfig" = {
    for k, v in get("${id}/config/web").properties : k => v
    if contains(["numberOfWorkers", "linuxFxVersion", "windowsFxVersion", "acrUseManagedIdentityCreds", "alwaysOn", "http20Enabled", "functionAppScaleLimit", "minimumElasticInstanceCount"], k) && version >= 20201201
  } }
}

rule "web-plan" {
  source   = "Recalled from Azure's REST reference: App Service Plans - Get. Confirmed by 154 recordings"
  on       = "Microsoft.Web/serverFarms/*"
  defaults = { "sku.capacity" = 1, kind = try(self.properties.reserved, false) ? "linux" : "app", "sku.size" = try(self.sku.name, null) }
}

rule "static-site-no-password" {
  source = "azurerm, appservice/static_web_app_resource.go: with no password set this is a 404"
  on     = ["Microsoft.Web/staticSites/*/config/basicAuth", "Microsoft.Web/staticSites/*/basicAuth/default"]
  exists = false
}

rule "static-site-secrets" {
  source = "Recalled from Azure's REST reference: Static Sites - List Static Site Secrets"
  method = "POST"
  on     = "Microsoft.Web/staticSites/*/listSecrets"
  answer = { properties = { apiKey = key(id) } }
}

rule "static-site-settings" {
  source = "Recalled from Azure's REST reference: Static Sites - List Static Site App Settings"
  method = "POST"
  on     = "Microsoft.Web/staticSites/*/listAppSettings"
  answer = { properties = try(get("${id}/config/appsettings").properties, {}) }
}

rule "spring-tier" {
  source   = "Recalled from Azure's REST reference: Services - Get"
  on       = "Microsoft.AppPlatform/spring/*"
  defaults = { "sku.tier" = try({ B0 = "Basic", S0 = "Standard", E0 = "Enterprise" }[self.sku.name], null) }
}

rule "spring-monitor-on" {
  source   = "Recalled from Azure's REST reference: Services - Enable Apm Globally"
  method   = "POST"
  on       = "Microsoft.AppPlatform/spring/*/enableApmGlobally"
  update   = { "globalApms/${basename(body.resourceId)}" = body }
}

rule "spring-monitor-off" {
  source   = "Recalled from Azure's REST reference: Services - Disable Apm Globally"
  method   = "POST"
  on       = "Microsoft.AppPlatform/spring/*/disableApmGlobally"
  update   = { "globalApms/${basename(body.resourceId)}" = null }
}

rule "spring-monitors" {
  source = "Recalled from Azure's REST reference: Services - List Globally Enabled Apms"
  method = "POST"
  on     = "Microsoft.AppPlatform/spring/*/listGloballyEnabledApms"
  answer = { value = [for apm in list("${id}/globalApms") : apm.resourceId] }
}

rule "spring-monitor-secrets" {
  source = "Recalled from Azure's REST reference: Apms - List Secret Keys"
  method = "POST"
  on     = "Microsoft.AppPlatform/spring/*/apms/*/listSecretKeys"
  answer = { value = try(keys(self.properties.secrets), []) }
}

rule "desktop-registration-token" {
  source = "Recalled from Azure's REST reference: Host Pools - Retrieve Registration Token"
  method = "POST"
  on     = "Microsoft.DesktopVirtualization/hostPools/*/retrieveRegistrationToken"
  answer = try(self.properties.registrationInfo.registrationTokenOperation, "") == "Update" ? { token = key(id), expirationTime = self.properties.registrationInfo.expirationTime } : {}
}

rule "web-config" {
  source   = "Recalled from Azure's REST reference: Web Apps - Get Configuration. Confirmed by 22 recordings"
  on       = ["Microsoft.Web/sites/*/config/web", "Microsoft.Web/sites/*/slots/*/config/web"]
  defaults = { "properties.scmType" = "None" }
}

rule "web-source-control" {
  source = "Seen in runs of azurerm: it reads this for every site"
  on     = ["Microsoft.Web/sites/*/sourcecontrols/web", "Microsoft.Web/sites/*/slots/*/sourcecontrols/web"]
  exists = true
  defaults = {
    "properties.isMercurial"               = false
    "properties.isManualIntegration"       = false
    "properties.deploymentRollbackEnabled" = false
  }
}

rule "web-source-control-type" {
  source = "Seen in runs of azurerm: it reads the type from the site's configuration"
  on     = ["Microsoft.Web/sites/*/sourcecontrols/web", "Microsoft.Web/sites/*/slots/*/sourcecontrols/web"]
  when   = self.properties.repoUrl != ""
  update = {
    for config in ["${dirname(dirname(id))}/config/web"] :
    config => { properties = merge(get(config).properties, { scmType = try(self.properties.isManualIntegration, false) ? "ExternalGit" : "GitHub" }) }
  }
}

rule "web-network-integration" {
  source = "azurerm, web/app_service_slot_virtual_network_swift_connection_resource.go: it takes no 404 before there is a connection, and parses this id"
  on     = ["Microsoft.Web/sites/*/networkConfig/virtualNetwork", "Microsoft.Web/sites/*/slots/*/networkConfig/virtualNetwork"]
  exists = true
  set    = { id = "${dirname(dirname(id))}/config/virtualNetwork" }
}

rule "web-source-control-tokens" {
  source = "azurerm, appservice/source_control_token_resource.go: each kind is there from the start, with no token"
  on     = "Microsoft.Web/sourceControls/*"
  exists = true
}

rule "managed-connectors" {
  source = "Recalled from Azure's docs: managed connectors for Logic Apps. Any name is taken for one"
  on     = "Microsoft.Web/locations/*/managedApis/*"
  exists = true
}

rule "bot-sign-in-services" {
  source = "Recalled from Azure's docs: identity providers of the Bot Service. These are a few of them, with made-up ids"
  method = "POST"
  on     = "Microsoft.BotService/listAuthServiceProviders"
  answer = { value = [for service in ["Aad", "Aadv2", "box", "dropbox", "facebook", "github", "google", "oauth2", "salesforce", "slack"] : {
    properties = { id = guid(service), serviceProviderName = service }
  }] }
}

rule "web-slot-swapped" {
  source = "azurerm, appservice/function_app_active_slot_resource.go: it waits for this status. The slots' settings are not exchanged"
  method = "POST"
  on     = "Microsoft.Web/sites/*/slotsswap"
  set    = { "properties.slotSwapStatus" = { sourceSlotName = body.targetSlot, destinationSlotName = "Production", timestampUtc = now } }
}

rule "spring-active-deployments" {
  source = "azurerm, springcloud/spring_cloud_active_deployment_resource.go: it looks for the deployments that are marked active"
  method = "POST"
  on     = "Microsoft.AppPlatform/spring/*/apps/*/setActiveDeployments"
  update = {
    for each in list("${id}/deployments") :
    each.id => merge(each, { properties = merge(each.properties, { active = contains(body.activeDeploymentNames, each.name) }) })
  }
  answer = self
}

rule "web-backup" {
  source   = "azurerm, appservice/helpers: FlattenBackupConfig reads these unchecked"
  on       = ["Microsoft.Web/sites/*/config/backup", "Microsoft.Web/sites/*/slots/*/config/backup"]
  defaults = { "properties.backupSchedule?.startTime" = "2024-01-01T00:00:00" }
}

rule "static-site-domain-token" {
  source = "azurerm, appservice/static_web_app_custom_domain_resource.go: it waits for this state"
  on     = "Microsoft.Web/staticSites/*/customDomains/*"
  when   = self.properties.validationMethod == "dns-txt-token"
  set    = { "properties.status" = "Validating", "properties.validationToken" = guid(id) }
}

rule "web-root-application" {
  source = "azurerm, appservice/helpers: what onlyDefaultVirtualApplication takes for Azure's own"
  on     = ["Microsoft.Web/sites/*/config/web", "Microsoft.Web/sites/*/slots/*/config/web"]
  when   = !can(self.properties.virtualApplications)
  view = { "properties.virtualApplications" = [
    { virtualPath = "/", physicalPath = "site\\wwwroot", preloadEnabled = try(self.properties.alwaysOn, false) },
  ] }
}
