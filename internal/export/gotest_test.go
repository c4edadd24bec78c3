package export_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func asJSON(t *testing.T, v any) string {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

const batch = `provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "a" {
  name     = "rg-one"
  location = "northeurope"
}

resource "azurerm_batch_account" "a" {
  resource_group_name = azurerm_resource_group.a.name
  tags                = { load = "100%" }
  public              = `

var azureEdit = on("azurerm", scenario.Symptom{Kind: scenario.ForcedReplacement, Address: "azurerm_batch_account.a"},
	step(scenario.Apply, batch+"true\n}\n"), step(scenario.Plan, batch+"false\n}\n"))

// compiledOnly are scenarios whose tests have no build here to run on.
func compiledOnly() []scenario.Scenario {
	upgrade, data := azureEdit.Clone(), azureEdit.Clone()
	upgrade.Steps[0].ProviderVersion = "3.0.0"
	data.Symptom = scenario.Symptom{Kind: scenario.IgnoredChange, Address: "data.azurerm_client_config"}
	odd := on("time", scenario.Symptom{Kind: scenario.InconsistentResult},
		pinned("1.0.0", step(scenario.Apply, "locals {\n  a = \"`\"\n}\n")), step(scenario.Destroy, ""))
	odd.Provider, odd.Pins, odd.Steps[1].NoRefresh = "acme/my-cloud", map[string]string{"hashicorp/time": "0.9.1"}, true
	return []scenario.Scenario{azureEdit, upgrade, data, odd}
}

func TestAnExportedTestFailsOnTheBadBuildAndPassesOnTheGood(t *testing.T) {
	t.Parallel()
	suite := t.TempDir()
	require.NoError(t, os.CopyFS(suite, os.DirFS("testdata/suite")))
	issue := 0
	add := func(sc scenario.Scenario, fixed *record.Run) string {
		issue++
		test, err := export.Test(sc, export.Options{
			Issue: issue, Package: "provider", Fixed: fixed, Title: "a\nfunc init() { panic(1) } */ \ufeff",
		})
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(suite, test.Name), test.Source, 0o600))
		return test.Func
	}
	funcs := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(bugs)) {
		var fixed *record.Run
		if b := bugs[name]; b.scenario.Symptom.Kind == scenario.Crash {
			// The fix was to refuse the configuration, which only a run can tell.
			run, err := runnertest.Runner(t).Run(t.Context(), runner.Request{Scenario: b.scenario, Version: b.good})
			require.NoError(t, err)
			fixed = &run
		}
		funcs[name] = add(bugs[name].scenario, fixed)
	}
	for _, sc := range compiledOnly() {
		add(sc, nil)
	}
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", "suite.test")
	build.Dir, build.Env = suite, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	for name, b := range bugs {
		for version, want := range map[string]string{b.bad: b.failure, b.good: "--- PASS: " + funcs[name]} {
			t.Run(name+"/"+version, func(t *testing.T) {
				t.Parallel()
				m := openMachine(t, record.Terraform, b.scenario, version, map[string]string{"/suite.test": filepath.Join(suite, "suite.test")})
				status, out := m.shell("TF_ACC=1 TF_ACC_TERRAFORM_PATH=/bin/terraform /suite.test -test.v -test.run '^" + funcs[name] + "$'")
				require.Contains(t, out, want)
				require.Equal(t, version == b.good, status == 0, out)
			})
		}
	}
}

func TestOnlyATestOfValuesWaitsBetweenApplies(t *testing.T) {
	for name, waits := range map[string]int{"value": 1, "upgrade": 0} {
		test, err := export.Test(bugs[name].scenario, export.Options{})
		require.NoError(t, err)
		require.Equal(t, waits, strings.Count(string(test.Source), "time.Sleep(time.Second)"), name)
	}
}

