rule "kubernetes-cluster" {
  source = "Recalled from Azure's REST reference: Managed Clusters - Get. Recordings differ in agentPoolProfiles, kubernetesVersion, orchestratorVersion"
  on     = "Microsoft.ContainerService/managedClusters/*"
  keep   = ["properties.kubernetesVersion", "properties.nodeResourceGroup"]
  defaults = {
    "properties.kubernetesVersion"                       = "1.30.0"
    "properties.nodeResourceGroup"                       = "MC_${group}_${name}_${try(self.location, "")}"
    "properties.agentPoolProfiles[].orchestratorVersion" = "1.30.0"
    "properties.agentPoolProfiles[].osDiskSizeGB"        = 128
    "properties.networkProfile.loadBalancerSku"          = "standard"
    "properties.networkProfile.outboundType"             = "loadBalancer"
    "properties.identityProfile.kubeletidentity" = {
      clientId   = guid("${id}/kubelet/client")
      objectId   = guid("${id}/kubelet/object")
      resourceId = "/subscriptions/${subscription}/resourceGroups/MC_${group}_${name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}-agentpool"
    }
  }
  update = {
    for pool in try(self.properties.agentPoolProfiles, []) : "agentPools/${pool.name}" => { properties = pool }
    if can(body.properties.agentPoolProfiles[0])
  }
  view = { "properties.agentPoolProfiles" = [for pool in list("${id}/agentPools") : merge(pool.properties, { name = pool.name })] }
}

rule "kubernetes-issuer" {
  source = "Recalled from Azure's docs: create an OpenID Connect provider on AKS. Confirmed by 138 recordings"
  on     = "Microsoft.ContainerService/managedClusters/*"
  when   = can(self.properties.oidcIssuerProfile)
  set    = { "properties.oidcIssuerProfile.issuerURL" = "https://${try(self.location, "region")}.oic.prod-aks.azure.com/${tenant}/${guid(id)}/" }
  remove = [for path in ["properties.oidcIssuerProfile.issuerURL"] : path if !try(self.properties.oidcIssuerProfile.enabled, false)]
}

rule "kubernetes-credentials" {
  source = "Recalled from Azure's REST reference: Managed Clusters - List Cluster User Credentials. Recordings differ in some fields of the answer"
  method = "POST"
  on     = ["Microsoft.ContainerService/managedClusters/*/listCluster*Credential", "Microsoft.ContainerService/managedClusters/*/accessProfiles/*/listCredential"]
  answer = [for config in [base64(jsonencode({
    clusters = [{ name = "simulated", cluster = { server = "https://simulated.invalid:443", certificate-authority-data = key(id) } }]
    users    = [{ name = "simulated", user = { token = key(id), client-certificate-data = key(id), client-key-data = key(id) } }]
  }))] : { kubeconfigs = [{ name = "clusterUser", value = config }], properties = { kubeConfig = config } }][0]
}

rule "container-app-environment" {
  source = "Seen in runs of azurerm: it reads these unchecked"
  on     = "Microsoft.App/managedEnvironments/*"
  defaults = {
    "properties.customDomainConfiguration.customDomainVerificationId" = guid(id)
    "properties.peerAuthentication.mtls.enabled"                      = false
    "properties.peerTrafficConfiguration.encryption.enabled"          = false
    "properties.defaultDomain"                                        = "${lower(name)}.azurecontainerapps.io"
    "properties.staticIp"                                             = ip(id)
  }
}

rule "container-app-secrets" {
  source = "Recalled from Azure's REST reference: Container Apps - List Secrets. Confirmed by 26 recordings"
  method = "POST"
  on     = "Microsoft.App/*/*/listSecrets"
  answer = { value = try(self.properties.configuration.secrets, []) }
}

rule "container-registry" {
  source = "Recalled from Azure's REST reference: Registries - Get. Confirmed by 85 recordings"
  on     = "Microsoft.ContainerRegistry/registries/*"
  set    = { "properties.loginServer" = "${lower(name)}.azurecr.io", "sku.tier" = try(self.sku.name, null) }
}

rule "container-registry-credentials" {
  source = "Recalled from Azure's REST reference: Registries - List Credentials. Confirmed by 38 recordings"
  method = "POST"
  on     = "Microsoft.ContainerRegistry/registries/*/listCredentials"
  answer = { username = name, passwords = [for n in ["password", "password2"] : { name = n, value = key("${id}/${n}") }] }
}

rule "container-group" {
  source   = "azurerm 3.62.1, containers/container_group_resource.go: it reads the ports unchecked"
  on       = "Microsoft.ContainerInstance/containerGroups/*"
  defaults = { "properties.containers[].properties.ports" = [] }
}

rule "kubernetes-extension" {
  source   = "Recalled from Azure's REST reference: Extensions - Get. On AKS an extension gets an identity. Confirmed by 5 recordings"
  on       = "Microsoft.KubernetesConfiguration/extensions/*"
  when     = can(regex("(?i)/managedClusters/", id))
  defaults = { "properties.aksAssignedIdentity" = { principalId = guid("${id}/identity") } }
}

rule "container-registry-scope-maps" {
  source = "azurerm, containers/container_registry_token_resource_test.go: a registry has these from the start"
  on     = "Microsoft.ContainerRegistry/registries/*/scopeMaps/_repositories_*"
  exists = true
}

rule "container-app-no-profile" {
  source = "azurerm's documentation: an environment with no workload profiles has none to give. The learned rules cannot see the environment"
  on     = ["Microsoft.App/containerApps/*", "Microsoft.App/jobs/*"]
  when = try(self.properties.workloadProfileName, "") == "" && !can(
    get(try(self.properties.environmentId, self.properties.managedEnvironmentId)).properties.workloadProfiles[0]
  )
  remove = ["properties.workloadProfileName"]
}

rule "container-app-profile" {
  source   = "Seen in recordings of the Azure CLI: an app or job that names no profile gets the environment's Consumption profile"
  on       = ["Microsoft.App/containerApps/*", "Microsoft.App/jobs/*"]
  when     = can(get(try(self.properties.environmentId, self.properties.managedEnvironmentId)).properties.workloadProfiles[0])
  defaults = { "properties.workloadProfileName" = "Consumption" }
}
