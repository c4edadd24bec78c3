package githubsync_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

const (
	// regretted has the shape of no known secret.
	regretted = "correct horse battery"
	gistID    = "0123456789abcdef0123"
)

func keeping(value string) string {
	return fmt.Sprintf("resource \"random_password\" \"long\" {\n  length = 96\n  keepers = { a = %q, b = \"west-europe\" }\n}\n", value)
}

// reproduce stores what a job and a maintainer would: two revisions with the value, a run of each, and a live record.
func (d *desk) reproduce(value string) {
	ctx := d.t.Context()
	require.NoError(d.t, d.Store.InTx(ctx, func(tx *store.Tx) error {
		for author, comment := range map[string]string{"": "", "maintainer": "# my own work\n"} {
			files := map[string]string{scenario.MainFile: comment + keeping(value)}
			sc := scenario.Scenario{Format: 1, Provider: "hashicorp/random", Steps: []scenario.Step{{Action: scenario.Apply, Files: files}}}
			_, err := tx.AddRevision(ctx, 1, store.Revision{Candidate: scenario.Candidate{Scenario: sc, Unreduced: &sc}, Author: author})
			require.NoError(d.t, err)
			for _, evidence := range []record.Evidence{record.Local, record.Live} {
				run := record.Run{Scenario: sc.Hash(), Evidence: evidence, Steps: []record.Step{{Files: files}}}
				require.NoError(d.t, tx.SaveRun(ctx, 1, run, verdict.Verdict{Kind: verdict.Affected, Reason: "It printed " + value}, ""))
			}
		}
		return tx.AddEvent(ctx, store.AddEventParams{BugID: 1, Kind: workflow.EventOutcome, Text: "It refused " + value})
	}))
	d.exec("UPDATE bugs SET revision = 2, ticket = 1 WHERE id = 1")
	d.queued()
}

// everything returns every row of the database as text, with its binary columns and runs unpacked.
func (d *desk) everything() string {
	all := d.text(`SELECT query_to_xml(format('SELECT t::text FROM %I t', tablename), true, false, '')::text
		FROM pg_tables WHERE schemaname = 'public'
		UNION ALL SELECT encode(content || unreduced, 'escape') FROM scenarios
		UNION ALL SELECT encode(coalesce(payload, ''), 'escape') FROM deliveries`)
	for _, id := range column[int64](d, "SELECT id FROM runs") {
		run, err := d.Store.LoadRun(d.t.Context(), 1, id)
		require.NoError(d.t, err)
		all += fmt.Sprint(run)
	}
	return all
}

func TestWhatIsTakenBackOnGitHubIsErased(t *testing.T) {
	fenced := github.Text("```hcl\n" + keeping(regretted) + "```\n")
	for how, write := range map[string]func(*desk, *github.Issue) (takeBack func()){
		"an edit": func(d *desk, issue *github.Issue) func() {
			issue.Body += fenced
			return func() {
				edit := github.Changes{Body: &github.Change{From: issue.Body}}
				issue.Body = github.Text(strings.ReplaceAll(string(issue.Body), regretted, "REDACTED"))
				d.repo.Touch(&issue.Post)
				d.deliver(d.event("issues", github.Event{Action: "edited", Issue: issue, Changes: edit}))
			}
		},
		"a deleted comment": func(d *desk, issue *github.Issue) func() {
			comment := d.repo.Comment(issue, "reporter", string(fenced))
			return func() { d.repo.DeleteComment(issue, comment); d.sync(false) }
		},
		"a deleted gist": func(d *desk, issue *github.Issue) func() {
			d.server.Gists[gistID] = map[string]string{"main.tf": keeping(regretted)}
			issue.Body += github.Text(d.server.URL + "/gist/reporter/" + gistID)
			return func() {
				delete(d.server.Gists, gistID)
				d.exec("UPDATE linked_files SET fetched_at = now() - interval '25 hours'")
				d.check()
				d.work()
			}
		},
	} {
		t.Run(how, func(t *testing.T) {
			d := newDesk(t)
			d.add(name)
			issue := d.repo.Open("reporter", title, bare)
			takeBack := write(d, issue)
			d.deliver(d.issueEvent("opened", issue), d.issueEvent("opened", d.repo.Open("other", "Elsewhere", "It fails in west-europe too.")))
			d.reproduce(regretted)
			require.Contains(t, d.everything(), "battery")

			takeBack()
			assert.NotContains(t, d.everything(), "battery")
			assert.Regexp(t, `(?s)my own work.*west-europe`, d.text("SELECT encode(content, 'escape') FROM scenarios WHERE author <> ''"))
			assert.Equal(t, "live, live", d.text("SELECT evidence FROM runs JOIN scenarios ON hash = scenario"))
			assert.Equal(t, "1", d.queued())
		})
	}
}

