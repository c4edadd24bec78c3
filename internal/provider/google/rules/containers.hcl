rule "cluster" {
  source = "Recalled from the GKE reference: clusters"
  on     = "container/projects/*/locations/*/clusters/*"
  defaults = {
    location             = location, zone = location, locations = [location], endpoint = "192.0.2.1"
    currentMasterVersion = try(coalesce(self.initialClusterVersion), "1.30.0-gke.1"), currentNodeVersion = try(coalesce(self.initialClusterVersion), "1.30.0-gke.1")
    clusterIpv4Cidr      = "10.4.0.0/14", servicesIpv4Cidr = "10.8.0.0/20", legacyAbac = {}, addonsConfig = {}
    loggingService       = "logging.googleapis.com/kubernetes", monitoringService = "monitoring.googleapis.com/kubernetes"

    "masterAuth.clusterCaCertificate" = base64("simulated"), "shieldedNodes.enabled" = true, "networkConfig.defaultSnatStatus" = {}
    "networkConfig.network"           = "projects/${project}/global/networks/${basename(try(self.network, "default"))}"
    "networkConfig.subnetwork"        = "projects/${project}/regions/${regex("^[^-]*-?[^-]*", location)}/subnetworks/${basename(try(self.subnetwork, "default"))}"
  }
  children = old != null ? {} : {
    for pool in try(self.nodePools, [{ name = "default-pool", initialNodeCount = try(self.initialNodeCount, 1), config = try(self.nodeConfig, {}) }]) :
    "nodePools/${pool.name}" => pool
  }
  view = { nodePools = list("${id}/nodePools") }
}

rule "node-pool" {
  source = "Recalled from the GKE reference: nodePools"
  on     = "container/projects/*/locations/*/clusters/*/nodePools/*"
  defaults = {
    version              = try(parent.currentMasterVersion, "1.30.0-gke.1"), locations = [location], management = { autoRepair = true, autoUpgrade = true }
    "config.machineType" = "e2-medium", "config.diskSizeGb" = 100, "config.imageType" = "COS_CONTAINERD", "config.serviceAccount" = "default"
  }
}

rule "run-service" {
  source   = "Recalled from the Cloud Run reference: services"
  on       = "run/projects/*/locations/*/services/*"
  defaults = { uri = "https://${name}-${number(project)}.${location}.run.app", terminalCondition = { type = "Ready", state = "CONDITION_SUCCEEDED" } }
}

rule "knative-named" {
  source = "Recalled from the Cloud Run reference: version 1 names an object in its metadata"
  on     = "run/namespaces/*/*"
  name   = body.metadata.name
}

rule "knative-ready" {
  source = "Recalled from the Cloud Run reference: version 1 has no operations, and reports a condition"
  on     = "run/namespaces/*/*/*"
  set = {
    "metadata.generation" = 1, "metadata.resourceVersion" = "1", "metadata.uid" = guid(id)
    status                = { observedGeneration = 1, url = "https://${name}.run.app", conditions = [{ type = "Ready", status = "True" }] }
  }
}
