package checkout

import (
	"context"
	"strings"
)

// Hunks returns the hunks of the diff between two refs, each with a few lines around it. Patterns are git's pathspecs.
func (r Repository) Hunks(ctx context.Context, from, to string, patterns ...string) ([]string, error) {
	args := []string{"diff-tree", "-r", "--unified=5", "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames"}
	for _, ref := range []string{from, to} {
		commit, err := r.Commit(ctx, ref)
		if err != nil {
			return nil, err
		}
		args = append(args, commit)
	}
	out, err := r.git(ctx, append(append(args, "--"), patterns...)...)
	var hunks []string
	for file := range strings.SplitSeq(string(out), "\ndiff --git ") {
		hunks = append(hunks, strings.Split(file, "\n@@ ")[1:]...)
	}
	return hunks, err
}