func TestATestForAWSCompilesAgainstItsHelpers(t *testing.T) {
	t.Parallel()
	suite, queue := t.TempDir(), step(scenario.Apply, `resource "aws_sqs_queue" "a" {}`)
	require.NoError(t, os.CopyFS(suite, os.DirFS("testdata/suite")))
	require.NoError(t, os.Mkdir(filepath.Join(suite, "regression"), 0o700))
	for issue, steps := range [][]scenario.Step{{queue}, {pinned("5.0.0", queue), queue}} {
		sc := on("aws", scenario.Symptom{Kind: scenario.PerpetualDiff, Address: "aws_sqs_queue.a"}, steps...)
		test, err := export.Test(sc, export.Options{Issue: issue})
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(suite, "regression", test.Name), test.Source, 0o600))
	}
	for _, args := range []string{"mod edit -module github.com/hashicorp/terraform-provider-aws", "list -test -export ./regression"} {
		cmd := exec.CommandContext(t.Context(), "go", strings.Fields(args)...)
		cmd.Dir, cmd.Env = suite, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
}

func TestEveryStepIsKept(t *testing.T) {
	test, err := export.Test(bugs["steps"].scenario, export.Options{})
	require.NoError(t, err)
	require.Equal(t, len(bugs["steps"].scenario.Steps), strings.Count(string(test.Source), "\tConfig:"))
}

func TestAzurermsOwnStyle(t *testing.T) {
	test, err := export.Test(azureEdit, export.Options{Issue: 12, Package: "batch_test"})
	require.NoError(t, err)
	require.Equal(t, "batch_account_issue12_test.go", test.Name)
	for _, want := range []string{
		"package batch_test", "func TestAccBatchAccount_issue12(", `data := acceptance.BuildTestData(t, "azurerm_batch_account", "a")`,
		"data.ResourceTestSkipCheckDestroyed(t, []acceptance.TestStep{", `"acctestRG-%[1]d"`, `"100%%"`,
		`plancheck.ExpectResourceAction("azurerm_batch_account.a", plancheck.ResourceActionUpdate)`,
	} {
		require.Contains(t, string(test.Source), want)
	}
}

func TestWhatCannotBeExportedSaysWhy(t *testing.T) {
	apply, diff := step(scenario.Apply, suffix), scenario.Symptom{Kind: scenario.PerpetualDiff}
	value := func(assertion string) scenario.Symptom {
		return scenario.Symptom{Kind: scenario.WrongValue, Assertion: assertion}
	}
	cloud := step(scenario.Cloud, suffix)
	cloud.Cloud = &scenario.CloudChange{Address: "random_id.a", Delete: true}
	provisioner := on("null", diff,
		step(scenario.Apply, "resource \"null_resource\" \"a\" {\n  provisioner \"local-exec\" {\n    command = \"id\"\n  }\n}\n"))
	for want, sc := range map[string]scenario.Scenario{
		"provisioner":            provisioner,
		"does not parse":         on("null", diff, step(scenario.Apply, "resource {")),
		"behind the engine":      on("random", diff, apply, cloud, apply),
		"recorded requests":      on("random", value("length(requests) > 0"), apply),
		"no assertion":           on("random", value(""), apply),
		"which is no apply":      on("random", value("previous.random_id.a.id != 1"), apply),
		"already holds":          on("random", diff, apply, importing(suffix, "random_id.a", "x"), apply),
		"does not name one":      on("random", scenario.Symptom{Kind: scenario.ForcedReplacement}, apply, apply),
		"it has a module, which": on("random", diff, step(scenario.Apply, "module \"m\" {\n  source = \"./m\"\n}\n")),
	} {
		_, err := export.Test(sc, export.Options{})
		require.ErrorIs(t, err, export.ErrUnsupported)
		require.ErrorContains(t, err, want)
	}
	_, err := export.Zip(provisioner, export.Options{})
	require.ErrorIs(t, err, export.ErrUnsupported)
	_, err = export.Test(on("random", diff, apply), export.Options{Package: "my-tests"})
	require.ErrorContains(t, err, "not the name of a Go package")
}

func TestATestIsWrittenForItsProvidersSuite(t *testing.T) {
	sc := on("vault", scenario.Symptom{Kind: scenario.PerpetualDiff, Address: "vault_policy.a"},
		step(scenario.Apply, `resource "vault_policy" "a" {}`))
	test, err := export.Test(sc, export.Options{})
	require.NoError(t, err)
	for _, want := range []string{"package vault\n", `"context"`, "ProtoV5ProviderFactories: testAccProtoV5ProviderFactories("} {
		require.Contains(t, string(test.Source), want)
	}
	test, err = export.Test(sc, export.Options{Factories: "mine"})
	require.NoError(t, err)
	require.NotContains(t, string(test.Source), `"context"`, "an unused import does not compile")
}
