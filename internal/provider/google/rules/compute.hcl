rule "compute-project" {
  source = "Recalled from the Compute Engine reference: projects.get"
  on     = "compute/projects/*"
  exists = true
  defaults = {
    defaultServiceAccount = "${number(name)}-compute@developer.gserviceaccount.com", defaultNetworkTier = "PREMIUM"
    commonInstanceMetadata = { fingerprint = "AAAAAAAAAAA=" }
  }
}

rule "compute-catalogue" {
  source = "A choice: every region, zone, type and public image that a configuration names is there, and so is the default network"
  on = [
    "compute/projects/*/regions/*", "compute/projects/*/zones/*", "compute/projects/*/zones/*/*Types/*", "compute/projects/*/regions/*/*Types/*",
    "compute/projects/*-cloud/global/images/*-v20*",
    "compute/projects/*/global/networks/default", "compute/projects/*/regions/*/subnetworks/default",
  ]
  exists = true
}

rule "zone" {
  source   = "Recalled from the Compute Engine reference: zones"
  on       = "compute/projects/*/zones/*"
  defaults = { region = "https://www.googleapis.com/compute/v1/projects/${project}/regions/${regex("^(.*)-", name)[0]}" }
  when     = can(regex("-", name))
}

rule "zones" {
  source = "Recalled from the Compute Engine documentation: the zones of the default region"
  on     = "compute/projects/*/zones"
  stock  = { for zone in ["a", "b", "c", "f"] : "us-central1-${zone}" => {} }
}

rule "image-family" {
  source = "Recalled from the Compute Engine reference: images.getFromFamily"
  method = "GET"
  on     = "compute/projects/*-cloud/global/images/family/*"
  update = { "compute/projects/${project}/global/images/${name}-v20240101" = { family = name, diskSizeGb = "10" } }
  answer = get("compute/projects/${project}/global/images/${name}-v20240101")
}

rule "network" {
  source   = "Recalled from the Compute Engine reference: networks"
  on       = "compute/projects/*/global/networks/*"
  defaults = { "routingConfig.routingMode" = "REGIONAL", networkFirewallPolicyEnforcementOrder = "AFTER_CLASSIC_FIREWALL" }
}

rule "network-peered" {
  source = "Recalled from the Compute Engine reference: networks.addPeering"
  method = "POST"
  on     = "compute/projects/*/global/networks/*/addPeering"
  set    = { peerings = concat(try(self.peerings, []), [merge({ state = "ACTIVE", stackType = "IPV4_ONLY" }, body.networkPeering)]) }
}

rule "network-unpeered" {
  source = "Recalled from the Compute Engine reference: networks.removePeering"
  method = "POST"
  on     = "compute/projects/*/global/networks/*/removePeering"
  set    = { peerings = [for peering in try(self.peerings, []) : peering if peering.name != body.name] }
}

rule "subnetwork" {
  source = "Recalled from the Compute Engine reference: subnetworks"
  on     = "compute/projects/*/regions/*/subnetworks/*"
  defaults = {
    purpose = "PRIVATE", stackType = "IPV4_ONLY", ipCidrRange = name == "default" ? "10.128.0.0/20" : null
    network = "https://www.googleapis.com/compute/v1/projects/${project}/global/networks/default"
  }
}

rule "address" {
  source   = "Recalled from the Compute Engine reference: addresses"
  on       = ["compute/projects/*/regions/*/addresses/*", "compute/projects/*/global/addresses/*"]
  defaults = { address = "192.0.2.${substr(number(id), 0, 2)}", addressType = "EXTERNAL", networkTier = "PREMIUM" }
}

rule "disk" {
  source   = "Recalled from the Compute Engine reference: disks"
  on       = ["compute/projects/*/zones/*/disks/*", "compute/projects/*/regions/*/disks/*"]
  defaults = { sizeGb = "10", type = "https://www.googleapis.com/compute/v1/${dirname(dirname(path))}/diskTypes/pd-standard" }
}

rule "disk-of-a-family" {
  source = "Recalled from the Compute Engine reference: a disk names the image that its family stood for"
  on     = ["compute/projects/*/zones/*/disks/*", "compute/projects/*/regions/*/disks/*"]
  when   = can(self.sourceImage)
  set    = { sourceImage = regexreplace(self.sourceImage, "(-cloud/global/images/)family/(.*)", "$1$2-v20240101") }
}

