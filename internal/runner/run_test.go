package runner_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

const pet = `resource "random_pet" "a" {}`

func attribute(s record.Step, name string) string {
	return gjson.GetBytes(s.State, "resources.0.instances.0.attributes."+name).String()
}

func TestApplyEditDestroy(t *testing.T) {
	edited := `resource "random_pet" "a" { length = 3 }`
	req := request(random, goodRandom,
		step(scenario.Apply, pet+"\noutput \"n\" { value = 7 }"), step(scenario.Plan, edited), step(scenario.Destroy, edited))
	onBothEngines(t, req, func(t *testing.T, run record.Run) {
		requireClean(t, run)
		require.Len(t, run.Steps, 3)
		assert.Equal(t, record.Local, run.Evidence)
		apply, plan, destroy := run.Steps[0], run.Steps[1], run.Steps[2]

		require.Equal(t, []record.Phase{record.PhasePlan, record.PhaseApply, record.PhaseReplan}, phases(apply))
		assert.Equal(t, run.Engine.Name+" plan", apply.Commands[0].Line)
		assert.Contains(t, apply.Commands[0].Output, "# random_pet.a will be created")
		assert.True(t, firstChange(t, apply.Commands[0]).Actions.Create())
		assert.Contains(t, apply.Commands[1].Output, "Apply complete! Resources: 1 added")
		assert.Contains(t, apply.Commands[1].Output, "n = 7")
		assert.Contains(t, apply.Commands[2].Output, "No changes.")
		assert.Nil(t, apply.Commands[2].Plan)
		assert.NotEmpty(t, attribute(apply, "id"))
		assert.Contains(t, apply.Files[scenario.VersionsFile], goodRandom)

		assert.Contains(t, plan.Commands[0].Output, "# forces replacement")
		assert.Equal(t, []any{[]any{"length"}}, firstChange(t, plan.Commands[0]).ReplacePaths)
		assert.Equal(t, attribute(apply, "id"), attribute(plan, "id"))

		assert.Equal(t, []record.Phase{record.PhasePlan, record.PhaseApply}, phases(destroy))
		assert.Empty(t, attribute(destroy, "id"))
	})
}

func TestFailedApplyEndsTheRun(t *testing.T) {
	config := `resource "random_password" "a" { length = 96 }`
	onBothEngines(t, request(random, "3.5.0", step(scenario.Apply, config), step(scenario.Plan, config)), func(t *testing.T, run record.Run) {
		require.Len(t, run.Steps, 1)
		failure := lastFailure(t, run)
		assert.Equal(t, record.PhaseApply, failure.Phase)
		require.NotEmpty(t, failure.Errors())
		d := failure.Errors()[0]
		assert.Equal(t, "Hash Generation Error", d.Summary)
		assert.Equal(t, "random_password.a", d.Address)
		assert.Contains(t, d.Detail, "exceeds 72 bytes")
		assert.Contains(t, failure.Output, "Error: Hash Generation Error\n\n  with random_password.a,\n  on main.tf line 1, in resource")
		assert.Empty(t, failure.Panic)
	})
}

func TestFailedPlanHasJSONDiagnostics(t *testing.T) {
	config := "resource \"random_pet\" \"a\" {\n    colour = 1\n}\n"
	onBothEngines(t, request(random, goodRandom, step(scenario.Apply, config)), func(t *testing.T, run record.Run) {
		failure := lastFailure(t, run)
		assert.Contains(t, failure.Output, "Error: Unsupported argument")
		assert.Equal(t, []record.Diagnostic{{
			Summary: "Unsupported argument", Detail: `An argument named "colour" is not expected here.`, File: "main.tf", Line: 2, Column: 5,
		}}, failure.Diagnostics)
	})
}

