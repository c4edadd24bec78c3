package commits_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/commits/commitstest"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

func openJob(t *testing.T, dir string) commits.Job {
	tc, err := toolchain.New(commitstest.Builds(t, dir))
	require.NoError(t, err)
	job, err := commits.Open(t.Context(), tc, commitstest.Provider, lab.Options{})
	require.NoError(t, err)
	return job
}

func theBug() conclude.Case {
	return reproduce.Given(scenario.Scenario{
		Format: scenario.Format, Provider: commitstest.Provider,
		Steps:   []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: commitstest.Config}}},
		Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Address: "widget_thing.a"},
	})
}

// history makes commits 0 to last, each tagged c0, c1 and so on. Their hashes are the same in every run.
func history(t *testing.T, last int, files func(n int) map[string]string) checkouttest.Repository {
	var stream strings.Builder
	for n := range last + 1 {
		subject, changed := fmt.Sprintf("Change %d (#%d)", n, 1000+n), files(n)
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter T <t@example.com> %d +0000\ndata %d\n%s\n",
			n+1, 1_700_000_000+n, len(subject), subject)
		for _, name := range slices.Sorted(maps.Keys(changed)) {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(changed[name]), changed[name])
		}
		fmt.Fprintf(&stream, "reset refs/tags/c%d\nfrom :%d\n", n, n+1)
	}
	repository := checkouttest.New(t)
	load := exec.CommandContext(t.Context(), "git", "-C", repository.Dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	out, err := load.CombinedOutput()
	require.NoError(t, err, "%s", out)
	repository.Git("tag", "v1.0.0", "c0")
	return repository
}

// The bug comes with commit 61, in the resource's own file. Commit 347 fixes it in a helper, where blame looks second.
// One commit in ten does not compile, among them the first that a plain bisection would try.
func TestBlameFindsABugAndItsFixAmong200CommitsEach(t *testing.T) {
	t.Parallel()
	repository := history(t, 400, func(n int) map[string]string {
		files := map[string]string{"README.md": fmt.Sprint(n)}
		if n == 0 {
			files = commitstest.Files(t, false)
		}
		if n%9 == 7 || n == 0 {
			files["resource_thing.go"] = commitstest.Resource(fmt.Sprintf("%t && !guarded // %d", n >= 61, n))
		}
		if n%4 == 3 || n == 0 {
			files["helper.go"] = fmt.Sprintf("package main\n\nconst guarded = %t // %d\n", n >= 347, n)
		}
		files["broken.go"] = "package main\n" + map[bool]string{true: "var _ = undeclared\n"}[n%40 >= 20 && n%40 < 24 && n != 60 && n != 61]
		return files
	})
	job := openJob(t, repository.Dir)
	for _, want := range []struct {
		good, bad string
		commit    int32
	}{{"c0", "c200", 61}, {"c400", "c200", 347}} {
		blame, err := job.Blame(t.Context(), theBug(), want.good, want.bad)
		require.NoError(t, err)
		t.Log(blame.Sentence(), blame.Builds, "builds")
		require.Len(t, blame.Commits, 1)
		require.Equal(t, repository.Git("rev-parse", fmt.Sprint("c", want.commit)), blame.Commits[0].Hash)
		require.Equal(t, 1000+want.commit, blame.Commits[0].PullRequest)
		require.Equal(t, want.commit == 347, blame.Fixes)
		require.LessOrEqual(t, blame.Builds, 10)
	}
}

func TestBlameGivesARangeOrRefusesWhereItCannotTell(t *testing.T) {
	t.Parallel()
	repository := history(t, 3, func(n int) map[string]string {
		files := commitstest.Files(t, n >= 2)
		files["broken.go"] = "package main\n" + map[int]string{1: "var _ = undeclared\n"}[n]
		return files
	})
	job := openJob(t, repository.Dir)
	blame, err := job.Blame(t.Context(), theBug(), "1.0.0", "main")
	require.NoError(t, err)
	require.Regexp(t, `^Introduced by one of 2 commits, .* do not compile`, blame.Sentence())
	require.Equal(t, []string{"Change 1 (#1001)", "Change 2 (#1002)"}, []string{blame.Commits[0].Subject, blame.Commits[1].Subject})

	for ends, says := range map[[2]string]string{
		{"c2", "c3"}:       "should be not affected, and is affected",
		{"c1", "c2"}:       "undefined: undeclared",
		{"c0", "v1.0.0"}:   "are the same commit",
		{"c0", "--output"}: `no release, branch or commit "--output"`,
	} {
		_, err := job.Blame(t.Context(), theBug(), ends[0], ends[1])
		require.ErrorIs(t, err, lab.ErrBadInput)
		require.ErrorContains(t, err, says)
	}
}
