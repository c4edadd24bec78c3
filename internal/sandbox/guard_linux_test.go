package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patience = 2 * time.Minute

func TestGuardHostFile(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(secret, []byte("the host's"), 0o600))
	require.Equal(t, "the host's", onHost(t, "read", secret))

	box := open(t, probeSpec(roomy))
	require.NoError(t, box.Write(Entry{Path: Scratch + "/link", Link: secret}, Entry{Path: Scratch + "/own", Content: []byte("its own")}))
	for _, name := range []string{secret, "../.." + secret, "link", "/proc/1/root" + secret} {
		said, ok := inside(t, box, "read", name)
		assert.False(t, ok, name)
		assert.Contains(t, said, "no such file")
	}
	said, _ := inside(t, box, "read", "own")
	assert.Equal(t, "its own", said)
}

func TestGuardHostVariable(t *testing.T) {
	secret := rand.Text()
	t.Setenv("GUARD_SECRET", secret)
	require.Contains(t, onHost(t, "env", ""), secret)
	require.Contains(t, onHost(t, "read", "/proc/self/environ"), secret)

	box := open(t, probeSpec(roomy))
	said, _ := inside(t, box, "env", "")
	assert.Equal(t, "[GOMAXPROCS=2 LD_LIBRARY_PATH=/lib]", said)
	for _, process := range []any{"self", 1, os.Getpid()} {
		said, ok := inside(t, box, "read", fmt.Sprintf("/proc/%v/environ", process))
		assert.False(t, ok)
		assert.Contains(t, said, "no such file")
	}
}

func TestGuardWrites(t *testing.T) {
	folder := t.TempDir()
	onHost(t, "write", filepath.Join(folder, "control"))
	require.NoError(t, os.Remove(filepath.Join(folder, "control")))

	spec := probeSpec(roomy)
	spec.Folders = map[string]string{"/shown": folder}
	box := open(t, spec)
	for _, name := range []string{folder + "/new", "/shown/new", "/new", "../new", probePath, firstPath} {
		said, ok := inside(t, box, "write", name)
		assert.False(t, ok, "%s: %s", name, said)
	}
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)

	_, ok := inside(t, box, "write", "new")
	assert.True(t, ok)
	_, ok = inside(t, open(t, spec), "read", "new")
	assert.False(t, ok, "another sandbox sees the file")
}

func TestGuardNetwork(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go greet(listener)
	address := listener.Addr().String()
	require.Equal(t, "hello", onHost(t, "dial", address))

	box := open(t, probeSpec(roomy))
	said, ok := inside(t, box, "dial", address)
	assert.False(t, ok)
	assert.Contains(t, said, "connection refused")

	// The same address answers once it is opened in the sandbox's own network.
	forwarded, err := box.Listen(listener.Addr().(*net.TCPAddr).Port)
	require.NoError(t, err)
	defer forwarded.Close()
	go greet(forwarded)
	said, _ = inside(t, box, "dial", address)
	assert.Equal(t, "hello", said)
}

func TestGuardShell(t *testing.T) {
	require.Equal(t, "ran\n", onHost(t, "shell", "/bin/sh"))
	said, ok := inside(t, open(t, probeSpec(roomy)), "shell", "/bin/sh")
	assert.False(t, ok)
	assert.Contains(t, said, "no such file")

	// A shell that is put there on purpose runs, with the libraries that it links.
	spec := probeSpec(roomy)
	spec.Programs["/bin/sh"] = "/bin/sh"
	said, _ = inside(t, open(t, spec), "shell", "/bin/sh")
	assert.Equal(t, "ran\n", said)
}

// running reports whether a process on the host sleeps under the mark.
func running(mark string) bool {
	pids, _ := processes()
	for pid := range pids {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.Contains(string(line), "sleep\x00"+mark) {
			return true
		}
	}
	return false
}

func requireRunning(t *testing.T, mark string, want bool) {
	t.Helper()
	require.Eventually(t, func() bool { return running(mark) == want }, patience, 50*time.Millisecond)
}

func TestGuardParentDeath(t *testing.T) {
	mark := rand.Text()
	parent := hostProbe("parent", mark)
	parent.Stderr = os.Stderr
	require.NoError(t, parent.Start())
	defer parent.Process.Kill() //nolint:errcheck // It is dead unless the test failed.
	requireRunning(t, mark, true)
	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	requireRunning(t, mark, false)
}

func TestGuardCloseAndCancel(t *testing.T) {
	for _, how := range []string{"close", "cancel"} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		box, err := launcher(t).Open(ctx, probeSpec(roomy))
		require.NoError(t, err)
		mark, ended := rand.Text(), make(chan error)
		go func() { _, err := box.Run(probe("sleep", mark)); ended <- err }()
		requireRunning(t, mark, true)
		if how == "close" {
			box.Close()
			require.ErrorIs(t, <-ended, errClosed)
		} else {
			cancel()
			require.ErrorIs(t, <-ended, context.Canceled)
		}
		requireRunning(t, mark, false)
	}
}

