provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "a" {
  name     = "a"
  location = "westeurope"
}

resource "azurerm_proximity_placement_group" "a" {
  name                = "a"
  location            = azurerm_resource_group.a.location
  resource_group_name = azurerm_resource_group.a.name
  tags                = { round = "first" }
}
