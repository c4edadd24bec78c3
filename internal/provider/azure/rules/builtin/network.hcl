rule "network-inline-subnets" {
  source = "Recalled from Azure's REST reference: Virtual Networks - Get. Confirmed by 465 recordings"
  on     = "Microsoft.Network/virtualNetworks/*"
  inline = ["subnets", "virtualNetworkPeerings"]
}

rule "network-inline-security-rules" {
  source = "Recalled from Azure's REST reference: Network Security Groups - Get. Confirmed by 64 recordings"
  on     = "Microsoft.Network/networkSecurityGroups/*"
  inline = ["securityRules"]
}

rule "network-inline-routes" {
  source = "Recalled from Azure's REST reference: Route Tables - Get. Confirmed by 7 recordings"
  on     = "Microsoft.Network/routeTables/*"
  inline = ["routes"]
}

rule "network-inline-balancer" {
  source = "Recalled from Azure's REST reference: Load Balancers - Get. Confirmed by 66 recordings"
  on     = "Microsoft.Network/loadBalancers/*"
  inline = ["backendAddressPools", "inboundNatRules", "frontendIPConfigurations", "loadBalancingRules", "probes", "outboundRules", "inboundNatPools"]
}

rule "network-inline-circuit" {
  source = "Recalled from Azure's REST reference: Express Route Circuits - Get. Confirmed by 9 recordings"
  on     = "Microsoft.Network/expressRouteCircuits/*"
  inline = ["peerings", "authorizations"]
}

rule "network-inline-traffic-manager" {
  source   = "Recalled from Azure's REST reference: Traffic Manager Profiles - Get. Confirmed by 6 recordings"
  on       = "Microsoft.Network/trafficManagerProfiles/*"
  defaults = { "properties.endpoints" = [] }
}

rule "network-interface" {
  source = "Azure/azure-rest-api-specs, the example NetworkInterfaceCreate (2023-09-01)"
  on     = "Microsoft.Network/networkInterfaces/*"
  defaults = {
    "properties.dnsSettings.dnsServers"                         = []
    "properties.ipConfigurations[].properties.privateIPAddress" = try(firsthost(get(self.properties.ipConfigurations[0].properties.subnet.id).properties.addressPrefix), firsthost(get(self.properties.ipConfigurations[0].properties.subnet.id).properties.addressPrefixes[0]), "10.0.0.4")
    "properties.ipConfigurations[].properties.primary"          = try(length(self.properties.ipConfigurations) == 1, null)
  }
}

rule "network-balancer-address" {
  source   = "Recalled from Azure's REST reference: Load Balancer Frontend IP Configurations - Get"
  on       = "Microsoft.Network/loadBalancers/*/frontendIPConfigurations/*"
  when     = can(self.properties.subnet.id)
  defaults = { "properties.privateIPAddress" = "10.0.0.4", "properties.privateIPAllocationMethod" = "Dynamic" }
}

rule "network-public-address" {
  source = "Recalled from Azure's REST reference: Public IP Addresses - Get. Confirmed by 124 recordings"
  on     = "Microsoft.Network/publicIPAddresses/*"
  defaults = {
    "properties.ipAddress"        = try(self.properties.publicIPAllocationMethod, "") == "Static" ? ip(id) : null
    "properties.dnsSettings.fqdn" = try("${self.properties.dnsSettings.domainNameLabel}.${self.location}.cloudapp.azure.com", null)
  }
}

rule "network-public-prefix" {
  source = "Recalled from Azure's REST reference: Public IP Prefixes - Get. Confirmed by 18 recordings"
  on     = "Microsoft.Network/publicIPPrefixes/*"
  set    = { "properties.ipPrefix" = "203.0.113.0/${try(self.properties.prefixLength, 28)}" }
}

