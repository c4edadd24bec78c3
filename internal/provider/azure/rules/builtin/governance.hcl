rule "security-settings" {
  source = "Recalled from Azure's REST reference: Settings - Get, Pricings - Get. A subscription has each from the start"
  on     = ["Microsoft.Security/settings/*", "Microsoft.Security/pricings/*"]
  exists = true
  defaults = {
    kind                     = can(regex("/settings/", id)) ? "DataExportSettings" : null
    "properties.enabled"     = can(regex("/settings/", id)) ? false : null
    "properties.pricingTier" = can(regex("/pricings/", id)) ? "Free" : null
  }
}

rule "cost-scope" {
  source   = "Recalled from Azure's REST reference: Scheduled Actions - Get By Scope"
  on       = "Microsoft.CostManagement/scheduledActions/*"
  defaults = { "properties.scope" = substr(split("/providers/Microsoft.CostManagement/", id)[0], 1, -1) }
}

rule "cost-etag" {
  source   = "azurerm, costmanagement/view_resource_base.go: it updates nothing that has no tag"
  on       = "Microsoft.CostManagement/*/*"
  defaults = { eTag = guid(id) }
}
