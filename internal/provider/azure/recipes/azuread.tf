resource "azuread_application" "example" {
  display_name = "example"
}

resource "azuread_service_principal" "example" {
  client_id = azuread_application.example.client_id
}

resource "azuread_group" "example" {
  display_name     = "example"
  security_enabled = true
}

resource "azuread_user" "example" {
  display_name        = "Example"
  user_principal_name = "example@example.com"
  password            = "Example-Passw0rd!"
}
