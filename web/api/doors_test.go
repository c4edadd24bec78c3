package api_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// oddReport is the report with some of the things that make a clean run say less, and at times a password that shows the bug.
func oddReport(random *rand.Rand) string {
	text := report
	for _, change := range [][2]string{
		{"length = 16", "length = 96"},
		{"length = 16", "length = var.length"},
		{"\n}\n", "\n  # ...\n}\n"},
		{"provider: 3.5.0", "provider: 3.5.0\n\nIt happens on Windows."},
	} {
		if random.IntN(3) == 0 {
			text = strings.Replace(text, change[0], change[1], 1)
		}
	}
	return text
}

// conclusion is what every door must agree on.
func conclusion(outcome string, versions gjson.Result) string {
	return outcome + " " + versions.Get("#.[version,verdict]").String()
}

func TestEveryDoorGivesOneConclusion(t *testing.T) {
	d := openDesk(t, unlimited).withWorkers().as("maintainer", "triage", "propose", "private")
	sandbox := reproduce.New(runnertest.Runner(t))
	advance := func(c conclude.Case) (conclude.Case, string) {
		c, err := sandbox.Advance(t.Context(), c, lab.Options{Versions: lab.Selection{List: []string{"3.5.0", "3.5.1"}}})
		require.NoError(t, err)
		summary, err := json.Marshal(bundle.Summarize(c))
		require.NoError(t, err)
		return c, conclusion(gjson.GetBytes(summary, "outcome").String(), gjson.GetBytes(summary, "versions"))
	}
	run := func(dir string) string {
		c, _, err := bundle.Load(dir, "")
		require.NoError(t, err)
		_, got := advance(c)
		return got
	}
	random, outcomes := rand.New(rand.NewPCG(1, 6)), map[string]bool{}
	for n := 1; n <= 5; n++ {
		text := oddReport(random)
		issue := thread.Thread{Title: fmt.Sprint("A password fails, ", n), Posts: []thread.Post{{Text: text}}}
		c, want := advance(reproduce.Open(issue, "", ""))
		outcomes[strings.Fields(want)[0]] = true
		folder := filepath.Join(t.TempDir(), "out")
		require.NoError(t, bundle.Save(folder, c))
		require.Equal(t, want, run(folder), "the saved folder of %s", text)

		stored, err := ingest.Import(t.Context(), d.store, issue, ingest.Options{Pinned: []string{"3.5.0", "3.5.1"}, Public: true})
		require.NoError(t, err)
		path := fmt.Sprint("/issues/", stored.IssueID)
		onDesk := func() string {
			got := d.get(path + "?wait=55")
			return conclusion(got.at("outcome"), gjson.Get(d.get(path+"/fix-status").body, "versions"))
		}
		require.Equal(t, want, onDesk(), "the desk, for %s", text)
		runsAgree := func(revision int, want string) {
			runs := gjson.Get(d.get(fmt.Sprint(path, "/runs?revision=", revision)).body, "items.#.[version,verdict]").Array()
			require.NotEmpty(t, runs)
			for _, one := range runs {
				require.Contains(t, want, one.Raw, "a run of revision %d of %s", revision, text)
			}
		}
		first := want
		runsAgree(1, first)
		require.Equal(t, want, run(unzipped(t, d.get(path+"/export/scenario.zip").body)), "the desk's zip of %s", text)

		// The same harmless edit, made in the folder, proposed by a bot and made on the desk.
		edited := c.Candidate.Scenario.Clone()
		edited.Steps[0].Files[scenario.MainFile] += "# edited\n"
		require.NoError(t, os.WriteFile(filepath.Join(folder, "step-1", scenario.MainFile), []byte(edited.Steps[0].Files[scenario.MainFile]),
			0o600))
		want = run(folder)
		require.NotContains(t, want, "not_reproduced")
		proposal := d.want(202, "POST", path+"/proposals", object{"scenario": edited}).at("id")
		proposed := gjson.Get(d.get(path+"/proposals/"+proposal+"?wait=55").body, "versions")
		require.Equal(t, want, conclusion(strings.Fields(want)[0], proposed), "a proposal for %s", text)
		d.want(200, "PUT", path+"/scenario", object{"scenario": edited, "base_revision": 1})
		require.Equal(t, want, onDesk(), "an edit on the desk of %s", text)
		runsAgree(1, first)
		runsAgree(2, want)
	}
	require.Len(t, outcomes, 3, "the seed must give every outcome that a run can: %v", outcomes)
}

func unzipped(t *testing.T, archive string) string {
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	top, _, _ := strings.Cut(files.File[0].Name, "/")
	return filepath.Join(dir, top)
}