func TestPlanKeepsWarnings(t *testing.T) {
	config := "resource \"random_string\" \"a\" {\n  length = 4\n  number = true\n}\n"
	onBothEngines(t, request(random, goodRandom, step(scenario.Plan, config)), func(t *testing.T, run record.Run) {
		requireClean(t, run)
		found := run.Steps[0].Commands[0].Diagnostics
		require.NotEmpty(t, found)
		assert.True(t, found[0].Warning)
		assert.Equal(t, "random_string.a", found[0].Address)
	})
}

const noCharset = `resource "random_string" "a" {
  length  = 10
  lower   = false
  upper   = false
  number  = false
  special = false
}`

func TestPanic(t *testing.T) {
	for _, version := range []string{"2.2.1", "3.5.0"} {
		t.Run(version, func(t *testing.T) {
			onBothEngines(t, request(random, version, step(scenario.Apply, noCharset)), func(t *testing.T, run record.Run) {
				failure := lastFailure(t, run)
				assert.Regexp(t, `^panic: crypto/rand: argument to Int is <= 0\n+goroutine \d+ \[running\]:\ncrypto/rand.Int\(`, failure.Panic)
				assert.NotRegexp(t, `\[ERROR\]|plugin crashed`, failure.Panic)
				assert.Contains(t, failure.Output, "panic: crypto/rand")
			})
		})
	}
}

// With an alias the engine starts the provider, and its panic is in the engine's log.
func TestPanicOfAProviderThatTheEngineStarted(t *testing.T) {
	config := noCharset + "\nprovider \"random\" { alias = \"other\" }"
	onBothEngines(t, request(random, "3.5.0", step(scenario.Apply, config)), func(t *testing.T, run record.Run) {
		assert.Regexp(
			t,
			`^panic: crypto/rand: argument to Int is <= 0\n+goroutine \d+ \[running\]:\ncrypto/rand.Int\(`,
			lastFailure(t, run).Panic,
		)
		assert.NotRegexp(t, `\[ERROR\]|plugin crashed`, lastFailure(t, run).Panic)
	})
}

func TestThePlainPathRecordsTheSame(t *testing.T) {
	t.Parallel()
	before := step(scenario.Apply, `resource "random_id" "a" { byte_length = 2 }`)
	before.ProviderVersion = "3.5.0"
	req := request(random, goodRandom, before, step(scenario.Plan, `resource "random_id" "a" { byte_length = 3 }`))
	fast := mustRun(t, req)
	plain, err := runnertest.Runner(t).Plain().Run(t.Context(), req)
	require.NoError(t, err)
	requireClean(t, plain)
	assert.Equal(t, fast.Steps[0].Commands[0].Output, plain.Steps[0].Commands[0].Output)
	assert.Equal(t, firstChange(t, fast.Steps[1].Commands[0]).ReplacePaths, firstChange(t, plain.Steps[1].Commands[0]).ReplacePaths)

	took, err := runnertest.Runner(t).TimePlainLoop(t.Context(), request(random, goodRandom, step(scenario.Apply, pet)))
	require.NoError(t, err)
	require.Positive(t, took)
}

func TestUpgradeKeepsState(t *testing.T) {
	config := "resource \"random_password\" \"a\" {\n  length = 26\n  min_upper = 3\n}"
	before := step(scenario.Apply, config)
	before.ProviderVersion = "2.2.1"
	onBothEngines(t, request(random, "3.4.1", before, step(scenario.Plan, config)), func(t *testing.T, run record.Run) {
		requireClean(t, run)
		assert.Equal(t, "2.2.1", run.Steps[0].ProviderVersion)
		assert.Equal(t, "3.4.1", run.Steps[1].ProviderVersion)
		require.Len(t, run.Others, 1)
		assert.Equal(t, "2.2.1", run.Others[0].Version)
		assert.True(t, firstChange(t, run.Steps[1].Commands[0]).Actions.Replace())
	})
}

