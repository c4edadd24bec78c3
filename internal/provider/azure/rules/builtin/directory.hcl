# Microsoft Graph, as far as configurations for azurerm use the azuread provider.

rule "directory-services" {
  source = "The ids in go-azure-sdk's sdk/environments, and the names and ids in azurerm's documentation. The id of HPC Cache is made up"
  on     = "graph.microsoft.com/servicePrincipals"
  stock = { for display, app in {
    "Azure Cosmos DB"                      = "a232010e-820c-4083-83bb-3ace5fc29d0b"
    "Azure Key Vault"                      = "cfa8b339-82a2-471a-a3c9-0fc0be7a4093"
    "Azure Red Hat OpenShift RP"           = "f1dd0a37-89c6-4e07-bcd1-ffd3d43d8875"
    "Azure Spring Cloud Resource Provider" = "e8de9221-a19c-4c81-b814-fd37c6caf9d2"
    "Azure Virtual Desktop"                = "9cdead84-a844-4324-93f2-b2e6bb768d07"
    "AzureDatabricks"                      = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d"
    "HPC Cache Resource Provider"          = guid("HPC Cache")
    "Microsoft Azure App Service"          = "abfa0a7c-a6b6-4736-8310-5855508787cd"
    "Microsoft Azure Batch"                = "ddbf3205-c6bd-46ae-8127-60eb93363864"
    "Microsoft Graph"                      = "00000003-0000-0000-c000-000000000000"
    "Microsoft.AzureStackHCI Resource Provider" = "1412d89f-b8a8-4111-b4fd-e82905cbd85d"
  } : guid(app) => { displayName = display, appId = app, accountEnabled = true } }
}

rule "directory-caller" {
  source = "The simulator's own login"
  on     = "graph.microsoft.com/servicePrincipals"
  stock  = { "00000000-0000-0000-0000-00000000000c" = { displayName = "Simulated", appId = "00000000-0000-0000-0000-00000000000b", accountEnabled = true } }
}

rule "directory-managed-identities" {
  source = "Recalled from Azure's docs: a managed identity is a service principal with the name of its resource"
  on     = "graph.microsoft.com/servicePrincipals"
  stock = merge(
    { for r in all("**") : r.identity.principalId => { displayName = r.name, appId = guid("${r.id}/app"), servicePrincipalType = "ManagedIdentity" } if can(r.identity.principalId) },
    { for r in all("Microsoft.ManagedIdentity/userAssignedIdentities/*") : r.properties.principalId => { displayName = r.name, appId = r.properties.clientId, servicePrincipalType = "ManagedIdentity" } },
  )
}

rule "directory-object" {
  source = "azuread 3.8.0, internal/services: it sends neither of these, and reads them back. It never reads a password"
  on     = "graph.microsoft.com/*/*"
  defaults = {
    appId                = basename(dirname(id)) == "applications" ? guid("${id}/app") : null
    displayName          = try([for app in list("graph.microsoft.com/applications") : app.displayName if app.appId == self.appId][0], name)
    servicePrincipalType = basename(dirname(id)) == "servicePrincipals" ? "Application" : null
  }
  remove = ["passwordProfile"]
}

rule "directory-domain" {
  source = "Recalled from Microsoft Graph's reference: List domains"
  method = "GET"
  on     = "graph.microsoft.com/*/domains"
  answer = { value = [{
    id        = "simulated.onmicrosoft.com", authenticationType = "Managed", supportedServices = []
    isDefault = true, isInitial = true, isRoot = true, isVerified = true, isAdminManaged = true
  }] }
}
