rule "kubernetes-cluster" {
  source = "Recalled from Azure's REST reference: Managed Clusters - Get"
  on     = "Microsoft.ContainerService/managedClusters/*"
  keep   = ["properties.kubernetesVersion", "properties.nodeResourceGroup"]
  defaults = {
    "properties.kubernetesVersion"                       = "1.30.0"
    "properties.nodeResourceGroup"                       = "MC_${group}_${name}_${try(self.location, "")}"
    "properties.agentPoolProfiles[].orchestratorVersion" = "1.30.0"
    "properties.agentPoolProfiles[].maxPods"             = 110
    "properties.agentPoolProfiles[].osDiskSizeGB"        = 128
    "properties.networkProfile.networkPlugin"            = "kubenet"
    "properties.networkProfile.loadBalancerSku"          = "standard"
    "properties.networkProfile.outboundType"             = "loadBalancer"
    "properties.identityProfile.kubeletidentity" = {
      clientId   = guid("${id}/kubelet/client")
      objectId   = guid("${id}/kubelet/object")
      resourceId = "/subscriptions/${subscription}/resourceGroups/MC_${group}_${name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}-agentpool"
    }
  }
  children = { for pool in try(self.properties.agentPoolProfiles, []) : "agentPools/${pool.name}" => { properties = pool } }
  view     = { "properties.agentPoolProfiles" = [for pool in list("${id}/agentPools") : merge(pool.properties, { name = pool.name })] }
}

rule "kubernetes-issuer" {
  source = "Recalled from Azure's docs: create an OpenID Connect provider on AKS"
  on     = "Microsoft.ContainerService/managedClusters/*"
  when   = can(self.properties.oidcIssuerProfile)
  set    = { "properties.oidcIssuerProfile.issuerURL" = "https://${try(self.location, "region")}.oic.prod-aks.azure.com/${tenant}/${guid(id)}/" }
  remove = [for path in ["properties.oidcIssuerProfile.issuerURL"] : path if !try(self.properties.oidcIssuerProfile.enabled, false)]
}

rule "kubernetes-credentials" {
  source = "Recalled from Azure's REST reference: Managed Clusters - List Cluster User Credentials"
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
  source = "Recalled from Azure's REST reference: Container Apps - List Secrets"
  method = "POST"
  on     = "Microsoft.App/*/*/listSecrets"
  answer = { value = try(self.properties.configuration.secrets, []) }
}

rule "container-registry" {
  source = "Recalled from Azure's REST reference: Registries - Get"
  on     = "Microsoft.ContainerRegistry/registries/*"
  set    = { "properties.loginServer" = "${lower(name)}.azurecr.io", "sku.tier" = try(self.sku.name, null) }
}

rule "container-registry-credentials" {
  source = "Recalled from Azure's REST reference: Registries - List Credentials"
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
  source   = "Recalled from Azure's REST reference: Extensions - Get. On AKS an extension gets an identity"
  on       = "Microsoft.KubernetesConfiguration/extensions/*"
  when     = can(regex("(?i)/managedClusters/", id))
  defaults = { "properties.aksAssignedIdentity" = { principalId = guid("${id}/identity"), tenantId = tenant, type = "SystemAssigned" } }
}