rule "disk-resized" {
  source = "Recalled from the Compute Engine reference: disks.resize"
  method = "POST"
  on     = ["compute/projects/*/zones/*/disks/*/resize", "compute/projects/*/regions/*/disks/*/resize"]
  set    = { sizeGb = body.sizeGb }
}

rule "instance-disks" {
  source = "Recalled from the Compute Engine reference: an instance makes the disks that it has parameters for"
  on     = "compute/projects/*/zones/*/instances/*"
  when   = can(self.disks)
  set = {
    disks = [for i, disk in self.disks : merge(
      { index = i, deviceName = "persistent-disk-${i}", mode = "READ_WRITE", type = "PERSISTENT", diskSizeGb = try(disk.initializeParams.diskSizeGb, null) },
      { source = try(disk.type, "") == "SCRATCH" ? null : "https://www.googleapis.com/compute/v1/${dirname(dirname(path))}/disks/${name}${i == 0 ? "" : "-${i}"}" },
      disk,
    )]
  }
  children = {
    for disk in self.disks : "${dirname(dirname(id))}/disks/${basename(disk.source)}" => merge(disk.initializeParams, {
      sizeGb = try(disk.initializeParams.diskSizeGb, null), type = try(disk.initializeParams.diskType, null), users = [self.selfLink]
    }) if can(disk.initializeParams) && can(basename(disk.source))
  }
}

rule "instance" {
  source = "Recalled from the Compute Engine reference: instances"
  on     = "compute/projects/*/zones/*/instances/*"
  defaults = {
    cpuPlatform                    = "Intel Broadwell", "metadata.fingerprint" = "AAAAAAAAAAA=", "tags.fingerprint" = "42WmSpB8rSM="
    "scheduling.onHostMaintenance" = "MIGRATE", "scheduling.provisioningModel" = "STANDARD", "scheduling.automaticRestart" = true
    "networkInterfaces[].network"  = "https://www.googleapis.com/compute/v1/projects/${project}/global/networks/default"
    "networkInterfaces[].name"     = "nic0", "networkInterfaces[].networkIP" = "10.128.0.2", "networkInterfaces[].stackType" = "IPV4_ONLY"

    "networkInterfaces[].accessConfigs[].natIP" = "192.0.2.2", "networkInterfaces[].accessConfigs[].networkTier" = "PREMIUM"
  }
}

rule "instance-stopped" {
  source = "Recalled from the Compute Engine reference: instances.stop"
  method = "POST"
  on     = "compute/projects/*/zones/*/instances/*/stop"
  set    = { status = "TERMINATED" }
}

rule "instance-started" {
  source = "Recalled from the Compute Engine reference: instances.start"
  method = "POST"
  on     = "compute/projects/*/zones/*/instances/*/start"
  set    = { status = "RUNNING" }
}

rule "instance-template" {
  source = "Recalled from the Compute Engine reference: instanceTemplates"
  on     = ["compute/projects/*/global/instanceTemplates/*", "compute/projects/*/regions/*/instanceTemplates/*"]
  defaults = {
    "properties.disks[].mode" = "READ_WRITE", "properties.disks[].type" = "PERSISTENT", "properties.networkInterfaces[].name" = "nic0"
  }
}

rule "group-manager" {
  source = "Recalled from the Compute Engine reference: a manager makes its instance group"
  on     = ["compute/projects/*/zones/*/instanceGroupManagers/*", "compute/projects/*/regions/*/instanceGroupManagers/*"]
  defaults = {
    instanceGroup               = replace(self.selfLink, "instanceGroupManagers", "instanceGroups")
    status                      = { isStable = true, versionTarget = { isReached = true }, stateful = { perInstanceConfigs = { allEffective = true } } }
    listManagedInstancesResults = "PAGELESS", targetSize = 0
  }
  children = { (replace(id, "instanceGroupManagers", "instanceGroups")) = { size = self.targetSize } }
}

