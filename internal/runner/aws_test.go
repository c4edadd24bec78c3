package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// The provider is big, so one run shows all: the reporter's account settings,
// a value that moto loses, and a call that it lacks.
func TestAWS(t *testing.T) {
	t.Parallel()
	const account = `
variable "profile" { default = "prod-admin" }
provider "aws" {
  region  = "eu-west-1"
  profile = var.profile
  assume_role { role_arn = "arn:aws:iam::111122223333:role/deploy" }
}
`
	unknownCall := step(scenario.Import, account+`resource "aws_route53_traffic_policy" "a" {}`)
	unknownCall.Imports = []scenario.ImportTarget{{Address: "aws_route53_traffic_policy.a", ID: "a/1"}}
	run := mustRun(t, request("hashicorp/aws", "5.56.0",
		step(scenario.Apply, account+`
resource "aws_cloudwatch_log_group" "a" {
  name              = "a"
  retention_in_days = 7
  log_group_class   = "INFREQUENT_ACCESS"
}`),
		unknownCall))
	require.Len(t, run.Steps, 2, run.Steps[0].Commands)
	assert.Equal(t, record.Simulated, run.Evidence)
	assert.Equal(t, "arn:aws:logs:eu-west-1:111122223333:log-group:a", attribute(run.Steps[0], "arn"))
	assert.EqualValues(t, 7, gjson.GetBytes(run.Steps[0].State, "resources.0.instances.0.attributes.retention_in_days").Int())

	gaps := run.Gaps()
	require.Greater(t, len(gaps), 1, lastFailure(t, run).Output)
	assert.Equal(t, "moto accepted logGroupClass in CreateLogGroup and did not give it back", gaps[0].Gap)
	assert.Equal(t, "https://logs.eu-west-1.amazonaws.com/#CreateLogGroup", gaps[0].URL)
	assert.Regexp(t, `^moto does not implement.* route53 GET /2013-04-01/trafficpolic`, gaps[1].Gap)
	assert.Contains(t, lastFailure(t, run).Output, "NotSimulated")

	assert.True(t, runner.Fresh(run))
	run.Steps[0].Traffic[0].Rules = []record.Rule{{Name: "moto 4.0.0"}}
	assert.False(t, runner.Fresh(run))
}
