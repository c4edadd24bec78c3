resource "azurerm_storage_account" "example" {
  name                     = "examplestorage"
  resource_group_name      = azurerm_resource_group.example.name
  location                 = azurerm_resource_group.example.location
  account_tier             = "Standard"
  account_replication_type = "LRS"
}

resource "azurerm_storage_container" "example" {
  name                 = "example"
  storage_account_name = azurerm_storage_account.example.name
}

resource "azurerm_eventhub_namespace" "example" {
  name                = "example-hubs"
  resource_group_name = azurerm_resource_group.example.name
  location            = azurerm_resource_group.example.location
  sku                 = "Standard"
}

resource "azurerm_eventhub" "example" {
  name                = "example-hub"
  resource_group_name = azurerm_resource_group.example.name
  namespace_name      = azurerm_eventhub_namespace.example.name
  partition_count     = 2
  message_retention   = 1
}

resource "azurerm_servicebus_namespace" "example" {
  name                = "example-bus"
  resource_group_name = azurerm_resource_group.example.name
  location            = azurerm_resource_group.example.location
  sku                 = "Standard"
}

resource "azurerm_servicebus_topic" "example" {
  name         = "example-topic"
  namespace_id = azurerm_servicebus_namespace.example.id
}

resource "azurerm_data_factory" "example" {
  name                = "example-factory"
  resource_group_name = azurerm_resource_group.example.name
  location            = azurerm_resource_group.example.location
}

resource "azurerm_mssql_server" "example" {
  name                         = "example-sql"
  resource_group_name          = azurerm_resource_group.example.name
  location                     = azurerm_resource_group.example.location
  version                      = "12.0"
  administrator_login          = "exampleadmin"
  administrator_login_password = "Example-Passw0rd!"
}

resource "azurerm_mssql_database" "example" {
  name      = "example-db"
  server_id = azurerm_mssql_server.example.id
}

resource "azurerm_postgresql_flexible_server" "example" {
  name                   = "example-postgres"
  resource_group_name    = azurerm_resource_group.example.name
  location               = azurerm_resource_group.example.location
  version                = "14"
  sku_name               = "GP_Standard_D2s_v3"
  storage_mb             = 32768
  zone                   = "1"
  administrator_login    = "exampleadmin"
  administrator_password = "Example-Passw0rd!"
}

resource "azurerm_mysql_flexible_server" "example" {
  name                   = "example-mysql"
  resource_group_name    = azurerm_resource_group.example.name
  location               = azurerm_resource_group.example.location
  sku_name               = "GP_Standard_D2ds_v4"
  zone                   = "1"
  administrator_login    = "exampleadmin"
  administrator_password = "Example-Passw0rd!"
}

resource "azurerm_redis_cache" "example" {
  name                = "example-redis"
  resource_group_name = azurerm_resource_group.example.name
  location            = azurerm_resource_group.example.location
  capacity            = 1
  family              = "C"
  sku_name            = "Standard"
}

resource "azurerm_cosmosdb_account" "example" {
  name                = "example-cosmos"
  resource_group_name = azurerm_resource_group.example.name
  location            = azurerm_resource_group.example.location
  offer_type          = "Standard"
  consistency_policy {
    consistency_level = "Session"
  }
  geo_location {
    location          = azurerm_resource_group.example.location
    failover_priority = 0
  }
}

resource "azurerm_cosmosdb_sql_database" "example" {
  name                = "example-db"
  resource_group_name = azurerm_resource_group.example.name
  account_name        = azurerm_cosmosdb_account.example.name
}