func TestKnownSecretsAreNeverStoredOfAThreadOrItsGist(t *testing.T) {
	d := newDesk(t)
	d.add(name)
	d.server.Gists[gistID] = map[string]string{"main.tf": `secret_string = "open sesame"`}
	issue := d.repo.Open("reporter", title, report+d.server.URL+"/gist/reporter/"+gistID)
	d.repo.Comment(issue, "reporter", `With value_wo = "open sesame" it fails too.`)
	d.sync(false)
	assert.Contains(t, d.text("SELECT text FROM linked_files"), "secret_string")
	assert.NotContains(t, d.everything(), "sesame")
}

func TestALasting502OnTheCommentsHidesNoIssue(t *testing.T) {
	d := newDesk(t)
	issue := d.repo.Open("reporter", title, report)
	for range 130 {
		d.repo.Comment(issue, "user", "Same here.")
	}
	d.fail(http.StatusBadGateway, "/comments")
	require.ErrorContains(t, d.Sync(t.Context(), d.add(name), githubsync.SyncOptions{}), "502")
	assert.Equal(t, "1", d.public())

	d.server.Before = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		tooSlow := strings.HasSuffix(r.URL.Path, "/comments") && size > 25
		if tooSlow {
			w.WriteHeader(http.StatusBadGateway)
		}
		return tooSlow
	}
	d.sync(false)
	d.requireSame()
}

func TestAPanicInTheChangelogReaderStallsNothing(t *testing.T) {
	reader := *githubsync.ReadChangelog
	defer func() { *githubsync.ReadChangelog = reader }()
	*githubsync.ReadChangelog = func(string, string, string) []claim.ChangelogLine { panic("no") }
	d := newDesk(t)
	d.repo.Open("reporter", title, report)
	d.repo.Files["CHANGELOG.md"] = "## 3.6.0"
	d.repo.Release("v3.6.0", "notes")
	d.sync(false)
	d.requireSame()
}

func TestWhatIsTakenBackIsErasedFromABorrowedScenario(t *testing.T) {
	d := newDesk(t)
	d.add(name)
	issue := d.repo.Open("reporter", title, bare)
	comment := d.repo.Comment(issue, "reporter", "```hcl\n"+keeping(regretted)+"```\n")
	d.deliver(d.issueEvent("opened", issue), d.issueEvent("opened", d.repo.Open("other", "It fails in Pulumi too", "See the other.")))
	d.reproduce(regretted)
	require.NoError(t, d.Store.InTx(t.Context(), func(tx *store.Tx) error {
		revision, err := tx.LoadRevision(t.Context(), 1, 1)
		require.NoError(t, err)
		revision.Origin = scenario.Borrowed(fmt.Sprint(name, "#", issue.Number))
		_, err = tx.AddRevision(t.Context(), 2, revision)
		return err
	}))

	d.repo.DeleteComment(issue, comment)
	d.sync(false)
	assert.NotContains(t, d.everything(), "battery")
	assert.Contains(t, d.text("SELECT encode(content, 'escape') FROM scenarios WHERE bug_id = 2"), "length = 96")
}
