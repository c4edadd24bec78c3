locals {
  azurerm_target_resource_id               = azurerm_storage_account.example.id
  azurerm_scope                            = azurerm_resource_group.example.id
  azurerm_scopes                           = [azurerm_resource_group.example.id]
  azurerm_identity_ids                     = [azurerm_user_assigned_identity.example.id]
  azurerm_private_connection_resource_id   = azurerm_storage_account.example.id
  azurerm_virtual_machine_id               = azurerm_linux_virtual_machine.example.id
  azurerm_public_ip_address_id             = azurerm_public_ip.example.id
  azurerm_loadbalancer_id                  = azurerm_lb.example.id
  azurerm_app_service_id                   = azurerm_linux_web_app.example.id
  azurerm_function_app_id                  = azurerm_linux_function_app.example.id
  azurerm_key_vault_reference_identity_id  = azurerm_user_assigned_identity.example.id
  azurerm_express_route_circuit_peering_id = azurerm_express_route_circuit_peering.example.id
  azurerm_vnet_subnet_id                   = azurerm_subnet.example.id
  azurerm_workspace_resource_id            = azurerm_log_analytics_workspace.example.id
}

resource "azurerm_resource_group" "example" {
  name     = "example-rg"
  location = "westeurope"
}

resource "azurerm_policy_definition" "example" {
  name         = "example-policy"
  display_name = "Example policy"
  policy_type  = "Custom"
  mode         = "All"
  policy_rule  = jsonencode({ "if" = { field = "location", equals = "northeurope" }, "then" = { effect = "audit" } })
}
