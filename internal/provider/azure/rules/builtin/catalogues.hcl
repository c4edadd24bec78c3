# What Azure itself offers. The lists are short or made up: they are there for the data sources that read them.

rule "regions" {
  source = "The names are those in recordings of Subscriptions - List Locations. The zones are made up"
  method = "GET"
  on     = "Microsoft.Resources/subscriptions/*/locations"
  answer = { value = [for code, title in { for title in regions() : lower(replace(title, " ", "")) => title } : {
    id                       = "${id}/locations/${code}", name = code, displayName = title, type = "Region", metadata = { regionType = "Physical" }
    availabilityZoneMappings = [for zone in ["1", "2", "3"] : { logicalZone = zone, physicalZone = "${code}-az${zone}" }]
  }] }
}

rule "subscriptions" {
  source = "The simulator's own login"
  method = "GET"
  on     = "Microsoft.Resources/subscriptions"
  answer = { value = [for own in ["00000000-0000-0000-0000-000000000001"] : {
    id = "/subscriptions/${own}", subscriptionId = own, tenantId = tenant, displayName = "Simulated", state = "Enabled"
  }] }
}

rule "image-versions" {
  source = "azurerm, compute/platform_image_data_source.go: it takes the last. Any publisher, offer and SKU has this one version"
  method = "GET"
  on     = "Microsoft.Compute/locations/*/publishers/*/artifactTypes/vmImage/offers/*/skus/*/versions"
  answer = [{ id = "${id}/versions/1.0.0", name = "1.0.0", location = names[0] }]
}

rule "image-version" {
  source   = "Recalled from Azure's REST reference: Virtual Machine Images - Get. Any version is taken for one"
  on       = "Microsoft.Compute/locations/*/publishers/*/artifactTypes/vmImage/offers/*/skus/*/versions/*"
  exists   = true
  defaults = { location = names[0], "properties.osDiskImage.operatingSystem" = can(regex("(?i)windows", id)) ? "Windows" : "Linux" }
}

rule "machine-sizes" {
  source = "azurerm, compute/no_downtime_resize.go: it looks up a machine's size. Those in use are listed, with made-up capabilities"
  method = "GET"
  on     = "Microsoft.Compute/skus"
  answer = { value = [for machine in all("Microsoft.Compute/virtualMachines/*") : {
    resourceType = "virtualMachines", name = machine.properties.hardwareProfile.vmSize, locations = [try(machine.location, "")]
    capabilities = [{ name = "PremiumIO", value = "True" }, { name = "HyperVGenerations", value = "V1,V2" }]
  } if can(machine.properties.hardwareProfile.vmSize)] }
}

rule "kubernetes-versions" {
  source = "azurerm, containers/kubernetes_service_versions_data_source.go: what it reads. The versions are made up"
  method = "GET"
  on     = "Microsoft.ContainerService/locations/*/orchestrators"
  answer = { properties = { orchestrators = [for minor in [26, 27, 28, 29, 30, 31, 32, 33, 34] : {
    orchestratorType = "Kubernetes", orchestratorVersion = "1.${minor}.0", default = minor == 30, isPreview = false
  }] } }
}

rule "diagnostic-categories" {
  source = "Recalled from Azure's REST reference: Diagnostic Settings Category - List. Every resource gets these two"
  method = "GET"
  on     = "Microsoft.Insights/diagnosticSettingsCategories"
  answer = { value = [
    { name = "Audit", properties = { categoryType = "Logs", categoryGroups = ["allLogs", "audit"] } },
    { name = "AllMetrics", properties = { categoryType = "Metrics" } },
  ] }
}

rule "built-in-role" {
  source   = "The ids and names in recordings of Role Definitions - List. The permissions are left out"
  on       = "Microsoft.Authorization/roleDefinitions/*"
  when     = rolename(name) != null
  exists   = true
  defaults = { "properties.roleName" = rolename(name), "properties.assignableScopes" = ["/"], "properties.permissions" = [{ actions = ["*/read"] }] }
  set      = { "properties.type" = "BuiltInRole" }
}