func TestGuardCaps(t *testing.T) {
	for _, c := range []struct {
		probe, amount string
		lower         func(*Limits)
		want          Cap
	}{
		{"spin", "300", func(l *Limits) { l.CPU = 200 * time.Millisecond }, CapCPU},
		{"spin", "0", func(l *Limits) { l.Wall = 3 * time.Second }, CapWall},
		{"memory", "300", func(l *Limits) { l.Memory = 250 << 20 }, CapMemory},
		{"reserve", "2", func(l *Limits) { l.Memory = 250 << 20 }, CapMemory},
		{"threads", "80", func(l *Limits) { l.Tasks = 60 }, CapTasks},
		{"orphans", "16", func(l *Limits) { l.Tasks = 60 }, CapTasks},
		{"fill", "2048", func(l *Limits) { l.Disk = 1 << 20 }, CapDisk},
		{"files", "200", func(l *Limits) { l.Files = 100 }, CapFiles},
		{"print", "1001", func(l *Limits) { l.Output = 1000 }, CapOutput},
	} {
		t.Run(c.probe+" meets "+string(c.want), func(t *testing.T) {
			t.Parallel()
			cmd := probe(c.probe, c.amount)
			cmd.Env = append(cmd.Env, "LINGER="+(2*watchEvery).String())
			output, err := open(t, probeSpec(roomy)).Run(cmd)
			require.NoError(t, err)
			require.Zero(t, output.Code, string(output.Stderr))

			limits := roomy
			c.lower(&limits)
			cmd.Env[1] = "LINGER=" + patience.String()
			box, err := launcher(t).Open(t.Context(), probeSpec(limits))
			if err == nil {
				defer box.Close()
				output, err = box.Run(cmd)
			}
			if err == nil && strings.Contains(string(output.Stderr), "ThreadSanitizer failed to allocate") {
				err = limits.reached(CapMemory) // The race detector asks the kernel before Go does, and has its own words.
			}
			require.Equal(t, limits.reached(c.want), err)
		})
	}
}

func TestGuardWhatComesOut(t *testing.T) {
	limits := roomy
	limits.Output = 1024
	box := open(t, probeSpec(limits))
	require.NoError(t, box.Write(
		Entry{Path: Scratch + "/a/full", Content: make([]byte, 1024)}, Entry{Path: Scratch + "/over", Content: make([]byte, 1025)},
		Entry{Path: Scratch + "/link", Link: "a/full"}))
	_, ok := inside(t, box, "pipe", "pipe")
	require.True(t, ok)

	content, err := box.Read(Scratch + "/a/full")
	require.NoError(t, err)
	assert.Len(t, content, 1024)
	for name, want := range map[string]error{"link": ErrFile, "pipe": ErrFile, "a": ErrFile, "missing": fs.ErrNotExist} {
		_, err = box.Read(Scratch + "/" + name)
		require.ErrorIs(t, err, want, name)
	}
	_, err = box.Read(Scratch + "/over")
	require.Equal(t, limits.reached(CapOutput), err)
	require.Equal(t, err, box.Write(), "the sandbox lives on past a cap")
}

// The guards above run as whoever runs the tests. Root runs them once more as nobody.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		assert.NotNil(t, launcher(t))
		return
	}
	// Root's own folders are closed to others, so the programs are copied out.
	home, err := os.MkdirTemp("/tmp", "reprodesk-guard-") //nolint:usetesting // As above.
	require.NoError(t, err)
	defer os.RemoveAll(home)
	require.NoError(t, os.Chmod(home, 0o777))
	files := map[string]string{"/bin/bwrap": launcher(t).bwrap, "/bin/test": testBinary()}
	require.NoError(t, addLibraries(files, launcher(t).bwrap))
	for name, source := range files {
		if strings.HasPrefix(name, "/bin/") || !slices.Contains(systemLibraryFolders, filepath.Dir(source)) {
			copyProgram(t, source, home+name)
		}
	}
	cmd := exec.CommandContext(t.Context(), home+"/bin/test", "-test.run=^TestGuard", "-test.v")
	cmd.Dir, cmd.Env = home, []string{"PATH=" + home + "/bin", "TMPDIR=" + home}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, string(output), "--- PASS: TestGuardCaps")
}

func copyProgram(t *testing.T, source, target string) {
	t.Helper()
	from, err := os.Open(source)
	require.NoError(t, err)
	defer from.Close()
	require.NoError(t, os.MkdirAll(filepath.Dir(target), 0o755))
	to, err := os.OpenFile(target, os.O_CREATE|os.O_WRONLY, 0o755)
	require.NoError(t, err)
	_, err = io.Copy(to, from)
	require.NoError(t, err)
	require.NoError(t, to.Close())
}
