# What azurerm 5.0 made required, with the value that was the default before.

resource "azurerm_key_vault" "required" {
  rbac_authorization_enabled = false
}

resource "azurerm_kubernetes_cluster" "required" {
  node_provisioning_profile {
    mode = "Manual"
  }
}

resource "azurerm_communication_service" "required" {
  data_location = "United States"
}
