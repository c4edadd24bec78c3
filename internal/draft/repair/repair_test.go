package repair_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

var update = flag.Bool("update", false, "rewrite the wanted results in testdata")

func schemas(t testing.TB, provider, release string) hcledit.Schemas {
	t.Helper()
	schema, err := runnertest.Runner(t).Schema(t.Context(), "", "hashicorp/"+provider, release)
	require.NoError(t, err)
	return hcledit.Schemas{provider: schema}
}

// fragment is one file of testdata. Its head has "key: value" lines, each
// step-N.tf is a step, and "want" is the repaired or ported result.
type fragment struct {
	*txtar.Archive
	head map[string]string
	in   repair.Input
}

func readFragment(t testing.TB, path string) fragment {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	f := fragment{Archive: archive, head: map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		f.head[key] = value
	}
	address := "hashicorp/" + f.head["provider"]
	cloud := provider.Of(address).Evidence == record.Simulated
	f.in = repair.Input{Named: strings.Fields(f.head["named"]), Cloud: cloud, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: address,
		Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Address: f.head["address"], Attributes: strings.Fields(f.head["attributes"])},
	}}
	for _, file := range archive.Files {
		switch {
		case strings.HasPrefix(file.Name, "step-"):
			f.in.Scenario.Steps = append(f.in.Scenario.Steps, scenario.Step{Action: scenario.Apply,
				Files: map[string]string{scenario.MainFile: string(file.Data)}})
		case file.Name == "example.tf":
			f.in.Example = func(string) string { return string(file.Data) }
		}
	}
	return f
}

func (f fragment) check(t *testing.T, path string, sc scenario.Scenario, notes []string) {
	t.Helper()
	var got strings.Builder
	for i, step := range sc.Steps {
		fmt.Fprintf(&got, "# step %d: %s\n%s", i+1, strings.Join(slices.Sorted(maps.Keys(step.Files)), " "), step.Files[scenario.MainFile])
	}
	for _, note := range notes {
		fmt.Fprintf(&got, "# %s\n", note)
	}
	want := &f.Files[len(f.Files)-1]
	if *update {
		want.Data = []byte(got.String())
		require.NoError(t, os.WriteFile(path, txtar.Format(f.Archive), 0o600))
	}
	assert.Equal(t, string(want.Data), got.String())
}

// validate returns what the real engine and provider find wrong with a scenario.
func validate(t *testing.T, sc scenario.Scenario, release string) []repair.Fault {
	t.Helper()
	bySteps, err := runnertest.Runner(t).Validate(t.Context(), runner.Request{Scenario: sc, Version: release})
	require.NoError(t, err)
	var faults []repair.Fault
	for i, diagnostics := range bySteps {
		for _, d := range (record.Command{Diagnostics: diagnostics}).Errors() {
			faults = append(faults, repair.Locate(d, sc.Steps[i].Files, nil))
		}
	}
	return faults
}

func eachFragment(t *testing.T, pattern string, test func(t *testing.T, path string, f fragment)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			test(t, path, readFragment(t, path))
		})
	}
}

func TestRepairedFragmentsAreValid(t *testing.T) {
	eachFragment(t, "repair-*.txtar", func(t *testing.T, path string, f fragment) {
		f.in.Schemas = schemas(t, f.head["provider"], f.head["version"])
		work, err := repair.New(f.in)
		require.NoError(t, err)
		faults := validate(t, work.Scenario(), f.head["version"])
		for len(faults) > 0 && work.Mend(faults) {
			faults = validate(t, work.Scenario(), f.head["version"])
		}
		assert.Empty(t, faults)
		notes := []string{fmt.Sprintf("lossy %t, weakened "+
			"%t", slices.ContainsFunc(work.Caveats(), func(c scenario.Caveat) bool { return c.Kind != scenario.Altered }),
			slices.ContainsFunc(work.Caveats(), func(c scenario.Caveat) bool { return c.Kind == scenario.Weakened }))}
		for _, a := range work.Assumptions() {
			notes = append(notes, a.Text)
		}
		f.check(t, path, work.Scenario(), notes)
	})
}

