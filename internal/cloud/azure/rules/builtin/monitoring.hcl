rule "application-insights" {
  source = "Recalled from Azure's REST reference: Components - Get"
  on     = "Microsoft.Insights/components/*"
  set = {
    "properties.InstrumentationKey" = guid(id)
    "properties.ConnectionString"   = "InstrumentationKey=${guid(id)};IngestionEndpoint=https://simulated.invalid/"
  }
}

rule "application-insights-billing" {
  source = "Recalled from Azure's REST reference: Component Current Billing Features - Get"
  on     = "Microsoft.Insights/components/*/currentBillingFeatures"
  defaults = {
    "CurrentBillingFeatures"                       = ["Basic"]
    "DataVolumeCap.Cap"                            = 100
    "DataVolumeCap.StopSendNotificationWhenHitCap" = false
  }
}

rule "log-analytics-tables" {
  source   = "Recalled from Azure's docs: a workspace has Azure's own tables from the start; a custom table's name ends in _CL"
  on       = "Microsoft.OperationalInsights/workspaces/*/tables/*"
  when     = !can(regex("_CL$", name))
  exists   = true
  defaults = { "properties.plan" = "Analytics" }
}

rule "log-analytics-export" {
  source = "Recalled from Azure's REST reference: Data Exports - Get"
  on     = "Microsoft.OperationalInsights/workspaces/*/dataExports/*"
  set    = { "properties.destination.type" = can(regex("(?i)/Microsoft.EventHub/", self.properties.destination.resourceId)) ? "EventHub" : "StorageAccount" }
}

rule "sentinel-indicator-created" {
  source   = "Recalled from Azure's REST reference: Threat Intelligence Indicator - Create Indicator"
  method   = "POST"
  on       = "Microsoft.SecurityInsights/threatIntelligence/main/createIndicator"
  update   = { "indicators/${guid(body.properties.displayName)}" = body }
  answer   = get("${id}/indicators/${guid(body.properties.displayName)}")
}

rule "sentinel-indicators" {
  source = "Recalled from Azure's REST reference: Threat Intelligence Indicator - Query Indicators"
  method = "POST"
  on     = "Microsoft.SecurityInsights/threatIntelligence/main/queryIndicators"
  answer = { value = list("${id}/indicators") }
}