rule "network-firewall-address" {
  source   = "Recalled from Azure's REST reference: Azure Firewalls - Get. Confirmed by 4 recordings"
  on       = "Microsoft.Network/azureFirewalls/*"
  defaults = { "properties.ipConfigurations[].properties.privateIPAddress" = "10.0.0.4" }
}

rule "network-virtual-hub" {
  source   = "Seen in runs of azurerm: it waits for this state"
  on       = "Microsoft.Network/virtualHubs/*"
  set      = { "properties.routingState" = "Provisioned" }
  children = { "hubRouteTables/defaultRouteTable" = { properties = { labels = ["default"], routes = [] } } }
}

rule "network-default-routing" {
  source = "Recalled from Azure's docs: a connection to a virtual hub is associated with, and propagates to, the default route table. Confirmed by 4 recordings"
  on = [
    "Microsoft.Network/expressRouteGateways/*/expressRouteConnections/*",
    "Microsoft.Network/vpnGateways/*/vpnConnections/*",
    "Microsoft.Network/virtualHubs/*/hubVirtualNetworkConnections/*",
  ]
  defaults = {
    "properties.routingConfiguration.associatedRouteTable.id" = "${try(parent.properties.virtualHub.id, parent.id)}/hubRouteTables/defaultRouteTable"
    "properties.routingConfiguration.propagatedRouteTables" = {
      labels = ["default"]
      ids    = [{ id = "${try(parent.properties.virtualHub.id, parent.id)}/hubRouteTables/defaultRouteTable" }]
    }
  }
}

rule "network-private-endpoint" {
  source = "Recalled from Azure's REST reference: Private Endpoints - Get. Azure makes a network interface for each. Confirmed by 59 recordings"
  on     = "Microsoft.Network/privateEndpoints/*"
  set = {
    "properties.networkInterfaces" = [{ id = "${dirname(dirname(id))}/networkInterfaces/${name}.nic" }]

    "properties.privateLinkServiceConnections[].properties.privateLinkServiceConnectionState"              = { status = "Approved", description = "Auto-Approved" }
    "properties.manualPrivateLinkServiceConnections[].properties.privateLinkServiceConnectionState.status" = "Pending"
  }
  children = {
    "${dirname(dirname(id))}/networkInterfaces/${name}.nic" = {
      properties = { privateEndpoint = { id = id }, ipConfigurations = [{ name = "privateEndpointIpConfig", properties = { subnet = try(self.properties.subnet, null) } }] }
    }
  }
}

rule "network-private-endpoint-deleted" {
  source   = "Recalled from Azure's docs: a private endpoint's network interface lives as long as the endpoint"
  method   = "DELETE"
  on       = "Microsoft.Network/privateEndpoints/*"
  update   = { (id) = null, "${dirname(dirname(id))}/networkInterfaces/${name}.nic" = null }
}

rule "dns-zone" {
  source = "Recalled from Azure's docs: a new DNS zone has an SOA and an NS record set at its apex. Recordings differ in nameServers"
  on     = "Microsoft.Network/dnsZones/*"
  set    = { "properties.nameServers" = ["ns1-01.azure-dns.com.", "ns2-01.azure-dns.net."], "properties.maxNumberOfRecordSets" = 10000 }
  children = {
    "SOA/@" = { properties = { TTL = 3600, SOARecord = {
      host = "ns1-01.azure-dns.com.", email = "azuredns-hostmaster.microsoft.com", serialNumber = 1, refreshTime = 3600, retryTime = 300, expireTime = 2419200, minimumTTL = 300
    } } }
  }
}

rule "private-dns-zone" {
  source = "Recalled from Azure's docs: a new private DNS zone has an SOA record set at its apex"
  on     = "Microsoft.Network/privateDnsZones/*"
  children = {
    "SOA/@" = { properties = { ttl = 3600, soaRecord = {
      host = "azureprivatedns.net", email = "azureprivatedns-host.microsoft.com", serialNumber = 1, refreshTime = 3600, retryTime = 300, expireTime = 2419200, minimumTtl = 10
    } } }
  }
}

