provider "hashicorp/azurerm" {
  evidence   = "simulated"
  docs       = "website/docs/r"
  companions = { "hashicorp/azuread" = "3.8.0" }
  settings   = <<-HCL
    provider "azurerm" {
      features {}
    }
  HCL
}
