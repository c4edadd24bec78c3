package runner_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// These tests try the walls with configs, past the courtesy check. Package
// sandbox tries them with a program, against controls on the host.

func unchecked(t *testing.T, r *runner.Runner, steps ...scenario.Step) record.Run {
	t.Helper()
	run, err := r.Unchecked(nil).Run(t.Context(), request(local, localPinned, steps...))
	require.NoError(t, err)
	require.Empty(t, run.Stopped)
	return run
}

func TestConfigSeesNoHostFileOrVariable(t *testing.T) {
	secret, file := rand.Text(), filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(file, []byte(secret), 0o600))
	t.Setenv("TF_VAR_token", secret)
	s := step(scenario.Plan, fmt.Sprintf(`
variable "token" { default = "unset" }
output "seen" {
  value = join(" ", concat([var.token], [for f in ["own", %q, "/proc/self/environ", "/proc/%d/environ"] : try(file(f), "none")]))
}`, file, os.Getpid()))
	s.Files["own"] = "mine"
	assert.Contains(t, unchecked(t, runnertest.Runner(t), s).Steps[0].Commands[0].Output, `"unset mine none none none"`)
}

func TestConfigWritesNothingOutside(t *testing.T) {
	t.Parallel()
	write := func(name string) scenario.Step {
		return step(scenario.Apply, fmt.Sprintf("resource \"local_file\" \"a\" {\n  filename = %q\n  content = \"x\"\n}", name))
	}
	outside := filepath.Join(t.TempDir(), "escaped")
	run := unchecked(t, runnertest.Runner(t), write("inside"), write(outside))
	require.Len(t, run.Steps, 2)
	assert.Contains(t, lastFailure(t, run).Output, "read-only file system")
	assert.NoFileExists(t, outside)
}

func TestConfigRunsNoShell(t *testing.T) {
	t.Parallel()
	provision := func(name, arguments string) scenario.Step {
		return step(scenario.Apply, fmt.Sprintf("resource \"terraform_data\" %q {\n  provisioner \"local-exec\" {\n%s\n  }\n}", name, arguments))
	}
	outside := filepath.Join(t.TempDir(), "escaped")
	run := unchecked(t, runnertest.Runner(t), provision("shell", fmt.Sprintf("command = %q", "touch "+outside)))
	assert.Contains(t, lastFailure(t, run).Output, "local-exec provisioner error")
	assert.Contains(t, lastFailure(t, run).Output, "no such file or directory")
	assert.NoFileExists(t, outside)
}

// readState has the engine itself make an HTTP request.
func readState(url string) string {
	return fmt.Sprintf("data \"terraform_remote_state\" \"a\" {\n  backend = \"http\"\n  config = { address = %q, retry_max = 0 }\n}\n", url)
}

func TestConfigReachesOnlyItsCloud(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer host.Close()
	run := unchecked(t, runnertest.Runner(t).WithCloud(local, &stateServer{}),
		step(scenario.Plan, readState(cloudURL)), step(scenario.Plan, readState(host.URL)))
	require.Len(t, run.Steps, 2)
	assert.NotEmpty(t, run.Steps[0].Traffic)
	assert.Regexp(t, `connection\s+refused`, lastFailure(t, run).Output)
	assert.Zero(t, calls.Load())
}

func TestConfigMeetsTheCaps(t *testing.T) {
	t.Parallel()
	// Six megabytes, in a file and in the plan.
	config := `
resource "local_file" "a" {
  filename = "a"
  content  = format("%06000000d", 0)
}`
	req := request(local, localPinned, step(scenario.Apply, config))
	for want, lower := range map[sandbox.Cap]func(*sandbox.Limits){
		sandbox.CapWall:   func(l *sandbox.Limits) { l.Wall = time.Millisecond },
		sandbox.CapCPU:    func(l *sandbox.Limits) { l.CPU = time.Millisecond },
		sandbox.CapMemory: func(l *sandbox.Limits) { l.Memory = 8 << 20 },
		sandbox.CapDisk:   func(l *sandbox.Limits) { l.Disk = 1 << 20 },
		sandbox.CapOutput: func(l *sandbox.Limits) { l.Output = 1 << 20 },
	} {
		run, err := runnertest.Runner(t).Unchecked(lower).Run(t.Context(), req)
		require.NoError(t, err)
		assert.Contains(t, run.Stopped, "cap on "+string(want)+" (")
	}
	requireClean(t, mustRun(t, req))
}

func TestConfigCannotPassOffItsOwnState(t *testing.T) {
	t.Parallel()
	s := step(scenario.Apply, "resource \"local_file\" \"a\" {\n  filename = \"terraform.tfstate\"\n  content = \"not JSON\"\n}")
	run, err := runnertest.Runner(t).Run(t.Context(), request(local, localPinned, s))
	require.NoError(t, err)
	assert.Equal(t, "the state file is no longer JSON", run.Stopped)
}
