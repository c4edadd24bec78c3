# Roles and policies. Nothing is enforced.

rule "role-by-name" {
  source = "Recalled from Azure's REST reference: Role Definitions - List. Any name is taken for a built-in role"
  method = "GET"
  on     = "Microsoft.Authorization/roleDefinitions"
  when   = can(regex("roleName eq '(.*)'", query["$filter"]))
  update   = {
    for role in regex("roleName eq '(.*)'", query["$filter"]) :
    "/providers/Microsoft.Authorization/roleDefinitions/${guid(role)}" => { properties = { roleName = role, type = "BuiltInRole" } }
  }
  answer = {
    value = [for role in regex("roleName eq '(.*)'", query["$filter"]) : try(
      [for custom in all("Microsoft.Authorization/roleDefinitions/*") : custom if custom.properties.roleName == role && custom.properties.type == "CustomRole"][0],
      {
        id         = "${subscription == "" ? "" : "/subscriptions/${subscription}"}/providers/Microsoft.Authorization/roleDefinitions/${guid(role)}"
        name       = guid(role)
        properties = { roleName = role, type = "BuiltInRole", assignableScopes = ["/"], permissions = [{ actions = ["*/read"] }] }
      },
    )]
  }
}

rule "role-at-any-scope" {
  source = "Recalled from Azure's REST reference: Role Definitions - Get. A role can be read at every scope"
  method = "GET"
  on     = "Microsoft.Authorization/roleDefinitions/*"
  when   = self == null && length(all("Microsoft.Authorization/roleDefinitions/${name}")) > 0
  answer = merge(all("Microsoft.Authorization/roleDefinitions/${name}")[0], { id = id })
}

rule "custom-role" {
  source   = "Recalled from Azure's REST reference: Role Definitions - Create Or Update"
  on       = "Microsoft.Authorization/roleDefinitions/*"
  defaults = { "properties.type" = "CustomRole", "properties.createdOn" = now, "properties.updatedOn" = now }
}

rule "role-assignment" {
  source = "Recalled from Azure's REST reference: Role Assignments - Get"
  on     = "Microsoft.Authorization/roleAssignments/*"
  set    = { "properties.scope" = split("/providers/Microsoft.Authorization/", id)[0] }
  defaults = {
    "properties.principalType" = "ServicePrincipal"
  }
  children = {
    for role in [basename(self.properties.roleDefinitionId)] :
    "/providers/Microsoft.Authorization/roleDefinitions/${role}" => { properties = { roleName = "Role ${role}", type = "BuiltInRole" } }
    if length(all("Microsoft.Authorization/roleDefinitions/${role}")) == 0
  }
}

rule "policy-assignment" {
  source   = "Recalled from Azure's REST reference: Policy Assignments - Get"
  on       = "Microsoft.Authorization/policyAssignments/*"
  defaults = { "properties.scope" = split("/providers/Microsoft.Authorization/", id)[0], "properties.enforcementMode" = "Default" }
}
