rule "automation-configuration-content" {
  source  = "Recalled from Azure's REST reference: Dsc Configuration - Get Content"
  method  = "GET"
  on      = "Microsoft.Automation/automationAccounts/*/configurations/*/content"
  headers = { "Content-Type" = "text/powershell" }
  answer  = try(self.properties.source.value, "")
}

rule "automation-runbook-draft" {
  source   = "Recalled from Azure's REST reference: Runbook Draft - Replace Content"
  method   = "PUT"
  on       = "Microsoft.Automation/automationAccounts/*/runbooks/*/draft/content"
  update   = { (id) = { text = body == null ? "" : body } }
}

rule "automation-runbook-content" {
  source  = "Recalled from Azure's REST reference: Runbook - Get Content. Linked content is not fetched"
  method  = "GET"
  on      = "Microsoft.Automation/automationAccounts/*/runbooks/*/content"
  headers = { "Content-Type" = "text/powershell" }
  answer  = try(get("${id}/draft/content").text, "")
}

rule "automation-registration" {
  source = "Recalled from Azure's REST reference: Agent Registration Information - Get"
  method = "GET"
  on     = "Microsoft.Automation/automationAccounts/*/agentRegistrationInformation"
  answer = { endpoint = "https://simulated.invalid/accounts/${guid(id)}", keys = { primary = key("${id}/1"), secondary = key("${id}/2") } }
}

rule "automation-job-schedule" {
  source = "Recalled from Azure's REST reference: Job Schedule - Get"
  on     = "Microsoft.Automation/automationAccounts/*/jobSchedules/*"
  set    = { "properties.jobScheduleId" = name }
}

rule "automation-connection-types" {
  source = "Recalled from Azure's docs: an account has these connection types from the start"
  on     = "Microsoft.Automation/automationAccounts/*/connectionTypes/Azure*"
  exists = true
}
