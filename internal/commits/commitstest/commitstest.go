// Package commitstest gives tests the repository of a real provider that compiles in a second.
package commitstest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Provider has one resource type, widget_thing, which has only a name.
const Provider = "acme/widget"

// Config shows the provider's one bug: where it is forgetful, this is a perpetual diff.
const Config = "resource \"widget_thing\" \"a\" {\n  name = \"first\"\n}\n"

// Report tells of that bug in release 1.0.0.
const Report = "### Provider\n\nacme/widget\n\n### Provider Version\n\n1.0.0\n\n### Configuration\n\n```hcl\n" +
	"terraform {\n  required_providers {\n    widget = { source = \"acme/widget\", version = \"1.0.0\" }\n  }\n}\n\n" + Config + "```\n\n" +
	"### Actual Behavior\n\nThere is a perpetual diff: after each apply, the next plan wants to change `name` again.\n"

// Files returns the provider's source, with or without the bug.
func Files(tb testing.TB, forgetful bool) map[string]string {
	_, here, _, _ := runtime.Caller(0)
	program, err := os.ReadFile(filepath.Join(here, "../../../runner/testdata/widget/main.go"))
	require.NoError(tb, err)
	return map[string]string{
		"go.mod": "module example.com/widget\n\ngo 1.24\n", "main.go": string(program), "resource_thing.go": Resource(fmt.Sprint(forgetful)),
	}
}

// Resource returns a resource_thing.go that has the bug if a Go constant expression is true.
func Resource(forgetful string) string {
	return "package main\n\nconst forgetful = " + forgetful + "\n"
}

// Builds returns the settings of a toolchain that compiles the provider from a repository. The shared cache has
// the engine, and the standard library once it has been compiled. That cache's cap is not a test's to apply.
func Builds(tb testing.TB, dir string) toolchain.Config {
	return toolchain.Config{
		Sources: []string{toolchain.Conda, toolchain.Source}, Checkouts: map[string]string{Provider: dir}, Commits: true,
		CacheDir: runnertest.Toolchain(tb).CacheDir(), CompileCacheSize: 1 << 60, SourceURL: tb.TempDir(),
	}
}
