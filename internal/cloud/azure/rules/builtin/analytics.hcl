rule "synapse-workspace" {
  source = "Azure REST reference: Workspaces - Get"
  on     = "Microsoft.Synapse/workspaces/*"
  set = {
    "properties.connectivityEndpoints" = {
      dev         = "https://${name}.dev.azuresynapse.net"
      sql         = "${name}.sql.azuresynapse.net"
      sqlOnDemand = "${name}-ondemand.sql.azuresynapse.net"
      web         = "https://web.azuresynapse.net?workspace=${name}"
    }
  }
  defaults = { "properties.managedResourceGroupName" = "synapseworkspace-managedrg-${guid(id)}" }
}

rule "synapse-artifacts" {
  source    = "Azure REST reference: Synapse data plane, Linked Service and Managed Private Endpoints"
  on        = "*.dev.azuresynapse.net/**"
  documents = true
  defaults  = { name = name, id = "/${id}" }
}

rule "geo-backup" {
  source   = "Azure docs: geo-backup is on for a new dedicated SQL pool"
  on       = ["Microsoft.Synapse/workspaces/*/sqlPools/*/geoBackupPolicies/*", "Microsoft.Sql/servers/*/databases/*/geoBackupPolicies/*"]
  defaults = { "properties.state" = "Enabled" }
}
