rule "recovery-network-mapping" {
  source = "Recalled from Azure's REST reference: Replication Network Mappings - Get. Confirmed by 2 recordings"
  on     = "Microsoft.RecoveryServices/vaults/*/replicationFabrics/*/replicationNetworks/*/replicationNetworkMappings/*"
  defaults = {
    "properties.recoveryFabricArmId" = try("${dirname(parent.id)}/${self.properties.recoveryFabricName}", null)
    "properties.primaryNetworkId"    = try(self.properties.fabricSpecificDetails.primaryNetworkId, null)
  }
}

rule "recovery-policy" {
  source   = "Recalled from Azure's REST reference: Replication Policies - Get. What is sent as input comes back as details. Recordings differ in providerSpecificDetails"
  on       = "Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
  defaults = { "properties.providerSpecificDetails" = try(self.properties.providerSpecificInput, null) }
}

rule "backup-operation-location" {
  source = "azurerm, recoveryservices: it takes the operation's name from the Location header"
  method = "PUT"
  on     = "Microsoft.RecoveryServices/vaults/*/backupFabrics/*/protectionContainers/*"
  update = { (id) = body }
  answer = get(id)
  status = 202

  headers = { Location = "https://management.azure.com${id}/operationResults/1?api-version=${try(query["api-version"], "")}" }
}

rule "backup-operation-done" {
  source = "Recalled from Azure's REST reference: Backup Operation Statuses - Get"
  method = "GET"
  on = [
    "Microsoft.RecoveryServices/vaults/*/backupOperations/*",
    "Microsoft.RecoveryServices/vaults/*/backupFabrics/*/protectionContainers/*/operationResults/*",
  ]
  answer = { status = "Succeeded" }
}

rule "backup-machine-container" {
  source = "Recalled from Azure's docs: a virtual machine's container is made when the machine is first protected"
  on     = "Microsoft.RecoveryServices/vaults/*/backupFabrics/*/protectionContainers/iaasvmcontainer*"
  exists = true
}

rule "backup-instance" {
  source = "Seen in runs of azurerm: it waits for this state"
  on     = "Microsoft.DataProtection/backupVaults/*/backupInstances/*"
  set    = { "properties.currentProtectionState" = "ProtectionConfigured", "properties.protectionStatus.status" = "ProtectionConfigured" }
}

rule "recovery-storage-type" {
  source = "azurerm 3.62.1, recoveryservices/recovery_services_vault_resource.go: it waits for the two to agree"
  on     = "Microsoft.RecoveryServices/vaults/*/backupstorageconfig/vaultstorageconfig"
  set    = { "properties.storageType" = try(self.properties.storageModelType, "GeoRedundant") }
}

rule "recovery-container-mapping" {
  source   = "azurerm, recoveryservices/site_recovery_protection_container_mapping_resource.go: it reads the container's name from here"
  on       = "Microsoft.RecoveryServices/vaults/*/replicationFabrics/*/replicationProtectionContainers/*/replicationProtectionContainerMappings/*"
  defaults = { "properties.sourceProtectionContainerFriendlyName" = names[2] }
}

rule "recovery-policy-hours" {
  source = "azurerm, recoveryservices/site_recovery_hyperv_replication_policy_resource.go: it reads the duration under a longer name"
  on     = "Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
  set = {
    "properties.providerSpecificDetails?.recoveryPointHistoryDurationInHours" = try(self.properties.providerSpecificInput.recoveryPointHistoryDuration, null)
  }
}
