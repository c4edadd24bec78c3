package bundle_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const pet = "resource \"random_pet\" \"a\" {\n  length = 2\n}\n"

func savedFolder(t *testing.T) (string, conclude.Case) {
	t.Helper()
	res := reproduce.Given(scenario.Scenario{
		Format: scenario.Format, Provider: "hashicorp/random", Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{"main.tf": pet, "app/a.txt": "a"},
			Links: map[string]string{"b": "app"}}},
	})
	dir := filepath.Join(t.TempDir(), "out")
	require.NoError(t, bundle.Save(dir, res))
	return dir, res
}

func edit(t *testing.T, dir, name, old, now string) {
	t.Helper()
	data, _ := os.ReadFile(filepath.Join(dir, name))
	require.Contains(t, string(data), old)
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(string(data), old, now)), 0o600))
}

func TestASavedScenarioLoadsWhole(t *testing.T) {
	dir, res := savedFolder(t)
	edit(t, dir, "step-1/main.tf", "\n", "\r\n") // as git on Windows checks it out
	edit(t, dir, "step-1/terraform.tfstate", "", "{}")
	edit(t, dir, "scenario.json", "{\n  \"format\"", "\ufeff{\r\n  \"format\"")
	sc, err := load(dir)
	require.NoError(t, err)
	assert.Equal(t, res.Candidate.Scenario.Hash(), sc.Hash())
}

func TestEditsAreTakenUpAndNeverOverwritten(t *testing.T) {
	dir, res := savedFolder(t)
	require.NoError(t, bundle.Save(dir, res), "an untouched result can be replaced")

	edit(t, dir, "step-1/main.tf", "2", "3")
	sc, err := load(dir)
	require.NoError(t, err)
	assert.Contains(t, sc.Steps[0].Files["main.tf"], "length = 3")
	require.ErrorContains(t, bundle.Save(dir, res), "step-1/main.tf")

	edit(t, dir, "scenario.json", "length = 2", "length = 4")
	_, err = load(dir)
	assert.ErrorContains(t, err, "both scenario.json and the files in step-1 were edited")
}

func TestAFolderOfConfigurationFiles(t *testing.T) {
	dir := t.TempDir()
	edit(t, dir, "main.tf", "", "\ufeff"+strings.ReplaceAll(pet, "\n", "\r\n")+"resource \"acme_thing\" \"a\" {}\n")
	edit(t, dir, "versions.tf", "", "terraform {\n  required_providers {\n    acme = { source = \"Corp/acme\" }\n  }\n}\n")
	sc, err := load(dir)
	require.NoError(t, err)
	assert.Equal(t, "corp/acme", sc.Provider)
	assert.Equal(t, map[string]string{"main.tf": pet + "\nresource \"acme_thing\" \"a\" {}\n"}, sc.Steps[0].Files)
	assert.ErrorContains(t, bundle.CheckFolder(dir), "not empty")
}

func TestAFolderPinsTheCompanionOfItsProvider(t *testing.T) {
	dir := t.TempDir()
	edit(t, dir, "main.tf", "", "data \"azuread_client_config\" \"a\" {}\ndata \"azurerm_client_config\" \"a\" {}\n")
	sc, err := load(dir)
	require.NoError(t, err)
	assert.Equal(t, "hashicorp/azurerm", sc.Provider)
	assert.Equal(t, map[string]string{"hashicorp/azuread": "3.8.0"}, sc.Pins)
}

func FuzzLoad(f *testing.F) {
	f.Add(pet)
	f.Add("terraform {\n  required_providers {\n    x = \"1\"\n  }\n}\ndata \"x_y\" \"z\" {}")
	f.Fuzz(func(t *testing.T, config string) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600))
		if _, err := load(dir); err != nil {
			require.ErrorIs(t, err, lab.ErrBadInput)
		}
	})
}

func load(dir string) (scenario.Scenario, error) {
	c, _, err := bundle.Load(dir, "")
	if err != nil {
		return scenario.Scenario{}, err
	}
	return c.Candidate.Scenario, nil
}

func TestADamagedResultIsRefused(t *testing.T) {
	dir, _ := savedFolder(t)
	edit(t, dir, "result.json", `"outcome"`, `outcome`)
	_, err := load(dir)
	assert.ErrorContains(t, err, "result.json is damaged")
}