func TestImport(t *testing.T) {
	config := "resource \"random_id\" \"a\" {\n  for_each = toset([\"k\"])\n  byte_length = 6\n}"
	again, dashed, bad := step(scenario.Import, config), step(scenario.Import, config), step(scenario.Import, config)
	again.Imports = []scenario.ImportTarget{{Address: `random_id.a["k"]`, ID: `${random_id.a["k"].b64_url}`}}
	dashed.Imports = []scenario.ImportTarget{{Address: `random_id.a["k"]`, ID: "-q2-7wAB"}}
	bad.Imports = []scenario.ImportTarget{{Address: `random_id.a["k"]`, ID: "not base64!"}}
	onBothEngines(t, request(random, goodRandom, step(scenario.Apply, config), again, dashed, bad), func(t *testing.T, run record.Run) {
		require.Len(t, run.Steps, 4, run.Steps[len(run.Steps)-1].Commands[0].Output)
		assert.Equal(t, []record.Phase{record.PhaseImport}, phases(run.Steps[1]))
		assert.Contains(t, run.Steps[1].Commands[0].Output, "Import successful!")
		assert.Equal(t, attribute(run.Steps[0], "hex"), attribute(run.Steps[1], "hex"))
		assert.Equal(t, "-q2-7wAB", attribute(run.Steps[2], "id"))
		failure := lastFailure(t, run)
		assert.Equal(t, run.Engine.Name+` import 'random_id.a["k"]' 'not base64!'`, failure.Line)
		require.NotEmpty(t, failure.Errors(), failure.Output)
		assert.Equal(t, "Import Random ID Error", failure.Errors()[0].Summary)
	})
}

func TestFilesLinksModulesAndPins(t *testing.T) {
	first := step(scenario.Apply, `
module "m" { source = "./m" }
resource "local_file" "kept" {
  filename = "out/kept.txt"
  content  = "${file("link")}-${module.m.word}"
}`)
	first.Files["in/a.txt"], first.Files["extra.tf"] = "hello", pet
	first.Files["m/main.tf"] = `output "word" { value = "world" }`
	first.Links, first.Folders = map[string]string{"link": "in/a.txt"}, []string{"empty"}
	second := step(
		scenario.Plan,
		`output "seen" { value = join(" ", [file("out/kept.txt"), fileexists("in"), fileexists("link"), fileexists("empty")]) }`,
	)
	req := request(random, goodRandom, first, second)
	req.Scenario.Pins = map[string]string{local: localPinned}
	onBothEngines(t, req, func(t *testing.T, run record.Run) {
		requireClean(t, run)
		assert.Contains(t, run.Steps[0].Commands[1].Output, "2 added")
		assert.Contains(t, run.Steps[1].Commands[0].Output, `"hello-world false false false"`)
		assert.Contains(t, run.Steps[1].Commands[0].Output, "random_pet.a will be destroyed")
	})
}

func TestNoRefresh(t *testing.T) {
	t.Parallel()
	config := "resource \"local_file\" \"a\" {\n  filename = \"a.txt\"\n  content = \"one\"\n}"
	blind, seeing := step(scenario.Plan, config), step(scenario.Plan, config)
	blind.Files["a.txt"], seeing.Files["a.txt"], blind.NoRefresh = "two", "two", true
	run := mustRun(t, request(local, localPinned, step(scenario.Apply, config), blind, seeing))
	requireClean(t, run)
	assert.Equal(t, "tofu plan -refresh=false", run.Steps[1].Commands[0].Line)
	assert.Nil(t, run.Steps[1].Commands[0].Plan)
	assert.NotNil(t, run.Steps[2].Commands[0].Plan)
}

