package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDrawRepeatsAndLeavesOut(t *testing.T) {
	folder := t.TempDir()
	page := func(name, config string) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".html.markdown"), []byte("# Page\n```hcl\n"+config+"\n```\n"), 0o600))
	}
	for i := range 20 {
		page(fmt.Sprint("thing_", i), `resource "azurerm_thing" "a" {}`)
	}
	page("with_file", `resource "azurerm_thing" "a" { key = filebase64("key.pfx") }`)

	first, err := draw(folder, 1, []string{"thing_0"})
	require.NoError(t, err)
	require.Len(t, first, 19)
	require.Contains(t, first[0].steps[0], `resource "azurerm_thing"`)

	again, _ := draw(folder, 1, []string{"thing_0"})
	other, _ := draw(folder, 2, []string{"thing_0"})
	require.Equal(t, first, again)
	require.NotEqual(t, first, other)

	_, err = draw(t.TempDir(), 1, nil)
	require.ErrorContains(t, err, "website/docs/r")
}

func TestOnlyAFileThatTheExampleNamesExcusesIt(t *testing.T) {
	e := example{steps: []string{`resource "azurerm_thing" "a" { source = "data.csv" }`}}
	require.True(t, e.opensOwnFile("Step 1 failed: opening: open data.csv: no such file or directory."))
	require.False(t, e.opensOwnFile("Step 1 failed: open /etc/resolv.conf: no such file or directory."))
	require.False(t, e.opensOwnFile("Step 1 failed: data.csv was not found."))
}

func TestAnAcceptanceTestIsDrawnWithItsUpdates(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "things"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "things", "thing_resource_test.go"), []byte(`package things
func TestAccThing_update(t *testing.T) {
	r := Thing{}
	data.ResourceTest(t, r, []acceptance.TestStep{{Config: r.sized(data, 1)}, data.ImportStep(), {Config: r.sized(data, 2)}})
}
func TestAccThing_tooLarge(t *testing.T) {
	r := Thing{}
	data.ResourceTest(t, r, []acceptance.TestStep{{Config: r.sized(data, 9), ExpectError: tooLarge}})
}
func (Thing) sized(data acceptance.TestData, size int) string { return fmt.Sprintf("size = %d", size) }
`), 0o600))
	drawn, err := draw(folder, 1, nil)
	require.NoError(t, err)
	require.Equal(t, []example{{name: "thing_resource_test#TestAccThing_update", steps: []string{"size = 1", "size = 2"}}}, drawn)

	_, err = draw(folder, 1, []string{"thing_resource_test"})
	require.Error(t, err, "a file's name leaves out all of its tests")
}
