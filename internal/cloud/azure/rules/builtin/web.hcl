rule "web-site" {
  source = "Azure REST reference: Web Apps - Get"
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
  source   = "Azure REST reference: Web Apps - Get Ftp Allowed, Get Scm Allowed"
  on       = ["Microsoft.Web/sites/*/basicPublishingCredentialsPolicies/*", "Microsoft.Web/sites/*/slots/*/basicPublishingCredentialsPolicies/*"]
  defaults = { "properties.allow" = true }
}

rule "web-no-backup" {
  source = "Azure REST reference: Web Apps - Get Backup Configuration"
  method = "POST"
  on     = ["Microsoft.Web/sites/*/config/backup/list", "Microsoft.Web/sites/*/slots/*/config/backup/list"]
  when   = self == null
  refuse = { status = 404, code = "NotFound", message = "Backup configuration not found for site." }
}
