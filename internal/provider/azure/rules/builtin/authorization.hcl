# Roles and policies. Nothing is enforced.

rule "role-by-name" {
  source = "Recalled from Azure's REST reference: Role Definitions - List. Any name is taken for a built-in role. Confirmed by 87 recordings"
  method = "GET"
  on     = "Microsoft.Authorization/roleDefinitions"
  when   = can(regex("roleName eq '(.*)'", query["$filter"]))
  update   = {
    for role in regex("roleName eq '(.*)'", query["$filter"]) :
    "/providers/Microsoft.Authorization/roleDefinitions/${roleid(role)}" => { properties = { roleName = role, type = "BuiltInRole" } }
  }
  answer = {
    value = [for role in regex("roleName eq '(.*)'", query["$filter"]) : try(
      [for custom in all("Microsoft.Authorization/roleDefinitions/*") : custom if custom.properties.roleName == role && custom.properties.type == "CustomRole"][0],
      {
        id         = "${subscription == "" ? "" : "/subscriptions/${subscription}"}/providers/Microsoft.Authorization/roleDefinitions/${roleid(role)}"
        name       = roleid(role)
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
  source   = "Recalled from Azure's REST reference: Role Definitions - Create Or Update. Confirmed by 4 recordings"
  on       = "Microsoft.Authorization/roleDefinitions/*"
  defaults = { "properties.type" = "CustomRole", "properties.createdOn" = now, "properties.updatedOn" = now }
}

rule "role-assignment" {
  source = "Azure/azure-rest-api-specs, the example RoleAssignments_CreateForSubscription (2022-04-01), for the scope. Any role id is taken for a built-in role"
  on     = "Microsoft.Authorization/roleAssignments/*"
  set    = { "properties.scope" = split("/providers/Microsoft.Authorization/", id)[0] }
  defaults = {
    "properties.principalType" = "ServicePrincipal"
  }
  children = {
    for role in [basename(self.properties.roleDefinitionId)] :
    "/providers/Microsoft.Authorization/roleDefinitions/${role}" => { properties = { roleName = coalesce(rolename(role), "Role ${role}"), type = "BuiltInRole" } }
    if length(all("Microsoft.Authorization/roleDefinitions/${role}")) == 0
  }
}

rule "policy-assignment" {
  source   = "Recalled from Azure's REST reference: Policy Assignments - Get. Confirmed by 12 recordings"
  on       = "Microsoft.Authorization/policyAssignments/*"
  defaults = { "properties.scope" = split("/providers/Microsoft.Authorization/", id)[0], "properties.enforcementMode" = "Default" }
}

rule "built-in-policies" {
  source = "The Azure/azure-policy repository, built-in-policies/policyDefinitions/General. Of thousands, these are kept, with their rules shortened"
  on     = "Microsoft.Authorization/policyDefinitions"
  stock = { for policy, p in {
    "e56962a6-4747-49cd-b67b-bf8b01975c4c" = { title = "Allowed locations", mode = "Indexed", field = "location", test = "notIn", list = "listOfAllowedLocations" }
    "e765b5de-1225-4ba3-bd56-1ac6695af988" = { title = "Allowed locations for resource groups", mode = "All", field = "location", test = "notIn", list = "listOfAllowedLocations" }
    "a08ec900-254a-4555-9bf5-e42af04b5c5c" = { title = "Allowed resource types", mode = "Indexed", field = "type", test = "notIn", list = "listOfResourceTypesAllowed" }
    "6c112d4e-5bc7-47ae-a041-ea2d9dccd749" = { title = "Not allowed resource types", mode = "All", field = "type", test = "in", list = "listOfResourceTypesNotAllowed" }
    } : "/providers/Microsoft.Authorization/policyDefinitions/${policy}" => { properties = {
      displayName = p.title, policyType = "BuiltIn", mode = p.mode, metadata = { category = "General" }
      parameters  = { (p.list) = { type = "Array" } }
      policyRule  = { "if" = { field = p.field, (p.test) = "[parameters('${p.list}')]" }, "then" = { effect = "deny" } }
  } } }
}

rule "built-in-policy-set" {
  source = "azurerm, policy/policy_set_definition_data_source_test.go: its name and id. The policies in it are left out"
  on     = "Microsoft.Authorization/policySetDefinitions"
  stock = {
    "/providers/Microsoft.Authorization/policySetDefinitions/095e4ed9-c835-4ab6-9439-b5644362a06c" = {
      properties = { displayName = "Audit machines with insecure password security settings", policyType = "BuiltIn", policyDefinitions = [] }
    }
  }
}

rule "role-schedules" {
  source = "Recalled from Azure's docs: Privileged Identity Management. Only requests make schedules, so a new tenant has none"
  on     = ["Microsoft.Authorization/role*Schedules", "Microsoft.Authorization/role*ScheduleInstances"]
  exists = true
}

rule "role-schedule-request" {
  source   = "azurerm, authorization/pim_active_role_assignment_resource.go: after a request it waits for a schedule that points back at it"
  on       = "Microsoft.Authorization/role*ScheduleRequests/*"
  defaults = { "properties.principalType" = "ServicePrincipal" }
  update = {
    "${replace(dirname(id), "ScheduleRequests", "Schedules")}/${guid("${self.properties.principalId}/${basename(self.properties.roleDefinitionId)}")}" = (
      self.properties.requestType == "AdminRemove" ? null : { properties = merge(self.properties, {
        memberType = "Direct", status = "Provisioned", (replace(basename(dirname(id)), "Requests", "RequestId")) = id
      }) }
    )
  }
}