rule "group-resized" {
  source = "Recalled from the Compute Engine reference: instanceGroupManagers.resize"
  method = "POST"
  on     = "compute/projects/*/*/*/instanceGroupManagers/*/resize"
  set    = { targetSize = query.size }
}

rule "group-members" {
  source = "A choice: no machine is ever started, so a group lists none"
  method = "POST"
  on     = "compute/projects/*/*/*/instanceGroups/*/listInstances"
  answer = {}
}

rule "backend-service" {
  source   = "Recalled from the Compute Engine reference: backendServices"
  on       = ["compute/projects/*/global/backendServices/*", "compute/projects/*/regions/*/backendServices/*"]
  defaults = { timeoutSec = 30, sessionAffinity = "NONE" }
}

rule "policy-of-an-organization" {
  source = "Recalled from the Compute Engine reference: such a policy is named by its id"
  on     = "compute/locations/global/*Policies/*"
  set    = { id = name, parent = try(self.parent, query.parentId, null) }
}

rule "policy-rule-changed" {
  source = "Recalled from the Compute Engine reference: patchRule changes the fields that it is sent"
  method = "POST"
  on     = ["compute/projects/*/global/*Policies/*/patchRule", "compute/projects/*/regions/*/*Policies/*/patchRule", "compute/locations/global/*Policies/*/patchRule"]
  when   = !can(query.updateMask) && contains([for rule in self.rules : format("%v", rule.priority)], query.priority)
  set    = { rules = [for rule in self.rules : merge(rule, [{}, body][format("%v", rule.priority) == query.priority ? 1 : 0])] }
}

rule "policy-rule-added" {
  source = "Recalled from the Compute Engine reference: addRule of security and firewall policies"
  method = "POST"
  on     = ["compute/projects/*/global/*Policies/*/addRule", "compute/projects/*/regions/*/*Policies/*/addRule", "compute/locations/global/*Policies/*/addRule"]
  set    = { rules = concat(try(self.rules, []), [body]) }
}

rule "policy-rule-read" {
  source = "Recalled from the Compute Engine reference: getRule of security and firewall policies"
  method = "GET"
  on     = ["compute/projects/*/global/*Policies/*/getRule", "compute/projects/*/regions/*/*Policies/*/getRule", "compute/locations/global/*Policies/*/getRule"]
  when   = contains([for rule in self.rules : format("%v", rule.priority)], query.priority)
  answer = [for rule in self.rules : rule if format("%v", rule.priority) == query.priority][0]
}

rule "policy-rule-removed" {
  source = "Recalled from the Compute Engine reference: removeRule of security and firewall policies"
  method = "POST"
  on     = ["compute/projects/*/global/*Policies/*/removeRule", "compute/projects/*/regions/*/*Policies/*/removeRule", "compute/locations/global/*Policies/*/removeRule"]
  set    = { rules = [for rule in try(self.rules, []) : rule if format("%v", rule.priority) != query.priority] }
}

rule "dns-zone" {
  source   = "Recalled from the Cloud DNS reference: managedZones"
  on       = "dns/projects/*/managedZones/*"
  defaults = { nameServers = ["ns-cloud-a1.googledomains.com."], visibility = "public" }
}

rule "dns-zone-public" {
  source = "Seen in runs of the provider: it sends the empty object, and would show it as a block"
  on     = "dns/projects/*/managedZones/*"
  when   = self.visibility == "public"
  remove = ["privateVisibilityConfig"]
}

rule "dns-change" {
  source = "Recalled from the Cloud DNS reference: a change deletes and adds record sets"
  on     = "dns/projects/*/managedZones/*/changes/*"
  set    = { id = name, status = "done" }
  update = merge(
    { for set in try(self.deletions, []) : "${dirname(dirname(id))}/rrsets/${set.name} ${set.type}" => null },
    { for set in try(self.additions, []) : "${dirname(dirname(id))}/rrsets/${set.name} ${set.type}" => set },
  )
}

rule "private-connection-made" {
  source = "Recalled from the Service Networking reference: connections.patch makes the connection of a network"
  method = "PATCH"
  on     = "servicenetworking/services/*/connections/-"
  update = { "${dirname(id)}/${basename(body.network)}" = merge(body, { peering = "servicenetworking-googleapis-com" }) }
}
