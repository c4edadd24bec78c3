rule "cosmos-account" {
  source = "Recalled from Azure's REST reference: Database Accounts - Get. Recordings differ in backupPolicy"
  on     = "Microsoft.DocumentDB/databaseAccounts/*"
  when   = can(self.properties.locations)
  set = merge(
    {
      "properties.documentEndpoint" = "https://${name}.documents.azure.com:443/"
      "properties.failoverPolicies" = [for l in self.properties.locations : { id = "${name}-${lower(replace(l.locationName, " ", ""))}", locationName = region(l.locationName), failoverPriority = l.failoverPriority }]
    },
    {
      for list in ["locations", "readLocations", "writeLocations"] : "properties.${list}" => [
        for l in self.properties.locations : merge(l, {
          id                = "${name}-${lower(replace(l.locationName, " ", ""))}"
          locationName      = region(l.locationName)
          documentEndpoint  = "https://${name}-${lower(replace(l.locationName, " ", ""))}.documents.azure.com:443/"
          provisioningState = "Succeeded"
        }) if list != "writeLocations" || l.failoverPriority == 0
      ]
    },
  )
  defaults = {
    "properties.backupPolicy" = { type = "Periodic", periodicModeProperties = { backupIntervalInMinutes = 240, backupRetentionIntervalInHours = 8, backupStorageRedundancy = "Geo" } }
  }
}

rule "cosmos-name-is-free" {
  source = "Recalled from Azure's REST reference: Database Accounts - Check Name Exists"
  method = "HEAD"
  on     = "Microsoft.DocumentDB/databaseAccountNames/*"
  refuse = { status = 404, code = "NotFound", message = "The name is free." }
}

rule "cosmos-throughput" {
  source = "Recalled from Azure's REST reference: SQL Resources - Get SQL Database Throughput"
  on     = ["Microsoft.DocumentDB/databaseAccounts/*/*/*", "Microsoft.DocumentDB/databaseAccounts/*/*/*/*/*"]
  when   = length(keys(self.properties.options)) > 0
  children = {
    "throughputSettings/default" = { properties = { resource = self.properties.options } }
  }
}

rule "cosmos-no-throughput" {
  source = "Recalled from Azure's docs: a database or container made without throughput has no throughput settings"
  on     = ["Microsoft.DocumentDB/databaseAccounts/*/*/*/throughputSettings/default", "Microsoft.DocumentDB/databaseAccounts/*/*/*/*/*/throughputSettings/default"]
  exists = false
}

rule "server-configurations" {
  source = "Recalled from Azure's REST reference: Configurations - Get. A server has all of its parameters from the start. Recordings differ in defaultValue, isDynamicConfig"
  on     = "Microsoft.DBfor*/*/*/*onfigurations/*"
  exists = true
  defaults = {
    "properties.defaultValue"    = ""
    "properties.isDynamicConfig" = [true, "True"][can(regex("(?i)DBforMySQL", id)) ? 1 : 0]
  }
}

rule "database-passwords" {
  source = "Azure/azure-rest-api-specs, SQL's example ServerCreate (2021-11-01): the password is not returned. The other services are recalled"
  on     = ["Microsoft.DBfor*/*/*", "Microsoft.Sql/servers/*"]
  remove = ["properties.administratorLoginPassword"]
}

rule "sql-server" {
  source   = "Azure/azure-rest-api-specs, the example ServerCreate (2021-11-01). The connection policy is recalled"
  on       = "Microsoft.Sql/servers/*"
  set      = { "properties.fullyQualifiedDomainName" = "${name}.database.windows.net" }
  children = { "connectionPolicies/default" = { properties = { connectionType = "Default" } } }
}

rule "sql-database" {
  source = "Recalled from Azure's REST reference: Databases - Get. Recordings differ in currentServiceObjectiveName"
  on     = "Microsoft.Sql/servers/*/databases/*"
  defaults = {
    "properties.collation"                        = "SQL_Latin1_General_CP1_CI_AS"
    "properties.maxSizeBytes"                     = 34359738368
    "properties.requestedBackupStorageRedundancy" = version >= 20200801 || version == 0 ? "Geo" : null
  }
  set = { "properties.currentServiceObjectiveName" = try(coalesce(self.sku.name), "GP_Gen5_2"), "properties.status" = "Online" }
}

rule "sql-encryption" {
  source   = "Recalled from Azure's docs: transparent data encryption is on for every new database"
  on       = "Microsoft.Sql/servers/*/databases/*/transparentDataEncryption/*"
  defaults = { "properties.state" = "Enabled" }
}