rule "dns-record" {
  source = "Azure/azure-rest-api-specs, the example GetARecordset (2018-05-01). The last dot is recalled"
  on     = ["Microsoft.Network/dnsZones/*/*/*", "Microsoft.Network/privateDnsZones/*/*/*"]
  when   = !can(regex("(?i)/virtualNetworkLinks/", id))
  set    = { "properties.fqdn" = name == "@" ? "${names[0]}." : "${name}.${names[0]}." }
}

rule "network-firewall-collections" {
  source = "Seen in runs of azurerm: it needs each list, empty or not"
  on     = "Microsoft.Network/azureFirewalls/*"
  defaults = {
    "properties.applicationRuleCollections" = []
    "properties.natRuleCollections"         = []
    "properties.networkRuleCollections"     = []
  }
}

rule "network-delegation-actions" {
  source = "Recalled from Azure's docs: subnet delegation. Older versions of azurerm send no actions, and Azure fills them in. Confirmed by 88 recordings"
  on     = "Microsoft.Network/virtualNetworks/*/subnets/*"
  defaults = {
    "properties.delegations[].properties.actions" = [for action in try(
      {
        "microsoft.web/serverfarms"                   = ["virtualNetworks/subnets/action"]
        "microsoft.containerinstance/containergroups" = ["virtualNetworks/subnets/action"]
        "microsoft.netapp/volumes"                    = ["networkinterfaces/*", "virtualNetworks/subnets/join/action"]
        "microsoft.sql/managedinstances"              = [for a in ["join", "prepareNetworkPolicies", "unprepareNetworkPolicies"] : "virtualNetworks/subnets/${a}/action"]
        "microsoft.databricks/workspaces"             = [for a in ["join", "prepareNetworkPolicies", "unprepareNetworkPolicies"] : "virtualNetworks/subnets/${a}/action"]
      }[lower(self.properties.delegations[0].properties.serviceName)],
      ["virtualNetworks/subnets/join/action"],
    ) : "Microsoft.Network/${action}"]
  }
}

rule "palo-alto-rule" {
  source   = "azurerm, paloalto/palo_alto_local_rulestack_rule_resource.go: it leaves this default out, and reads it back"
  on       = "PaloAltoNetworks.Cloudngfw/localRulestacks/*/localRules/*"
  when     = !can(self.properties.protocolPortList[0])
  defaults = { "properties.protocol" = "application-default" }
}

rule "network-manager-commit" {
  source = "azurerm, network/network_manager_deployment_resource.go: it waits until the status list shows what it committed"
  method = "POST"
  on     = "Microsoft.Network/networkManagers/*/commit"
  update = {
    for region in body.targetLocations : "${id}/deployed/${lower(replace(region, " ", ""))}-${body.commitType}" => {
      region = region, deploymentType = body.commitType, deploymentStatus = "Deployed", configurationIds = body.configurationIds
    }
  }
  answer = body
}

rule "network-manager-deployments" {
  source = "azurerm, network/network_manager_deployment_resource.go: it asks for one region and one type"
  method = "POST"
  on     = "Microsoft.Network/networkManagers/*/listDeploymentStatus"
  answer = { value = [for d in list("${id}/deployed") : d if d.name == "${body.regions[0]}-${body.deploymentTypes[0]}"] }
}

rule "network-own-prefix" {
  source = "azurerm, network/custom_ip_prefix_resource.go: it sends a transition, and waits for the state after it"
  on     = "Microsoft.Network/customIPPrefixes/*"
  set = { "properties.commissionedState" = try({
    Provisioning    = "Provisioned"
    Decommissioning = "Provisioned"
    Deprovisioning  = "Deprovisioned"
    Commissioning   = try(self.properties.noInternetAdvertise, false) ? "CommissionedNoInternetAdvertise" : "Commissioned"
  }[self.properties.commissionedState], null) }
}
