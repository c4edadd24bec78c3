package main

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func TestImportBesideARunningServer(t *testing.T) {
	data, files := storetest.DataDir(t), t.TempDir()
	server := startProgram(t, nil, "serve", "--addr", "127.0.0.1:0", "--data-dir", data, "--no-workers")
	server.shows("/", "No issues yet")
	require.NotContains(t, server.printed(), "token=", "the admin's link is in a log")

	args := []string{"import", "--public", "--data-dir=" + data, "samples/random-bcrypt-long-password.md"}
	for name, content := range map[string]string{
		"empty": "", "binary": "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\xff\xfe", "huge": strings.Repeat("x", thread.MaxBytes+1),
	} {
		args = append(args, filepath.Join(files, name))
		require.NoError(t, os.WriteFile(args[len(args)-1], []byte(content), 0o600))
	}
	args = append(args, filepath.Join(files, "absent"), "samples/time-rotating-past-base.md")
	printed, status := runProgram(t, args...)
	require.Equal(t, 1, status)
	for _, want := range []string{
		"empty: the file is empty", "binary: .*not text", "huge: .*16 MiB",
		"absent: no such file", "past-base.md: stored and queued", "4 of 6 could not",
	} {
		require.Regexp(t, want, printed)
	}
	printed, status = runProgram(t, args[:4]...)
	require.Equal(t, []any{
		0, "samples/random-bcrypt-long-password.md: stored already, with no new fact, at /issues/1\n",
	}, []any{status, printed})
	server.shows("/", ">2 issues<")

	printed, _ = runProgram(t, "sign-in", "--data-dir", data)
	server.shows(regexp.MustCompile(`/sign-in\?token=\S+`).FindString(printed), "Sign in as an admin")
	require.Zero(t, server.stop(os.Interrupt))
	require.NoFileExists(t, filepath.Join(data, "postgres", "postmaster.pid"), "Postgres outlived the program")
}

func TestAddressesThatAreRefused(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	for want, args := range map[string][]string{
		"loopback only":             {"demo", "--addr", ":8080"},
		"is no address":             {"serve", "--addr", "8080"},
		"choose another address":    {"serve", "--addr", taken.Addr().String()},
		`"desk.test" is no URL`:     {"sign-in", "--public-url", "desk.test"},
		`?a=b" is no URL`:           {"serve", "--public-url", "https://desk.test?a=b"},
		"is no URL of a whole site": {"serve", "--public-url", "desk.test"},
	} {
		printed, status := runProgram(t, args...)
		require.Contains(t, printed, want)
		require.Equal(t, 1, status)
	}
}
