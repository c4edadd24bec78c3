package export_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// machine is a maintainer's computer inside the sandbox: a shell, an engine, and
// a mirror in place of the registry.
type machine struct {
	*sandbox.Box
	t *testing.T
}

const mirrorConfig = "  filesystem_mirror {\n    path = \"/mirror\"\n  }\n"

// openMachine has the scenario's provider at the version given and at its pin.
// That version's binary is also in /build.
func openMachine(t *testing.T, engine record.Engine, sc scenario.Scenario, version string, programs map[string]string) machine {
	tc, name := runnertest.Toolchain(t), "terraform-provider-"+scenario.ProviderName(sc.Provider)
	host := map[record.Engine]string{record.Tofu: "registry.opentofu.org", record.Terraform: "registry.terraform.io"}[engine]
	for _, v := range []string{sc.UpgradeFrom(), version} {
		if v != "" {
			lease, err := tc.Provider(t.Context(), engine, sc.Provider, v)
			require.NoError(t, err)
			t.Cleanup(lease.Release)
			programs[fmt.Sprintf("/mirror/%s/%s/%s/linux_%s/%s_v%[3]s", host, sc.Provider, v, runtime.GOARCH, name)] = lease.Path
			programs["/build/"+name] = lease.Path
		}
	}
	lease, err := tc.Engine(t.Context(), engine)
	require.NoError(t, err)
	t.Cleanup(lease.Release)
	programs["/bin/"+string(engine)] = lease.Path
	for _, tool := range []string{
		"sh", "base64", "cat", "cp", "date", "dirname", "find", "grep", "gzip", "mkdir", "rm", "sed", "sleep", "tar", "tee", "touch", "tr",
	} {
		programs["/bin/"+tool], err = exec.LookPath(tool)
		require.NoError(t, err)
	}
	// Go gives a child /dev/null for its input, and the sandbox has no /dev.
	dev := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dev, "null"), nil, 0o644))

	launcher, err := sandbox.New(t.Context(), func(ctx context.Context) (string, error) { return tc.Program(ctx, "bubblewrap", "bwrap") })
	require.NoError(t, err)
	box, err := launcher.Open(t.Context(), sandbox.Spec{Programs: programs, Folders: map[string]string{"/dev": dev}, Limits: sandbox.Limits{
		CPU: 3 * time.Minute, Wall: 9 * time.Minute, Memory: 2 << 30, Tasks: 1000, Disk: 512 << 20, Files: 5000, Output: 8 << 20,
	}})
	require.NoError(t, err)
	t.Cleanup(box.Close)
	require.NoError(t, box.Write(
		sandbox.Entry{Path: sandbox.Scratch + "/tmp", Folder: true},
		sandbox.Entry{Path: sandbox.Scratch + "/cwd", Folder: true},
		sandbox.Entry{Path: sandbox.Scratch + "/cli.tfrc", Content: []byte("provider_installation {\n" + mirrorConfig + "}\n")},
		sandbox.Entry{
			Path:    sandbox.Scratch + "/build.tfrc",
			Content: fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n    %q = \"/build\"\n  }\n%s}\n", sc.Provider, mirrorConfig),
		},
	))
	return machine{box, t}
}

// shell runs a command line, and returns its status and all that it printed.
func (m machine) shell(line string) (int, string) {
	out, err := m.Run(sandbox.Command{Path: "/bin/sh", Args: []string{"-c", line}, Dir: sandbox.Scratch + "/cwd", Env: []string{
		"PATH=/bin", "HOME=" + sandbox.Scratch, "TMPDIR=" + sandbox.Scratch + "/tmp",
		"CHECKPOINT_DISABLE=1", "TF_DISABLE_PLUGIN_TLS=1", "GOGC=400",
		"TF_CLI_CONFIG_FILE=" + sandbox.Scratch + "/cli.tfrc", "BUILD_CONFIG=" + sandbox.Scratch + "/build.tfrc",
	}})
	require.NoError(m.t, err)
	return out.Code, string(out.Stdout) + string(out.Stderr)
}
