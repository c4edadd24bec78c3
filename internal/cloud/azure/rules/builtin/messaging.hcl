rule "event-hub-namespace" {
  source   = "azurerm, eventhub/eventhub_namespace_resource.go: it reads the first unchecked"
  on       = "Microsoft.EventHub/namespaces/*"
  defaults = { "properties.maximumThroughputUnits" = 0 }
}

rule "messaging-network-rules" {
  source   = "Azure REST reference: Namespaces - Get Network Rule Set"
  on       = ["Microsoft.EventHub/namespaces/*/networkRuleSets/default", "Microsoft.ServiceBus/namespaces/*/networkRuleSets/default"]
  defaults = { "properties.defaultAction" = "Allow", "properties.publicNetworkAccess" = try(parent.properties.publicNetworkAccess, "Enabled") }
}

rule "messaging-root-key" {
  source   = "Azure docs: every namespace has the policy RootManageSharedAccessKey"
  on       = ["Microsoft.EventHub/namespaces/*", "Microsoft.ServiceBus/namespaces/*", "Microsoft.Relay/namespaces/*"]
  children = { "authorizationRules/RootManageSharedAccessKey" = { properties = { rights = ["Listen", "Manage", "Send"] } } }
}

rule "messaging-keys" {
  source = "Azure REST reference: Namespaces - List Keys"
  method = "POST"
  on = [
    "Microsoft.EventHub/namespaces/*/authorizationRules/*/listKeys", "Microsoft.EventHub/namespaces/*/*/*/authorizationRules/*/listKeys",
    "Microsoft.ServiceBus/namespaces/*/authorizationRules/*/listKeys", "Microsoft.ServiceBus/namespaces/*/*/*/authorizationRules/*/listKeys",
    "Microsoft.Relay/namespaces/*/authorizationRules/*/listKeys", "Microsoft.Relay/namespaces/*/*/*/authorizationRules/*/listKeys",
  ]
  answer = merge({ keyName = name }, [for which in ["primary", "secondary"] : {
    "${which}Key"              = key("${id}/${which}")
    "${which}ConnectionString" = "Endpoint=sb://${names[0]}.servicebus.windows.net/;SharedAccessKeyName=${name};SharedAccessKey=${key("${id}/${which}")}${length(names) > 2 ? ";EntityPath=${names[1]}" : ""}"
  }]...)
}
