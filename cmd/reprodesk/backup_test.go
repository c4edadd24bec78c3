package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestADeskMovesToAnotherDatabase(t *testing.T) {
	from, files := []string{"DATABASE_URL=" + storetest.URL(t)}, t.TempDir()
	file, data := filepath.Join(files, "desk.zip"), storetest.DataDir(t)
	require.NoError(t, os.Remove(data))
	says := func(status int, want string, env []string, args ...string) {
		t.Helper()
		printed, got := runWith(t, env, args...)
		require.Contains(t, printed, want)
		require.Equal(t, status, got, printed)
	}
	says(0, "stored", from, "import", "samples/random-bcrypt-long-password.md")
	says(0, "Backed up 1 issue,", from, "backup", file)
	says(1, "is not replaced", from, "backup", file)
	says(1, "there is no desk", nil, "backup", file+"2", "--data-dir", data)
	says(1, "DATABASE_URL", []string{"DATABASE_URL=no such thing"}, "backup", file+"2")
	says(1, "not a file that `reprodesk backup` wrote", nil, "restore", "main.go", "--data-dir", data)
	require.NoDirExists(t, data)
	left, err := os.ReadDir(files)
	require.NoError(t, err)
	require.Len(t, left, 1, "a failed backup must leave no file")
	info, err := left[0].Info()
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode())

	says(0, "Restored 1 issue,", nil, "restore", file, "--data-dir", data)
	says(0, "stored already", nil, "import", "samples/random-bcrypt-long-password.md", "--data-dir", data)
	says(1, "in use", from, "restore", file)
}

func TestABackupThroughAPipe(t *testing.T) {
	var pipe, said bytes.Buffer
	for _, verb := range []string{"backup", "restore"} {
		p := programCommand(t, []string{"DATABASE_URL=" + storetest.URL(t)}, verb, "-")
		if p.Stdin, p.Stdout = &pipe, &said; verb == "backup" {
			p.Stdin, p.Stdout = nil, &pipe
		}
		require.NoError(t, p.Run(), verb)
	}
	require.Contains(t, said.String(), "Restored 0 issues")
}
