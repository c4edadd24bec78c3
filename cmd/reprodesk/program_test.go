package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience covers a cold cache on a loaded machine.
const patience = 10 * time.Minute

// program is reprodesk in a process of its own, so that a test can kill it.
type program struct {
	t     *testing.T
	cmd   *exec.Cmd
	ended chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

func programCommand(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.Command(self, args...)
	cmd.Args[0] = "reprodesk"
	cmd.Env = append(append(os.Environ(), "REPRODESK_SOURCES=conda", "DATABASE_URL="), env...)
	return cmd
}

func startProgram(t *testing.T, env []string, args ...string) *program {
	t.Helper()
	return startCommand(t, programCommand(t, env, args...))
}

func startCommand(t *testing.T, cmd *exec.Cmd) *program {
	t.Helper()
	p := &program{t: t, cmd: cmd, ended: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = p, p
	require.NoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // the tests read the status
		close(p.ended)
	}()
	t.Cleanup(func() {
		if p.stop(os.Interrupt); t.Failed() {
			t.Logf("%v printed:\n%s", cmd.Args, p.printed())
		}
	})
	return p
}

// runProgram returns what a command printed, and its exit status.
func runProgram(t *testing.T, args ...string) (string, int) {
	t.Helper()
	return runWith(t, nil, args...)
}

// runWith is runProgram with further variables.
func runWith(t *testing.T, env []string, args ...string) (string, int) {
	t.Helper()
	p := startProgram(t, env, args...)
	<-p.ended
	return p.printed(), p.cmd.ProcessState.ExitCode()
}

func (p *program) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

func (p *program) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// stop returns the exit status.
func (p *program) stop(signal os.Signal) int {
	_ = p.cmd.Process.Signal(signal) // it may have ended
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

// until waits for a condition while the program lives.
func (p *program) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.After(patience); !holds(); {
		select {
		case <-p.ended:
			require.FailNow(p.t, "the program ended before: "+what)
		case <-deadline:
			require.FailNow(p.t, "gave up waiting for: "+what)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

var addressLine = regexp.MustCompile(`is at (http://\S+)\n`)

func (p *program) address() string {
	p.t.Helper()
	p.until("its address", func() bool { return addressLine.MatchString(p.printed()) })
	return addressLine.FindStringSubmatch(p.printed())[1]
}

// shows waits until a page matches a pattern, and returns it.
func (p *program) shows(path, pattern string) (page string) {
	p.t.Helper()
	url, wanted := p.address()+path, regexp.MustCompile(pattern)
	p.until(pattern+" on "+path, func() bool {
		response, err := http.Get(url)
		require.NoError(p.t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		page = string(body)
		return wanted.MatchString(page)
	})
	return page
}
