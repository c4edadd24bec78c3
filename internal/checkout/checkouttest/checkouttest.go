// Package checkouttest makes git repositories for tests.
package checkouttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Repository is a repository with a work tree.
type Repository struct {
	Dir string
	tb  testing.TB
}

// New makes an empty repository.
func New(tb testing.TB) Repository {
	r := Repository{Dir: tb.TempDir(), tb: tb}
	r.Git("init", "--quiet")
	return r
}

// Release writes files over those that are there, commits all, and gives the commit an annotated tag. It returns the commit.
func (r Repository) Release(tag string, files map[string]string) string {
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		require.NoError(r.tb, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(r.tb, os.WriteFile(path, []byte(content), 0o600))
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Release "+tag)
	r.Git("tag", "--force", "--message", tag, tag)
	return r.Git("rev-parse", "HEAD")
}

// Git runs a command with none of the user's settings, and returns its output.
func (r Repository) Git(args ...string) string {
	args = append([]string{"-C", r.Dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)
	cmd := exec.CommandContext(r.tb.Context(), "git", args...)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(r.tb, err, "%s", out)
	return strings.TrimSpace(string(out))
}
