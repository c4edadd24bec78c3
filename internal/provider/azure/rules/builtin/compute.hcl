rule "placement-group-intent" {
  source = "The error pasted in hashicorp/terraform-provider-azurerm issue 20056"
  on     = "Microsoft.Compute/proximityPlacementGroups/*"
  when = (
    old != null && jsonencode(try(self.properties.intent.vmSizes, null)) != jsonencode(try(old.properties.intent.vmSizes, null)) &&
    length(referrers("Microsoft.Compute/virtualMachine*/*")) > 0
  )
  refuse = {
    status  = 409
    code    = "OperationNotAllowed"
    message = "Updating 'proximityPlacementGroup.properties.intent.vmSizes' property of proximity placement group is not allowed. Please deallocate all VMs and Virtual Machine Scale Set VMs that has reference of the proximity placement group and retry the request."
  }
}

rule "machine-empty-capabilities" {
  source = "Seen in runs of azurerm: it sends the empty object, and would show it as a block"
  on     = ["Microsoft.Compute/virtualMachines/*", "Microsoft.Compute/virtualMachineScaleSets/*"]
  when   = length(keys(self.properties.additionalCapabilities)) == 0
  remove = ["properties.additionalCapabilities"]
}

rule "machine-secrets" {
  source = "Azure/azure-rest-api-specs, the example VirtualMachine_Create_WithPasswordAuthentication (2023-03-01): the password is not returned. Custom data is recalled"
  on     = "Microsoft.Compute/virtualMachines/*"
  remove = ["properties.osProfile.adminPassword", "properties.osProfile.customData"]
}

rule "machine-disk" {
  source = "Recalled from Azure's docs: a virtual machine made from an image gets a managed disk for its system. Confirmed by 50 recordings"
  on     = "Microsoft.Compute/virtualMachines/*"
  when   = !can(self.properties.storageProfile.osDisk.vhd.uri) && can(self.properties.storageProfile.osDisk)
  defaults = {
    "properties.storageProfile.osDisk.name"           = "${name}_OsDisk_1"
    "properties.storageProfile.osDisk.diskSizeGB"     = 30
    "properties.storageProfile.osDisk.osType"         = can(self.properties.osProfile.windowsConfiguration) ? "Windows" : "Linux"
    "properties.storageProfile.osDisk.managedDisk.id" = "${dirname(dirname(id))}/disks/${try(coalesce(self.properties.storageProfile.osDisk.name), "${name}_OsDisk_1")}"
  }
  children = {
    (self.properties.storageProfile.osDisk.managedDisk.id) = {
      location = try(self.location, null)
      sku      = { name = try(self.properties.storageProfile.osDisk.managedDisk.storageAccountType, "Standard_LRS") }
      properties = {
        creationData = { createOption = "FromImage" }
        diskSizeGB   = self.properties.storageProfile.osDisk.diskSizeGB
        encryption   = { diskEncryptionSetId = try(self.properties.storageProfile.osDisk.managedDisk.diskEncryptionSet.id, null) }
      }
    }
  }
}

rule "machine-running" {
  source = "Recalled from Azure's REST reference: Virtual Machines - Instance View"
  method = "GET"
  on     = "Microsoft.Compute/virtualMachines/*/instanceView"
  answer = { statuses = [{ code = "ProvisioningState/succeeded" }, { code = "PowerState/running" }] }
}

rule "batch-account" {
  source = "Recalled from Azure's REST reference: Batch Account - Get. The endpoint has no scheme. Confirmed by 17 recordings"
  on     = "Microsoft.Batch/batchAccounts/*"
  set    = { "properties.accountEndpoint" = "${name}.${try(self.location, "region")}.batch.azure.com" }
}

rule "batch-job-added" {
  source = "Recalled from Azure's Batch REST reference: Job - Add"
  method = "POST"
  on     = "*.batch.azure.com/jobs"
  update = { (body.id) = body }
  status = 201
}

rule "batch-jobs" {
  source    = "Recalled from Azure's Batch REST reference: Job - Get"
  on        = "*.batch.azure.com/jobs/*"
  documents = true
}

rule "disk-state" {
  source   = "Recalled from Azure's REST reference: Disks - Get. Confirmed by 54 recordings"
  on       = "Microsoft.Compute/disks/*"
  defaults = { "properties.diskState" = "Unattached" }
}

rule "disk-export" {
  source = "Recalled from Azure's REST reference: Disks - Grant Access. Confirmed by 3 recordings"
  method = "POST"
  on     = "Microsoft.Compute/disks/*/beginGetAccess"
  set    = { "properties.diskState" = "ActiveSAS" }
  answer = { accessSAS = "https://simulated.invalid/${name}", properties = { output = { accessSAS = "https://simulated.invalid/${name}" } } }
}

rule "batch-pool-steady" {
  source = "azurerm, batch/batch_pool_resource.go: older versions poll every 30 seconds until they see this state"
  on     = "Microsoft.Batch/batchAccounts/*/pools/*"
  set    = { "properties.allocationState" = "Steady" }
}

rule "snapshot-copied" {
  source = "azurerm, compute/custompoller/snapshot_copy_start_poller.go: it waits for a copy to be complete"
  on     = "Microsoft.Compute/snapshots/*"
  when   = self.properties.creationData.createOption == "CopyStart"
  set    = { "properties.completionPercent" = 100 }
}
