package reproduce_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func reproducer(t *testing.T) *reproduce.Reproducer {
	return reproduce.New(runnertest.Runner(t))
}

// want is what a report in testdata must come to, on the versions that it lists.
type want struct {
	Outcome  verdict.Outcome
	Symptom  scenario.Kind
	Versions map[string]verdict.Kind
	// Instead names the symptom that a good version has in this one's place.
	Instead map[string]scenario.Kind
	FixedIn string `json:"fixed_in"`
	// Blocks is the most resources and data sources that a step may keep.
	Blocks         int
	Assert, Reason string
}

func readCase(t *testing.T, path string) (thread.Thread, want) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	var w want
	require.NoError(t, json.Unmarshal(archive.Files[0].Data, &w))
	report, err := thread.Parse(archive.Files[1].Data)
	require.NoError(t, err)
	return report, w
}

func listing(versions ...string) lab.Options {
	return lab.Options{Versions: lab.Selection{List: versions}}
}

func TestReports(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			report, w := readCase(t, path)
			opts := listing(slices.Collect(maps.Keys(w.Versions))...)
			c, err := reproducer(t).Advance(t.Context(), reproduce.Open(report, "", w.Assert), opts)
			require.NoError(t, err)
			res := bundle.Summarize(c)

			require.Equal(t, w.Outcome, res.Outcome, res.Reason)
			assert.NotEmpty(t, res.Reason)
			assert.Contains(t, res.Reason, w.Reason)
			got := map[string]verdict.Kind{}
			for _, cell := range res.Versions {
				got[cell.Version] = cell.Kind
				if instead, named := w.Instead[cell.Version]; named {
					assert.Equal(t, instead, cell.Instead, cell.Reason)
				}
			}
			assert.Equal(t, w.Versions, got, "%+v", res.Versions)
			assert.Equal(t, w.FixedIn, res.Versions.Boundaries().FixedIn)
			if w.Outcome != verdict.Reproduced {
				return
			}
			assert.Equal(t, w.Symptom, res.Scenario.Symptom.Kind)
			steps, err := hcledit.ParseSteps(*res.Scenario)
			require.NoError(t, err)
			for _, file := range steps {
				assert.LessOrEqual(t, len(slices.DeleteFunc(file.Body, func(n *hcledit.Node) bool { return n.Type() == "" })), w.Blocks)
			}
		})
	}
}

// memory holds runs as a database would.
type memory map[string]record.Run

func key(run record.Run) string {
	return fmt.Sprint(run.Scenario, run.Provider, run.Engine, run.Attempt)
}

func (m memory) Recall(_ context.Context, want record.Run) (record.Run, bool, error) {
	run, found := m[key(want)]
	return run, found, nil
}

func TestBoundariesRunTwiceAndDisagreementIsFlaky(t *testing.T) {
	t.Parallel()
	report, _ := readCase(t, "testdata/random-bcrypt-long-password.txtar")
	opts := listing("3.4.3", "3.5.0", "3.5.1")
	opts.Engine = record.Terraform
	res, err := reproducer(t).Advance(t.Context(), reproduce.Open(report, "", ""), opts)
	require.NoError(t, err)
	assert.Equal(t, verdict.Boundaries{IntroducedAfter: "3.4.3", IntroducedIn: "3.5.0", FixedAfter: "3.5.0", FixedIn: "3.5.1"},
		res.Verdicts.Boundaries())
	assert.True(t, res.Candidate.Minimal)
	require.NotNil(t, res.Candidate.Unreduced)

	known := memory{}
	var attempts []string
	for _, judged := range res.Runs {
		known[key(judged.Run)] = judged.Run
		attempts = append(attempts, fmt.Sprint(judged.Run.Provider.Version, "/", judged.Run.Attempt))
	}
	require.Equal(t, []string{"3.4.3/1", "3.5.0/1", "3.5.0/2", "3.5.1/1", "3.5.1/2"}, attempts)

	// The fixed build's second attempt now ends as the bad build's did.
	unlucky := res.Runs[4].Run
	unlucky.Steps = res.Runs[1].Run.Steps
	known[key(unlucky)], opts.Memory = unlucky, known
	again, err := reproducer(t).Advance(t.Context(), res, opts)
	require.NoError(t, err)
	assert.False(t, slices.ContainsFunc(again.Runs, func(r verdict.Judged) bool { return !r.Recalled }), "nothing known is run again")
	assert.True(t, again.Verdicts.Flaky())
	assert.Zero(t, again.Verdicts.Boundaries())
}

func TestVersionsThatCannotRunAreBadInput(t *testing.T) {
	t.Parallel()
	report, _ := readCase(t, "testdata/random-bcrypt-long-password.txtar")
	report.Posts[0].Text = strings.ReplaceAll(report.Posts[0].Text, "3.5.0", "3.99.0")
	_, err := reproducer(t).Advance(t.Context(), reproduce.Open(report, "", ""), listing("9.9.9"))
	require.ErrorIs(t, err, lab.ErrBadInput)
	assert.ErrorContains(t, err, "9.9.9")
}
