rule "synapse-workspace" {
  source = "Recalled from Azure's REST reference: Workspaces - Get. Confirmed by 26 recordings"
  on     = "Microsoft.Synapse/workspaces/*"
  set = {
    "properties.encryption?.cmk?.status" = "Consistent"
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
  source    = "Recalled from Azure's REST reference: Synapse data plane, Linked Service and Managed Private Endpoints"
  on        = "*.dev.azuresynapse.net/**"
  documents = true
  defaults  = { name = name, id = "/${id}" }
}

rule "geo-backup" {
  source   = "Recalled from Azure's docs: geo-backup is on for a new dedicated SQL pool"
  on       = ["Microsoft.Synapse/workspaces/*/sqlPools/*/geoBackupPolicies/*", "Microsoft.Sql/servers/*/databases/*/geoBackupPolicies/*"]
  defaults = { "properties.state" = "Enabled" }
}

rule "synapse-roles" {
  source = "Recalled from Azure's docs: Synapse RBAC roles"
  method = "GET"
  on     = ["*.dev.azuresynapse.net/roleDefinitions", "*.dev.azuresynapse.net/roleDefinitions/*"]
  answer = [for roles in [[
    for role in [
      "Apache Spark Administrator", "Synapse Administrator", "Synapse Artifact Publisher", "Synapse Artifact User", "Synapse Compute Operator",
      "Synapse Contributor", "Synapse Credential User", "Synapse Linked Data Manager", "Synapse Monitoring Operator", "Synapse SQL Administrator", "Synapse User",
    ] : { id = guid(role), name = role }
  ]] : try([for role in roles : role if role.id == name][0], roles)][0]
}

rule "synapse-role-assignment" {
  source = "Recalled from Azure's REST reference: Synapse data plane, Role Assignments - Get Role Assignment By Id"
  on     = "*.dev.azuresynapse.net/roleAssignments/*"
  set    = { id = name, roleDefinitionId = try(self.roleId, null) }
}

rule "synapse-role-assignments" {
  source = "Recalled from Azure's REST reference: Synapse data plane, Role Assignments - List Role Assignments"
  method = "GET"
  on     = "*.dev.azuresynapse.net/roleAssignments"
  answer = { value = [for a in list(id) : a if a.roleDefinitionId == try(query.roleId, a.roleDefinitionId) && a.principalId == try(query.principalId, a.principalId)] }
}

rule "hdinsight-configurations" {
  source = "Recalled from Azure's REST reference: Configurations - List"
  method = "POST"
  on     = "Microsoft.HDInsight/clusters/*/configurations"
  answer = { configurations = try(self.properties.clusterDefinition.configurations, {}) }
}

rule "hdinsight-configuration" {
  source = "Recalled from Azure's REST reference: Configurations - Get"
  method = "GET"
  on     = "Microsoft.HDInsight/clusters/*/configurations/*"
  answer = try(parent.properties.clusterDefinition.configurations[name], {})
}

rule "hdinsight-gateway" {
  source = "Recalled from Azure's REST reference: Clusters - Get Gateway Settings. It is sent as a boolean, and comes back as text. Confirmed by 21 recordings"
  on     = "Microsoft.HDInsight/clusters/*"
  set = {
    "properties.clusterDefinition.configurations.gateway" = try({ for k, v in self.properties.clusterDefinition.configurations.gateway : k => format("%v", v) }, null)
  }
}

rule "hdinsight-monitoring-off" {
  source = "Recalled from Azure's REST reference: Extensions - Get Monitoring Status"
  on     = "Microsoft.HDInsight/clusters/*/extensions/*"
  exists = true
}

rule "data-factory-trigger-started" {
  source = "Recalled from Azure's REST reference: Triggers - Start"
  method = "POST"
  on     = "Microsoft.DataFactory/factories/*/triggers/*/start"
  set    = { "properties.runtimeState" = "Started" }
}

rule "data-factory-trigger-stopped" {
  source = "Recalled from Azure's REST reference: Triggers - Stop"
  method = "POST"
  on     = "Microsoft.DataFactory/factories/*/triggers/*/stop"
  set    = { "properties.runtimeState" = "Stopped" }
}

rule "databricks-workspace" {
  source = "Recalled from Azure's docs: a workspace prepared for customer-managed keys has an identity for its storage. Confirmed by 3 recordings"
  on     = "Microsoft.Databricks/workspaces/*"
  when   = self.properties.parameters.prepareEncryption.value
  set = {
    "properties.storageAccountIdentity" = { principalId = guid("${id}/storage"), tenantId = tenant, type = "SystemAssigned" }
  }
}
