rule "storage-account" {
  source = "Azure/azure-rest-api-specs, the example StorageAccountGetProperties (2023-01-01). The zone in the web endpoint, and what an update keeps, are recalled"
  on     = "Microsoft.Storage/storageAccounts/*"
  set = {
    "sku.tier"                   = try(split("_", replace(self.sku.name, "V2", ""))[0], null)
    "properties.primaryLocation" = try(self.location, null)
    "properties.primaryEndpoints" = {
      for service in try({
        Storage          = ["blob", "file", "queue", "table"]
        BlobStorage      = ["blob", "dfs", "table"]
        BlockBlobStorage = ["blob", "dfs", "z6.web"]
        FileStorage      = ["file"]
      }[self.kind], ["blob", "dfs", "file", "queue", "table", "z6.web"]) :
      replace(service, "z6.", "") => "https://${name}.${service}.core.windows.net/"
    }
  }
  defaults = {
    "properties.encryption.keySource" = "Microsoft.Storage"
    "properties.networkAcls"          = { bypass = "AzureServices", defaultAction = "Allow", ipRules = [], virtualNetworkRules = [] }
  }
  keep = ["properties.encryption", "properties.networkAcls"]
}

rule "storage-no-custom-domain" {
  source = "Recalled from Azure's REST reference: Storage Accounts - Create. An empty name clears the custom domain"
  on     = "Microsoft.Storage/storageAccounts/*"
  when   = self.properties.customDomain.name == ""
  remove = ["properties.customDomain"]
}

rule "storage-keys" {
  source = "Azure/azure-rest-api-specs, the example StorageAccountListKeys (2023-01-01). The capitals of FULL are recalled"
  method = "POST"
  on     = "Microsoft.Storage/storageAccounts/*/listKeys"
  answer = { keys = [for n in ["key1", "key2"] : { keyName = n, value = key("${id}/${n}"), permissions = "FULL" }] }
}

rule "storage-services" {
  source = "Recalled from Azure's REST reference: Blob Services - Get Service Properties. Confirmed by 24 recordings"
  on     = "Microsoft.Storage/storageAccounts/*/*Services/default"
  exists = true
  defaults = {
    "properties.cors.corsRules" = []
  }
}

rule "storage-service-properties" {
  source = "Recalled from Azure's Storage REST reference: Get Blob Service Properties, Get Queue Service Properties"
  on     = "Microsoft.Storage/storageAccounts/*/dataPlane/*"
  defaults = {
    "sections.Logging"       = "<Version>1.0</Version><Read>false</Read><Write>false</Write><Delete>false</Delete><RetentionPolicy><Enabled>false</Enabled></RetentionPolicy>"
    "sections.HourMetrics"   = "<Version>1.0</Version><Enabled>false</Enabled><RetentionPolicy><Enabled>false</Enabled></RetentionPolicy>"
    "sections.MinuteMetrics" = "<Version>1.0</Version><Enabled>false</Enabled><RetentionPolicy><Enabled>false</Enabled></RetentionPolicy>"
    "sections.StaticWebsite" = name == "blob" ? "<Enabled>false</Enabled>" : null
  }
}

rule "storage-container" {
  source = "Recalled from Azure's REST reference: Blob Containers - Get. Confirmed by 20 recordings"
  on     = "Microsoft.Storage/storageAccounts/*/blobServices/default/containers/*"
  defaults = {
    "properties.publicAccess"                = "None"
    "properties.defaultEncryptionScope"      = "$account-encryption-key"
    "properties.denyEncryptionScopeOverride" = false
  }
}

rule "cache-access-policies" {
  source   = "azurerm, storagecache/hpc_cache_access_policy_resource.go: it needs the list, empty or not"
  on       = "Microsoft.StorageCache/caches/*"
  defaults = { "properties.securitySettings.accessPolicies" = [] }
}

rule "storage-metadata" {
  source = "azurerm, storage/storage_container_resource.go: it clears the metadata by patching in an empty object"
  on     = ["Microsoft.Storage/storageAccounts/*/blobServices/default/containers/*", "Microsoft.Storage/storageAccounts/*/fileServices/default/shares/*"]
  set    = { "properties.metadata" = try(body.properties.metadata, null) }
}

rule "storage-share" {
  source   = "Recalled from Azure's Storage REST reference: Get Share Properties. It is for the data plane, which has no API version in its URL"
  on       = "Microsoft.Storage/storageAccounts/*/fileServices/default/shares/*"
  when     = version == 0
  defaults = { "properties.accessTier" = "TransactionOptimized", "properties.shareQuota" = 5120 }
}