rule "sql-policies-off" {
  source = "Recalled from Azure's REST reference: Server Security Alert Policies - Get, Server Blob Auditing Policies - Get"
  on = [
    "Microsoft.Sql/*/*/securityAlertPolicies/*", "Microsoft.Sql/*/*/*uditingSettings/*", "Microsoft.Sql/*/*/sqlVulnerabilityAssessments/*",
    "Microsoft.Sql/*/*/databases/*/securityAlertPolicies/*", "Microsoft.Sql/*/*/databases/*/*uditingSettings/*",
    "Microsoft.Synapse/workspaces/*/*uditingSettings/*", "Microsoft.Synapse/workspaces/*/sqlPools/*/*uditingSettings/*",
  ]
  exists   = true
  defaults = { "properties.state" = "Disabled" }
}

rule "redis" {
  source = "Recalled from Azure's REST reference: Redis - Get. Confirmed by 28 recordings"
  on     = "Microsoft.Cache/redis/*"
  set    = { "properties.hostName" = "${name}.redis.cache.windows.net", "properties.port" = 6379, "properties.sslPort" = 6380 }
}

rule "sql-retention" {
  source = "Recalled from Azure's docs: a database keeps backups for seven days, and none for longer, until told otherwise"
  on     = ["Microsoft.Sql/*/*/databases/*/backupLongTermRetentionPolicies/default", "Microsoft.Sql/*/*/databases/*/backupShortTermRetentionPolicies/default"]
  exists = true
  defaults = {
    "properties.retentionDays" = can(regex("ShortTerm", id)) ? 7 : null
  }
}

rule "oracle-storage-vault" {
  source   = "Recalled from Azure's REST reference: Exascale Db Storage Vaults - Get"
  on       = "Oracle.Database/exascaleDbStorageVaults/*"
  defaults = { "properties.highCapacityDatabaseStorage" = try(self.properties.highCapacityDatabaseStorageInput, null) }
}

rule "flexible-server-access" {
  source = "azurerm 3.62.1, mysql/mysql_flexible_server_resource.go: it reads this unchecked"
  on     = "Microsoft.DBfor*/flexibleServers/*"
  defaults = {
    "properties.network.publicNetworkAccess" = try(self.properties.network.delegatedSubnetResourceId, "") == "" ? "Enabled" : "Disabled"
  }
}

rule "sql-job-schedule" {
  source   = "azurerm, mssql/mssql_job_schedule_resource.go: a job has a schedule that is off until it sets one"
  on       = "Microsoft.Sql/servers/*/jobAgents/*/jobs/*"
  defaults = { "properties.schedule" = { enabled = false, type = "Once", startTime = "0001-01-01T00:00:00Z", endTime = "9999-12-31T11:59:59Z" } }
}

rule "single-server-alerts-off" {
  source = "azurerm, postgres/postgresql_server_resource.go: what flattenSecurityAlertPolicy takes for a policy that nobody set"
  on     = "Microsoft.DBfor*/servers/*/securityAlertPolicies/*"
  when   = !can(self.properties)
  set = { properties = {
    state = "Disabled", disabledAlerts = [""], emailAddresses = [""], emailAccountAdmins = false, retentionDays = 0, storageAccountAccessKey = "", storageEndpoint = ""
  } }
}

rule "postgres-virtual-endpoint" {
  source = "azurerm, postgres/postgresql_flexible_server_virtual_endpoint_resource.go: it sends the replica, and reads the source before it"
  on     = "Microsoft.DBforPostgreSQL/flexibleServers/*/virtualEndpoints/*"
  set    = { "properties.members" = concat([names[0]], [for member in try(self.properties.members, []) : member if member != names[0]]) }
}

rule "postgres-administrator" {
  source = "azurerm, postgres/postgresql_flexible_server_active_directory_administrator_resource.go: the name is the object's id, which it reads back"
  on     = "Microsoft.DBforPostgreSQL/flexibleServers/*/administrators/*"
  set    = { "properties.objectId" = name }
}

rule "sql-protector-key" {
  source = "azurerm, mssql/mssql_server_transparent_data_encryption_resource.go: it sends a key's name, and reads its address back"
  on     = "Microsoft.Sql/*/*/encryptionProtector/current"
  set    = { "properties.uri" = try(get("${parent.id}/keys/${self.properties.serverKeyName}").properties.uri, null) }
}
