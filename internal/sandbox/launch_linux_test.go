package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func nothingToFetch(context.Context) (string, error) { return "", errors.New("micromamba is missing") }

// refusingBwrap leaves on PATH only a bwrap that fails with the complaint.
func refusingBwrap(t *testing.T, complaint string) {
	t.Helper()
	folder := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\necho 'bwrap: %s' >&2\nexit 1\n", complaint)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "bwrap"), []byte(script), 0o700))
	t.Setenv("PATH", folder)
}

func TestUbuntuGetsTheCommandsThatTheDocsHave(t *testing.T) {
	require.Equal(t, cureUbuntu, cure("Failed to make / slave: Permission denied", true))
	require.Equal(t, cureNamespaces, cure("No permissions to create new namespace", true), "Docker on an Ubuntu host")
	docs, err := os.ReadFile("../../docs/sandbox.md")
	if os.IsPermission(err) || os.IsNotExist(err) {
		return // The copy of this test that runs as nobody lies elsewhere.
	}
	_, commands, _ := strings.Cut(cureUbuntu, "run: ")
	require.Contains(t, string(docs), strings.ReplaceAll(commands, " && ", "\n"))
}

func TestNoSandboxNamesTheCure(t *testing.T) {
	for complaint, want := range map[string]string{
		"Unknown option --disable-userns":                       "install 0.8 or newer",
		"setting up uid map: Permission denied":                 "AppArmor",
		"loopback: Failed RTM_NEWADDR: Operation not permitted": "AppArmor",
		"No permissions to create new namespace":                "seccomp=unconfined",
	} {
		refusingBwrap(t, complaint)
		_, err := New(t.Context(), nothingToFetch)
		require.ErrorIs(t, err, ErrUnavailable)
		require.ErrorContains(t, err, complaint)
		require.ErrorContains(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := New(t.Context(), nothingToFetch)
	require.ErrorIs(t, err, ErrUnavailable)
	require.ErrorContains(t, err, "micromamba is missing")
	require.ErrorContains(t, err, "apt install bubblewrap")
}

func TestOldBubblewrapIsPassedOver(t *testing.T) {
	good := launcher(t).bwrap
	refusingBwrap(t, "Unknown option --disable-userns")
	l, err := New(t.Context(), func(context.Context) (string, error) { return good, nil })
	require.NoError(t, err)
	assert.Equal(t, good, l.bwrap)
}

func TestOpensAfterAnUpgradeReplacedTheProgram(t *testing.T) {
	upgraded := *launcher(t)
	upgraded.self = "/bin/sh"
	require.NoError(t, upgraded.probe(t.Context()))
}

func TestOpenRefuses(t *testing.T) {
	_, err := launcher(t).Open(t.Context(), Spec{})
	require.ErrorContains(t, err, "every limit must be positive")

	script := filepath.Join(t.TempDir(), "script")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\n"), 0o700))
	_, err = launcher(t).Open(t.Context(), Spec{Programs: map[string]string{"/a/script": script}, Limits: roomy})
	require.ErrorContains(t, err, "script cannot run here")
}

// A program names its own loader, and must not get a host file that way.
func TestOnlyLibrariesComeAlong(t *testing.T) {
	shell, err := os.ReadFile("/bin/sh")
	require.NoError(t, err)
	l, err := parseLinkage(bytes.NewReader(shell))
	require.NoError(t, err)
	mounts := map[string]string{}
	require.NoError(t, addLibraries(mounts, "/bin/sh"))
	require.Contains(t, mounts, l.loader)

	secret, err := os.CreateTemp("/tmp", "ld") //nolint:usetesting // The name must fit where the loader's was.
	require.NoError(t, err)
	defer os.Remove(secret.Name())
	require.NoError(t, secret.Close())
	name := make([]byte, len(l.loader))
	copy(name, secret.Name())
	program := filepath.Join(t.TempDir(), "program")
	require.NoError(t, os.WriteFile(program, bytes.ReplaceAll(shell, []byte(l.loader), name), 0o600))
	mounts = map[string]string{}
	require.ErrorContains(t, addLibraries(mounts, program), "needs the loader "+secret.Name())
	assert.Empty(t, mounts)
}

func TestBackgroundServer(t *testing.T) {
	box := open(t, probeSpec(roomy))
	_, err := box.Dial(8080)
	require.ErrorContains(t, err, "connection refused")
	server, err := box.Start(probe("greet", "127.0.0.1:8080"))
	require.NoError(t, err)
	output, err := server.AwaitLine()
	require.NoError(t, err)
	require.Equal(t, "listening\n", string(output.Stdout))
	require.False(t, output.Exited)

	conn, err := box.Dial(8080)
	require.NoError(t, err)
	defer conn.Close()
	said, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Equal(t, "hello", string(said))

	output, err = server.Stop()
	require.NoError(t, err)
	assert.True(t, output.Exited)
	assert.Equal(t, 137, output.Code)
}

func TestCommandsRunSideBySideAndBehindTheHost(t *testing.T) {
	box := open(t, probeSpec(roomy))
	outputs, err := box.RunAll(probe("rendezvous", "wait"), probe("rendezvous", "come"), probe("nice", ""))
	require.NoError(t, err)
	require.Zero(t, outputs[0].Code+outputs[1].Code, outputs)
	nice, err := strconv.Atoi(string(outputs[2].Stdout))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, nice, niceness)

	found, err := box.List()
	require.NoError(t, err)
	require.Len(t, found, 2)
	assert.Equal(t, []string{Scratch + "/come", Scratch + "/wait"}, []string{found[0].Path, found[1].Path})
}

func TestStreamKeepsTheEnd(t *testing.T) {
	s := &stream{keep: 4}
	for _, part := range []string{"abc", "defghi", "j"} {
		_, err := io.WriteString(s, part)
		require.NoError(t, err)
	}
	assert.Equal(t, "ghij", string(s.tail()))
	assert.True(t, s.overflowed())
}

func TestRefusals(t *testing.T) {
	for _, r := range refusals {
		assert.Equal(t, roomy.reached(r.cap), roomy.Refusal([]byte("before\n"+r.text+"\nafter")))
	}
	assert.Equal(t, roomy.reached(CapDisk), roomy.Refusal([]byte("write a: no space left\non device")))
	assert.NoError(t, roomy.Refusal([]byte("panic: runtime error: index out of range")))
}

const trickyStat = "7 (a) S 1 (b) R 3 7 7 0 -1 0 0 0 0 0 10 20 30 40 20 0 5 0 1 1 2 0"

func TestParseStat(t *testing.T) {
	parent, used, err := parseStat([]byte(trickyStat))
	require.NoError(t, err)
	assert.Equal(t, 3, parent)
	assert.Equal(t, usage{cpu: time.Second, memory: 2 * int64(os.Getpagesize()), tasks: 5}, used)
}

func FuzzParseStat(f *testing.F) {
	f.Add([]byte(trickyStat))
	f.Fuzz(func(t *testing.T, name []byte) {
		_, _, _ = parseStat(name)
		parent, _, err := parseStat(fmt.Appendf(nil, "7 (%s) R 3 7 7 0 -1 0 0 0 0 0 10 20 30 40 20 0 5 0 1 1 2 0", name))
		require.NoError(t, err)
		require.Equal(t, 3, parent)
	})
}

func FuzzParseLinkage(f *testing.F) {
	shell, err := os.ReadFile("/bin/sh")
	require.NoError(f, err)
	f.Add(shell[:2048])
	f.Fuzz(func(t *testing.T, file []byte) {
		l, _ := parseLinkage(bytes.NewReader(file))
		require.LessOrEqual(t, len(l.needed), maxTable)
	})
}

func FuzzReadFrame(f *testing.F) {
	seed, err := frame(reply{Content: []byte("x")})
	require.NoError(f, err)
	f.Add(seed)
	f.Add([]byte{0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, data []byte) {
		var rep reply
		_ = readFrame(bytes.NewReader(data), 64, &rep)
		require.LessOrEqual(t, len(rep.Content), 64)
	})
}
