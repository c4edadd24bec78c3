rule "key-vault" {
  source = "Azure/azure-rest-api-specs, the example getVault (2023-02-01), for the address. Its last slash, and the defaults, are recalled"
  on     = "Microsoft.KeyVault/vaults/*"
  set    = { "properties.vaultUri" = "https://${lower(name)}.vault.azure.net/" }
  defaults = {
    "properties.accessPolicies"   = []
    "properties.enableSoftDelete" = true
  }
}

rule "key-vault-change-policies" {
  source = "Recalled from Azure's REST reference: Vaults - Update Access Policy"
  method = "PUT"
  on     = "Microsoft.KeyVault/vaults/*/accessPolicies/*"
  update   = {
    (dirname(dirname(id))) = merge(parent, { properties = merge(parent.properties, { accessPolicies = concat(
      [for have in parent.properties.accessPolicies : have if !contains(
        [for sent in body.properties.accessPolicies : "${sent.objectId}/${try(sent.applicationId, "")}"],
        "${have.objectId}/${try(have.applicationId, "")}",
      )],
      [for sent in body.properties.accessPolicies : sent if lower(name) != "remove"],
    ) }) })
  }
  answer = merge(body, { id = id })
}
