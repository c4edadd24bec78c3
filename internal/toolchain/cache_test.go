package toolchain

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

// TestMain lets the test binary stand in for another reprodesk process, which
// leases one version and holds it until its standard input ends.
func TestMain(m *testing.M) {
	progressEvery = 10 * time.Millisecond
	v := os.Getenv("TOOLCHAIN_TEST_LEASE")
	if v == "" {
		os.Exit(m.Run())
	}
	cfg, _ := ConfigFromEnv()
	cfg.Progress = func(line string) { fmt.Println(line) }
	tc, err := New(cfg)
	if err != nil {
		panic(err)
	}
	lease, err := tc.Provider(context.Background(), record.Tofu, widget, v)
	if err != nil {
		panic(err)
	}
	fmt.Println("leased", lease.SHA256)
	_, _ = io.Copy(io.Discard, os.Stdin)
	lease.Release()
}

type process struct {
	cmd   *exec.Cmd
	lines *bufio.Scanner
}

func startLeasing(t *testing.T, tc fixture, v string) process {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = []string{
		"TOOLCHAIN_TEST_LEASE=" + v,
		"REPRODESK_SOURCES=registry",
		"REPRODESK_CACHE_DIR=" + tc.CacheDir(),
		"REPRODESK_TOFU_REGISTRY=" + tc.cfg.Registries[record.Tofu],
	}
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	p := process{cmd, bufio.NewScanner(out)}
	t.Cleanup(p.kill)
	return p
}

func (p process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }

func (p process) await(t *testing.T, text string) {
	for p.lines.Scan() {
		if strings.Contains(p.lines.Text(), text) {
			return
		}
	}
	t.Fatalf("the process ended without saying %q", text)
}

// cappedAt publishes four versions of 100 bytes each.
func cappedAt(t *testing.T, size int64) (*fakeRegistry, fixture) {
	reg := newFakeRegistry(t)
	for _, v := range []string{"1.0.0", "2.0.0", "3.0.0", "4.0.0"} {
		reg.publish(t, v, strings.Repeat(v, 20))
	}
	cfg := reg.config()
	cfg.CacheSize = size
	return reg, open(t, cfg)
}

func TestTheBuildUsedLongestAgoIsEvicted(t *testing.T) {
	_, tc := cappedAt(t, 250)
	for _, v := range []string{"1.0.0", "2.0.0", "1.0.0", "3.0.0"} {
		tc.content(t, v)
	}
	require.True(t, tc.Has(widget, "1.0.0"))
	require.False(t, tc.Has(widget, "2.0.0"))
	require.True(t, tc.Has(widget, "3.0.0"))
	require.Len(t, tc.Cached(), 2)
	require.Equal(t, strings.Repeat("2.0.0", 20), tc.content(t, "2.0.0"))
}

func TestALeaseKeepsItsBuildUntilItsProcessDies(t *testing.T) {
	_, tc := cappedAt(t, 1)
	other := startLeasing(t, tc, "1.0.0")
	other.await(t, "leased")
	tc.content(t, "2.0.0")
	require.True(t, tc.Has(widget, "1.0.0"))

	other.kill()
	tc.content(t, "3.0.0")
	require.Len(t, entries(filepath.Join(tc.CacheDir(), buildsDir)), 1)
}

func TestProcessesShareOneDownload(t *testing.T) {
	reg, tc := cappedAt(t, 0)
	gate := make(chan struct{})
	reg.publish(t, "1.0.0", "shared", func(p *published) { p.gate = gate })
	first := startLeasing(t, tc, "1.0.0")
	first.await(t, " B of ")
	others := []process{startLeasing(t, tc, "1.0.0"), startLeasing(t, tc, "1.0.0")}

	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := tc.Provider(impatient, record.Tofu, widget, "1.0.0")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	close(gate)
	for _, p := range append(others, first) {
		p.await(t, "leased "+digest("shared"))
	}
	require.Equal(t, 1, reg.count("/zip"))
}

func TestADownloadKilledHalfwayLeavesNothingBehind(t *testing.T) {
	reg, tc := cappedAt(t, 0)
	reg.publish(t, "1.0.0", "whole", func(p *published) { p.gate = make(chan struct{}) })
	other := startLeasing(t, tc, "1.0.0")
	other.await(t, " B of ")
	tc.content(t, "2.0.0")
	require.Len(t, entries(filepath.Join(tc.CacheDir(), stagingDir)), 1, "a download under way is left alone")

	other.kill()
	tc.content(t, "3.0.0")
	require.Empty(t, entries(filepath.Join(tc.CacheDir(), stagingDir)))
	reg.publish(t, "1.0.0", "whole")
	require.Equal(t, "whole", tc.content(t, "1.0.0"))
}

func TestLeasesHoldWhileEveryDownloadEvicts(t *testing.T) {
	_, tc := cappedAt(t, 1)
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for i := range 8 {
				v := fmt.Sprintf("%d.0.0", (worker+i*i)%4+1)
				lease, err := tc.Provider(t.Context(), record.Tofu, widget, v)
				if err != nil {
					t.Error(err)
					return
				}
				if data, err := os.ReadFile(lease.Path); string(data) != strings.Repeat(v, 20) {
					t.Errorf("%s holds %q: %v", v, data, err)
				}
				lease.Release()
			}
		})
	}
	workers.Wait()
}

func TestADamagedCacheHeals(t *testing.T) {
	_, tc := cappedAt(t, 0)
	want := tc.content(t, "1.0.0")
	for _, sub := range []string{buildsDir, indexDir} {
		dir := filepath.Join(tc.CacheDir(), sub)
		for _, e := range entries(dir) {
			require.NoError(t, os.Remove(filepath.Join(dir, e.Name())))
			put(t, dir, e.Name(), "{")
		}
		require.Equal(t, want, tc.content(t, "1.0.0"))
	}
}
