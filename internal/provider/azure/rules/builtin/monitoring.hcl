rule "application-insights" {
  source = "Recalled from Azure's REST reference: Components - Get. Confirmed by 98 recordings"
  on     = "Microsoft.Insights/components/*"
  set = {
    "properties.InstrumentationKey" = guid(id)
    "properties.ConnectionString"   = "InstrumentationKey=${guid(id)};IngestionEndpoint=https://simulated.invalid/"
  }
}

rule "application-insights-billing" {
  source = "Azure/azure-rest-api-specs, the example CurrentBillingFeaturesGet (2015-05-01). The size of the cap is recalled"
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

rule "application-insights-item-by-id" {
  source = "azurerm, applicationinsights/application_insights_analytics_item_resource.go: all items share one URL, and an id in the query tells them apart"
  on     = "Microsoft.Insights/components/*/*analyticsItems/item"
  alias  = "${dirname(id)}/${try(query.id, body.Id, guid(body.Name))}"
}

rule "application-insights-item" {
  source   = "azurerm, applicationinsights/application_insights_analytics_item_resource.go: the service chooses the id"
  on       = "Microsoft.Insights/components/*/*analyticsItems/*"
  defaults = { Id = name, Version = "1.0", TimeCreated = now, TimeModified = now }
  remove   = ["id"]
}

rule "application-insights-detection" {
  source = "Azure's published API: a smart detection rule can be changed, and neither made nor deleted"
  on     = "Microsoft.Insights/components/*/proactiveDetectionConfigs/*"
  exists = true
}

rule "sentinel-anomaly-rules" {
  source = "azurerm's documentation names these two of a workspace's built-in rules, and the threshold. The values are made up"
  on     = "Microsoft.SecurityInsights/securityMLAnalyticsSettings"
  stock = { for title in ["Potential data staging", "UEBA Anomalous Sign In"] : guid(title) => {
    kind = "Anomaly"
    properties = {
      displayName = title, enabled = true, settingsStatus = "Production", isDefaultSettings = true, settingsDefinitionId = guid(title)
      anomalyVersion = "1.0.0", anomalySettingsVersion = 0, frequency = "P1D"
      customizableObservations = { thresholdObservations = [{ name = "Anomaly score threshold", value = "0.5", minimum = "0", maximum = "1" }] }
    }
  } }
}

rule "datadog-sign-on" {
  source = "azurerm, datadog/datadog_monitor_sso_configuration_resource.go: it expects none in a new monitor"
  on     = "Microsoft.Datadog/monitors/*/singleSignOnConfigurations/*"
  exists = false
}

rule "datadog-tag-rules" {
  source = "azurerm, datadog/datadog_monitor_tag_rule_resource.go: what isDefaultSettings takes for a new monitor's rules"
  on     = "Microsoft.Datadog/monitors/*/tagRules/*"
  when   = !can(self.properties)
  defaults = {
    "properties.logRules"    = { sendAadLogs = false, sendSubscriptionLogs = false, sendResourceLogs = false, filteringTags = [] }
    "properties.metricRules" = { filteringTags = [] }
  }
}

rule "log-analytics-retention" {
  source = "azurerm, loganalytics/log_analytics_workspace_table_custom_log_resource.go: it sends -1 for the workspace's own retention"
  on     = "Microsoft.OperationalInsights/workspaces/*/tables/*"
  view = {
    for field in ["retentionInDays", "totalRetentionInDays"] : "properties.${field}AsDefault" => try(self.properties[field], -1) == -1
  }
}
