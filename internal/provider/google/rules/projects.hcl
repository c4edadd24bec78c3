rule "caller" {
  source = "Recalled from Google's OpenID Connect reference"
  method = "GET"
  on     = "openidconnect/userinfo"
  answer = { email = "terraform@my-project-name.iam.gserviceaccount.com" }
}

rule "project-named" {
  source = "Recalled from the Resource Manager reference: projects.create"
  on     = "cloudresourcemanager/projects"
  name   = body.projectId
}

rule "project" {
  source   = "A choice: every project that a configuration names is there"
  on       = "cloudresourcemanager/projects/*"
  exists   = true
  defaults = { projectId = name, projectNumber = number(name), parent = { type = "organization", id = "123456789" } }
}

rule "organization" {
  source   = "A choice: every organisation that a configuration names is there"
  on       = "cloudresourcemanager/organizations/*"
  exists   = true
  defaults = { displayName = "example.com", "owner.directoryCustomerId" = "C00000000" }
}

rule "tag-key" {
  source   = "Recalled from the Resource Manager reference: tagKeys"
  on       = "cloudresourcemanager/tagKeys/*"
  defaults = { namespacedName = "${basename(self.parent)}/${self.shortName}" }
}

rule "billing-account" {
  source   = "A choice: every billing account that a configuration names is there"
  on       = "cloudbilling/billingAccounts/*"
  exists   = true
  defaults = { open = true, displayName = "My Billing Account" }
}

rule "services-enabled" {
  source = "Recalled from the Service Usage reference: services.batchEnable"
  method = "POST"
  on     = "serviceusage/projects/*/services:batchEnable"
  update = { for service in body.serviceIds : service => { state = "ENABLED", config = { name = service } } }
}

rule "service-enabled" {
  source = "Recalled from the Service Usage reference: services.enable"
  method = "POST"
  on     = "serviceusage/projects/*/services/*:enable"
  update = { (id) = { state = "ENABLED", config = { name = name } } }
}

rule "service-disabled" {
  source = "Recalled from the Service Usage reference: services.disable"
  method = "POST"
  on     = "serviceusage/projects/*/services/*:disable"
  update = { (id) = null }
}

rule "services-listed" {
  source = "Recalled from the Service Usage reference: services.list"
  method = "GET"
  on     = "serviceusage/projects/*/services"
  when   = query.filter == "state:ENABLED"
  answer = { services = list(id) }
}

rule "service-identity" {
  source = "Recalled from the Service Usage reference: services.generateServiceIdentity"
  method = "POST"
  on     = "serviceusage/projects/*/services/*:generateServiceIdentity"
  answer = { email = "service-${number(project)}@gcp-sa-${split(".", name)[0]}.iam.gserviceaccount.com", uniqueId = number(id) }
}

rule "service-account-named" {
  source = "Recalled from the IAM reference: serviceAccounts.create"
  on     = "iam/projects/*/serviceAccounts"
  name   = "${body.accountId}@${project}.iam.gserviceaccount.com"
}

rule "service-account-of-any-project" {
  source = "Recalled from the IAM reference: a dash stands for the account's own project"
  on     = "iam/projects/-/serviceAccounts/**"
  when   = can(regex("@([^.]+)", id))
  alias  = replace(id, "projects/-/", "projects/${regex("@([^.]+)", id)[0]}/")
}

rule "service-account" {
  source = "Recalled from the IAM reference: serviceAccounts"
  on     = "iam/projects/*/serviceAccounts/*"
  set    = { email = name, projectId = project, uniqueId = number(id), oauth2ClientId = number(id) }
}

rule "service-agent" {
  source = "A choice: the accounts that Google makes in a project are there"
  on     = ["iam/projects/*/serviceAccounts/*@developer.gserviceaccount.com", "iam/projects/*/serviceAccounts/*@appspot.gserviceaccount.com"]
  exists = true
}

rule "service-account-switched" {
  source = "Recalled from the IAM reference: serviceAccounts.disable and enable"
  method = "POST"
  on     = "iam/projects/*/serviceAccounts/*:disable"
  set    = { disabled = true }
}

rule "service-account-on" {
  source = "Recalled from the IAM reference: serviceAccounts.enable"
  method = "POST"
  on     = "iam/projects/*/serviceAccounts/*:enable"
  set    = { disabled = false }
}

rule "service-account-key" {
  source = "Recalled from the IAM reference: serviceAccounts.keys"
  on     = "iam/projects/*/serviceAccounts/*/keys/*"
  defaults = {
    keyAlgorithm   = "KEY_ALG_RSA_2048", privateKeyData = base64("{}"), publicKeyData = base64(name)
    validAfterTime = now, validBeforeTime = "9999-12-31T23:59:59Z"
  }
}

rule "organization-policy-set" {
  source = "Recalled from the Resource Manager reference: setOrgPolicy"
  method = "POST"
  on     = "cloudresourcemanager/*/*:setOrgPolicy"
  update = { (body.policy.constraint) = body.policy }
  answer = body.policy
}

rule "organization-policy-read" {
  source = "Recalled from the Resource Manager reference: getOrgPolicy"
  method = "POST"
  on     = "cloudresourcemanager/*/*:getOrgPolicy"
  answer = coalesce(get("${id}/${body.constraint}"), { constraint = body.constraint })
}