func TestVariantsAndLocalBinary(t *testing.T) {
	t.Parallel()
	s := step(scenario.Plan, `resource "random_pet" "old" {}`)
	s.Variants = []scenario.Variant{{From: "3.6.0", Files: map[string]string{scenario.MainFile: `resource "random_pet" "new" {}`}}}
	assert.Contains(t, mustRun(t, request(random, "3.5.0", s)).Steps[0].Commands[0].Output, "random_pet.old")
	assert.Contains(t, mustRun(t, request(random, goodRandom, s)).Steps[0].Commands[0].Output, "random_pet.new")

	lease, err := runnertest.Toolchain(t).Provider(t.Context(), record.Tofu, random, "3.5.0")
	require.NoError(t, err)
	defer lease.Release()
	req := request(random, toolchain.LocalVersion, s)
	req.Binary = lease.Path
	run := mustRun(t, req)
	assert.Contains(t, run.Steps[0].Commands[0].Output, "random_pet.new")
	assert.Equal(t, record.Build{Name: random, Version: "local", Source: "file", SHA256: lease.SHA256}, run.Provider)
}

func TestAppliesFallInDifferentSeconds(t *testing.T) {
	t.Parallel()
	config := `output "at" { value = timestamp() }`
	run := mustRun(t, request(random, goodRandom, step(scenario.Apply, config), step(scenario.Apply, config)))
	requireClean(t, run)
	at := func(i int) string { return gjson.GetBytes(run.Steps[i].State, "outputs.at.value").String() }
	assert.NotEqual(t, at(0), at(1))
}

func TestStopped(t *testing.T) {
	t.Parallel()
	unknownID := step(scenario.Import, pet)
	unknownID.Imports = []scenario.ImportTarget{{Address: "random_pet.a", ID: "${random_pet.a.id}"}}
	for want, s := range map[string]scenario.Step{
		"provisioner":            step(scenario.Apply, "resource \"random_pet\" \"a\" {\n  provisioner \"local-exec\" { command = \"true\" }\n}"),
		"has no simulated cloud": {Action: scenario.Cloud, Cloud: &scenario.CloudChange{Address: "random_pet.a", Delete: true}},
		"the state has no string or number at random_pet.a.id": unknownID,
	} {
		run, err := runnertest.Runner(t).Run(t.Context(), request(random, goodRandom, s))
		require.NoError(t, err)
		assert.Contains(t, run.Stopped, want)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	r, req := runnertest.Runner(t), request(random, "0.0.99", step(scenario.Plan, pet))
	_, err := r.Run(t.Context(), req)
	require.ErrorIs(t, err, toolchain.ErrNoBuild)

	req.Version, req.Engine = goodRandom, "pulumi"
	_, err = r.Run(t.Context(), req)
	require.ErrorContains(t, err, "must be tofu or terraform")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = r.Run(ctx, request(random, goodRandom, step(scenario.Plan, pet)))
	require.ErrorIs(t, err, context.Canceled)
}

func TestBuildsIsTheHeaderOfTheRun(t *testing.T) {
	t.Parallel()
	req := request(random, goodRandom, step(scenario.Plan, pet))
	req.Attempt = 2
	header, err := runnertest.Runner(t).Builds(t.Context(), req)
	require.NoError(t, err)
	run := mustRun(t, req)
	header.Steps, header.StartedAt, header.Duration = run.Steps, run.StartedAt, run.Duration
	assert.Equal(t, run, header)
	assert.Equal(t, 2, run.Attempt)
	assert.Equal(t, req.Scenario.Hash(), run.Scenario)
}

func TestValidate(t *testing.T) {
	t.Parallel()
	broken := `resource "random_id" "a" {}`
	req := request(
		random,
		goodRandom,
		step(scenario.Apply, pet),
		step(scenario.Apply, broken),
		step(scenario.Plan, broken),
		step(scenario.Plan, "resource {"),
	)
	for _, req.Engine = range []record.Engine{record.Tofu, record.Terraform} {
		found, err := runnertest.Runner(t).Validate(t.Context(), req)
		require.NoError(t, err)
		require.Len(t, found, 4)
		assert.Empty(t, found[0])
		require.Len(t, found[1], 1)
		assert.Equal(t, "Missing required argument", found[1][0].Summary)
		assert.Equal(t, 1, found[1][0].Line)
		assert.Equal(t, found[1], found[2])
		require.NotEmpty(t, found[3])
		assert.Equal(t, "main.tf", found[3][0].File)
	}
}