func TestPort(t *testing.T) {
	eachFragment(t, "port-*.txtar", func(t *testing.T, path string, f fragment) {
		f.in.Schemas = schemas(t, f.head["provider"], f.head["version"])
		variants, err := repair.Port(repair.Target{Input: f.in, From: schemas(t, f.head["provider"], f.head["from"]), Subject: true, Spare: true})
		require.NoError(t, err)
		sc := f.in.Scenario.Clone()
		for i, variant := range variants {
			sc.Steps[i].Files = variant.Files
		}
		f.check(t, path, sc, []string{repair.DescribeRenames(f.head["version"], variants[0].Renames),
			fmt.Sprint(len(validate(t, sc, f.head["version"])), " faults")})
	})
}

func TestEveryRecipeIsValid(t *testing.T) {
	for name, release := range map[string]string{"azurerm": "4.74.0", "tls": "4.0.5"} {
		file, err := hcledit.ParseFiles(provider.Recipes())
		require.NoError(t, err)
		file.Remove(func(top *hcledit.Node) bool {
			return hcledit.ProviderName(top.Type()) != name || top.Labels[1] != "example"
		})
		require.NotEmpty(t, file.Body)
		work, err := repair.New(repair.Input{Schemas: schemas(t, name, release), Scenario: scenario.Scenario{
			Format: scenario.Format, Provider: "hashicorp/" + name, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
			Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: file.String()}}},
		}})
		require.NoError(t, err)
		assert.Empty(t, validate(t, work.Scenario(), release))
	}
}

// Whatever a stranger wrote, repair ends and gives HCL.
func FuzzNew(f *testing.F) {
	paths, _ := filepath.Glob("testdata/repair-*.txtar")
	for _, path := range paths {
		f.Add(readFragment(f, path).in.Scenario.Steps[0].Files[scenario.MainFile])
	}
	known := schemas(f, "azurerm", "4.74.0")
	f.Fuzz(func(t *testing.T, config string) {
		work, err := repair.New(repair.Input{Schemas: known, Cloud: true, Scenario: scenario.Scenario{
			Format: scenario.Format, Provider: "hashicorp/azurerm", Symptom: scenario.Symptom{Kind: scenario.Error},
			Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: config}}},
		}})
		if err == nil {
			work.Mend([]repair.Fault{repair.Locate(record.Diagnostic{Summary: config, File: scenario.MainFile, Line: 2},
				work.Scenario().Steps[0].Files, nil)})
			_, err = hcledit.ParseSteps(work.Scenario())
			require.NoError(t, err)
		}
	})
}

func TestWhatARealCloudNeedsIsEssential(t *testing.T) {
	file, err := hcledit.Parse(`resource "azurerm_public_ip" "a" {
  sku  = "Standard"
  tags = {}
  pool { name = "web" }
  rule {
    pool_name = "web"
    host_name = "web"
  }
}`)
	require.NoError(t, err)
	var essential []string
	for _, p := range file.Places() {
		assert.False(t, repair.Essential(p, false))
		if repair.Essential(p, true) {
			essential = append(essential, p.Path)
		}
	}
	assert.Equal(t, []string{"sku", "rule.pool_name"}, essential)
}

func TestOneDemandBringsTheWholeRecipe(t *testing.T) {
	const address = "azurerm_mysql_flexible_server.a"
	work, err := repair.New(repair.Input{Schemas: schemas(t, "azurerm", "4.74.0"), Cloud: true, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: "hashicorp/azurerm",
		Symptom: scenario.Symptom{Kind: scenario.Error, Address: address, Signature: "invalid value for sku_name"},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{
			scenario.MainFile: "resource \"azurerm_mysql_flexible_server\" \"a\" {\n  name = \"a\"\n  location = \"westeurope\"\n}\n",
		}}},
	}})
	require.NoError(t, err)
	require.NotContains(t, work.Scenario().Steps[0].Files[scenario.MainFile], "administrator_password")
	require.False(t, slices.ContainsFunc(work.Caveats(), func(c scenario.Caveat) bool { return c.Kind == scenario.Guessed }))
	require.True(t, work.Mend([]repair.Fault{{Block: address,
		Diagnostic: record.Diagnostic{Summary: "`administrator_login` is required when `create_mode` is `Default`"}}}))
	assert.Contains(t, work.Scenario().Steps[0].Files[scenario.MainFile], "administrator_password")
	assert.True(t, slices.ContainsFunc(work.Caveats(), func(c scenario.Caveat) bool { return c.Kind == scenario.Guessed }),
		"the recipe also gave the argument that the error is about")
}
