package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestTwoServersAndThreeWorkersShareOneDatabase(t *testing.T) {
	const reports = 5
	url, files := storetest.URL(t), t.TempDir()
	env := append(twoBuildMirror(t), "DATABASE_URL="+url, "REPRODESK_GITHUB_URL=http://127.0.0.1:1")

	var servers []*program
	for range 2 {
		servers = append(servers, startProgram(t, env, "serve", "--addr", "127.0.0.1:0", "--no-workers"))
	}
	for range 3 {
		startProgram(t, env, "worker", "--parallel", "1")
	}
	db, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	defer db.Close()
	count := counter(t, db)
	servers[0].until("three workers", func() bool { return count("SELECT count(*) FROM worker_builds") == 3 })

	args := []string{"import", "--public", "--provider", "hashicorp/random"}
	for n := range reports {
		args = append(args, filepath.Join(files, fmt.Sprint(n, ".md")))
		require.NoError(t, os.WriteFile(args[len(args)-1], fmt.Appendf(nil, "# Length %d fails\n\n### Provider Version\n\n3.5.0\n\n"+
			"```hcl\nresource \"random_password\" \"a\" {\n  length = %[1]d\n}\n```\n\n"+
			"```\nError: Hash Generation Error\n\nOriginal Error: bcrypt: password length exceeds 72 bytes\n```\n", 80+n), 0o600))
	}
	startProgram(t, env, args...)
	servers[0].until("every job's end", func() bool {
		return count("SELECT count(*) FROM bugs WHERE work = 'idle' AND outcome <> ''") == reports
	})
	for n := range reports {
		servers[n%2].shows(fmt.Sprint("/issues/", n+1, "/fixed?format=json&version=3.5.1"), `"basis":`)
	}

	require.Equal(t, reports, count("SELECT count(*) FROM bugs WHERE fixed_in = '3.5.1' AND revision = 1"))
	// Each of the two builds is a boundary, and so is run twice.
	require.Equal(t, 4*reports, count("SELECT count(*) FROM runs JOIN verdicts ON run_id = id"))
	require.Equal(t, 4*reports, count("SELECT count(DISTINCT (bug_id, key)) FROM runs"))
	require.Equal(t, reports, count("SELECT count(*) FROM events WHERE kind = 'outcome'"))
}
