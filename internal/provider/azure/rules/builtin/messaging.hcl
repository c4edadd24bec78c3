rule "event-hub-namespace" {
  source   = "Seen in runs of azurerm: it reads the first unchecked"
  on       = "Microsoft.EventHub/namespaces/*"
  defaults = { "properties.maximumThroughputUnits" = 0 }
}

rule "messaging-network-rules" {
  source   = "Recalled from Azure's REST reference: Namespaces - Get Network Rule Set"
  on       = ["Microsoft.EventHub/namespaces/*/networkRuleSets/default", "Microsoft.ServiceBus/namespaces/*/networkRuleSets/default"]
  defaults = { "properties.defaultAction" = "Allow", "properties.publicNetworkAccess" = try(parent.properties.publicNetworkAccess, "Enabled") }
}

rule "messaging-root-key" {
  source   = "Azure/azure-rest-api-specs, Service Bus's example SBNameSpaceAuthorizationRuleListAll (2021-11-01). The other services are recalled"
  on       = ["Microsoft.EventHub/namespaces/*", "Microsoft.ServiceBus/namespaces/*", "Microsoft.Relay/namespaces/*"]
  children = { "authorizationRules/RootManageSharedAccessKey" = { properties = { rights = ["Listen", "Manage", "Send"] } } }
}

rule "messaging-keys" {
  source = "Azure/azure-rest-api-specs, Service Bus's example SBNameSpaceAuthorizationRuleListKey (2021-11-01). The other services, and EntityPath, are recalled"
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

rule "event-subscription-url" {
  source = "Recalled from Azure's REST reference: Event Subscriptions - Get Full Url. Confirmed by 9 recordings"
  method = "POST"
  on     = ["Microsoft.EventGrid/eventSubscriptions/*/getFullUrl", "Microsoft.EventGrid/*/*/eventSubscriptions/*/getFullUrl"]
  answer = { endpointUrl = try(self.properties.destination.properties.endpointUrl, null) }
}

rule "iot-hub" {
  source = "Recalled from Azure's REST reference: Iot Hub Resource - Get. Recordings differ in endpoint, path"
  on     = "Microsoft.Devices/IotHubs/*"
  set = {
    "properties.hostName"                          = "${name}.azure-devices.net"
    "properties.eventHubEndpoints.events.endpoint" = "sb://iothub-ns-${lower(name)}.servicebus.windows.net/"
    "properties.eventHubEndpoints.events.path"     = lower(name)
  }
  keep     = ["properties.authorizationPolicies"]
  rewrites = { "properties.authorizationPolicies" = "hidden" }
  defaults = {
    "properties.authorizationPolicies"              = [{ keyName = "iothubowner", rights = "RegistryWrite, ServiceConnect, DeviceConnect" }]
    "properties.authorizationPolicies[].primaryKey"   = key("${id}/1")
    "properties.authorizationPolicies[].secondaryKey" = key("${id}/2")
  }
}

rule "iot-policy-keys" {
  source = "Recalled from Azure's REST reference: Iot Dps Resource - List Keys"
  on     = "Microsoft.Devices/provisioningServices/*"
  defaults = {
    "properties.authorizationPolicies[].primaryKey"   = key("${id}/1")
    "properties.authorizationPolicies[].secondaryKey" = key("${id}/2")
  }
}

rule "iot-keys" {
  source = "Recalled from Azure's REST reference: Iot Hub Resource - List Keys. Confirmed by 4 recordings"
  method = "POST"
  on     = "Microsoft.Devices/*/*/listKeys"
  answer = { value = try(self.properties.authorizationPolicies, []) }
}

rule "iot-key-by-name" {
  source = "Recalled from Azure's REST reference: Iot Hub Resource - Get Keys For Key Name. Confirmed by 4 recordings"
  method = "POST"
  on     = "Microsoft.Devices/*/*/*keys/*/listKeys"
  answer = [for policy in parent.properties.authorizationPolicies : policy if policy.keyName == name][0]
}

rule "iot-no-such-key" {
  source = "Recalled from Azure's REST reference: Iot Hub Resource - Get Keys For Key Name"
  method = "POST"
  on     = "Microsoft.Devices/*/*/*keys/*/listKeys"
  when   = !contains([for policy in try(parent.properties.authorizationPolicies, []) : policy.keyName], name)
  refuse = { status = 404, code = "KeyNameNotFound", message = "There is no such key." }
}

rule "event-subscription-filter" {
  source   = "azurerm, eventgrid: it shows no subject filter only where both ends come back empty"
  on       = ["Microsoft.EventGrid/eventSubscriptions/*", "Microsoft.EventGrid/*/*/eventSubscriptions/*"]
  defaults = { "properties.filter.subjectBeginsWith" = "", "properties.filter.subjectEndsWith" = "" }
}

rule "iot-central-organizations" {
  source    = "Recalled from Azure's IoT Central REST reference: Organizations"
  on        = "*.azureiotcentral.com/api/organizations/*"
  documents = true
  defaults  = { id = name }
}

rule "service-bus-no-client-scope" {
  source = "azurerm, servicebus/servicebus_subscription_resource.go: it sends the empty object, and would show it as a block"
  on     = "Microsoft.ServiceBus/namespaces/*/topics/*/subscriptions/*"
  when   = length(keys(self.properties.clientAffineProperties)) == 0
  remove = ["properties.clientAffineProperties"]
}

rule "messaging-name-is-free" {
  source = "azurerm, eventhub/eventhub_namespace_disaster_recovery_config_resource.go: it needs a reason"
  method = "POST"
  on     = ["Microsoft.EventHub/namespaces/*/disasterRecoveryConfigs/checkNameAvailability", "Microsoft.ServiceBus/namespaces/*/disasterRecoveryConfigs/checkNameAvailability"]
  answer = { nameAvailable = true, reason = "None" }
}
