rule "app-configuration" {
  source = "Recalled from Azure's REST reference: Configuration Stores - Get. Recordings differ in endpoint"
  on     = "Microsoft.AppConfiguration/configurationStores/*"
  set    = { "properties.endpoint" = "https://${lower(name)}.azconfig.io" }
}

rule "app-configuration-values" {
  source    = "Recalled from Azure's App Configuration REST reference: key-values. One label is kept for each key"
  on        = "*.azconfig.io/kv/**"
  documents = true
  defaults  = { etag = guid(id), locked = false }
}

rule "app-configuration-unlock" {
  source = "Recalled from Azure's App Configuration REST reference: locks"
  method = "DELETE"
  on     = "*.azconfig.io/locks/**"
  answer = {}
}

rule "app-configuration-no-encryption" {
  source = "azurerm, appconfiguration/app_configuration_resource.go: it sends the empty object, and would show it as a block"
  on     = "Microsoft.AppConfiguration/configurationStores/*"
  when   = try(self.properties.encryption.keyVaultProperties.keyIdentifier, "") == ""
  remove = ["properties.encryption.keyVaultProperties"]
}
