rule "application-insights" {
  source = "Azure REST reference: Components - Get"
  on     = "Microsoft.Insights/components/*"
  set = {
    "properties.InstrumentationKey" = guid(id)
    "properties.ConnectionString"   = "InstrumentationKey=${guid(id)};IngestionEndpoint=https://simulated.invalid/"
  }
}

rule "application-insights-billing" {
  source = "Azure REST reference: Component Current Billing Features - Get"
  on     = "Microsoft.Insights/components/*/currentBillingFeatures"
  defaults = {
    "CurrentBillingFeatures"                       = ["Basic"]
    "DataVolumeCap.Cap"                            = 100
    "DataVolumeCap.StopSendNotificationWhenHitCap" = false
  }
}

rule "log-analytics-tables" {
  source   = "Azure docs: a workspace has Azure's own tables from the start; a custom table's name ends in _CL"
  on       = "Microsoft.OperationalInsights/workspaces/*/tables/*"
  when     = !can(regex("_CL$", name))
  exists   = true
  defaults = { "properties.plan" = "Analytics" }
}
