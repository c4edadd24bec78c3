package publish_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	config = "resource \"random_password\" \"long\" {\n  length = 96\n}\n"
	report = "Provider version 3.5.0\n\n```\nError: Hash Generation Error\n```\n\n```hcl\n" + config + "```\n"
)

// desk has one backfilled issue, #1, and write-back on. Results are put in by hand.
type desk struct {
	*publish.Publisher
	t          *testing.T
	server     *githubtest.Server
	repo       *githubtest.Repository
	repository store.Repository
	syncer     *githubsync.Syncer
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, server: githubtest.New(t)}
	d.Publisher = &publish.Publisher{Store: storetest.New(t), GitHub: d.server.Client(t)}
	d.syncer = &githubsync.Syncer{Store: d.Store, GitHub: d.GitHub}
	d.server.Advance(-time.Hour)
	d.repo = d.server.Repository("hashicorp/terraform-provider-random")
	d.repo.Open("reporter", "Long passwords fail", report)
	var err error
	d.repository, err = d.syncer.Add(t.Context(), d.repo.Name, githubsync.Settings{})
	require.NoError(t, err)
	d.sync()
	require.ErrorContains(t, d.setMode(publish.On), "preview")
	require.NoError(t, d.setMode(publish.Preview))
	require.NoError(t, d.setMode(publish.On))
	d.server.CatchUp()
	return d
}

func (d *desk) setMode(mode publish.Mode) error {
	labels := store.Labels{
		"reproduced": "confirmed", "needs_info": "waiting-response", "fix_verified": "status/fixed", "duplicate": "duplicate",
	}
	return d.Configure(d.t.Context(), d.repository, publish.Settings{
		Mode: mode, Site: "https://desk.example.com/", Labels: labels,
	}, "maintainer")
}

func (d *desk) sync() {
	d.t.Helper()
	require.NoError(d.t, d.syncer.Sync(d.t.Context(), d.repository.ID, githubsync.SyncOptions{}))
}

func (d *desk) open() *github.Issue {
	d.t.Helper()
	issue := d.repo.Open("reporter", "Long passwords fail", report)
	d.sync()
	return issue
}

func (d *desk) subject(issue *github.Issue) triage.Subject {
	d.t.Helper()
	row, err := d.Store.GetIssueByGithubID(d.t.Context(), issue.ID)
	require.NoError(d.t, err)
	subject, err := triage.Open(d.t.Context(), d.Store, row.ID, workflow.Admins)
	require.NoError(d.t, err)
	return subject
}

// found ends the issue's job. Versions are affected, or with a "+" not.
func (d *desk) found(issue *github.Issue, outcome verdict.Outcome, reason string, versions ...string) {
	d.t.Helper()
	ctx, bug := d.t.Context(), d.subject(issue).Bug
	row := store.SetBugResultParams{ID: bug.ID, Symptom: scenario.Error, Revision: bug.Revision, Measured: verdict.Strip{}}
	if row.Search.Ended = true; outcome == verdict.NeedsInfo {
		row.Search.Question = reason
	} else if outcome == verdict.Inconclusive {
		row.Search.Obstacle = reason
	}
	for _, v := range versions {
		cell := verdict.Cell{
			Version: strings.TrimPrefix(v, "+"), Measured: true, Verdict: verdict.Verdict{Kind: verdict.Affected, Evidence: record.Local},
		}
		if cell.Version != v {
			cell.Kind = verdict.NotAffected
		}
		row.Measured = append(row.Measured, cell)
	}
	require.NoError(d.t, d.Store.InTx(ctx, func(tx *store.Tx) (err error) {
		if row.Revision == 0 && len(versions) > 0 {
			steps := []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: config}}}
			sc := scenario.Scenario{
				Format: 1, Provider: "hashicorp/random", Steps: steps, Symptom: scenario.Symptom{
					Kind: scenario.Error, Signature: "Hash Generation Error",
				},
			}
			row.Revision, err = tx.AddRevision(ctx, bug.ID, store.Revision{Candidate: scenario.Candidate{Scenario: sc, Minimal: true}})
			require.NoError(d.t, err)
		}
		require.NoError(d.t, tx.SetBugResult(ctx, row))
		require.NoError(d.t, tx.CancelWork(ctx, bug.ID))
		_, err = work.Refresh(ctx, tx, bug.ID)
		return err
	}))
}

// publish does not wait for what was put off, and returns our comments on the issue.
func (d *desk) publish(issue *github.Issue) (comments []string) {
	d.t.Helper()
	_, err := d.Store.Pool.Exec(d.t.Context(), "UPDATE publications SET not_before = now()")
	require.NoError(d.t, err)
	require.NoError(d.t, d.Publish(d.t.Context()))
	for _, c := range d.repo.Comments {
		if c.IssueNumber() == issue.Number && c.User.Login == githubtest.Bot {
			comments = append(comments, string(c.Body))
		}
	}
	return comments
}

func TestOneSummaryAndACommentOnlyWhenSomebodyMustAct(t *testing.T) {
	d := newDesk(t)
	issue := d.open()
	assert.Empty(t, d.publish(issue), "while it runs")

	d.found(issue, verdict.NeedsInfo, "Please add the configuration.")
	d.server.After = func(r *http.Request) bool { // a repository's own automation
		if strings.HasSuffix(r.URL.Path, "/comments") && r.Method == http.MethodPost {
			issue.Labels = nil
		}
		return false
	}
	comments := d.publish(issue)
	require.Len(t, comments, 1)
	assert.Contains(t, comments[0], "@reporter Please add the configuration.")
	assert.Equal(t, []string{"waiting-response"}, issue.LabelNames())

	d.found(issue, verdict.Reproduced, "", "+3.4.3", "3.5.0")
	comments = d.publish(issue)
	require.Len(t, comments, 1)
	for _, want := range []string{
		"**Reproduced.**", "| 3.4.3 | not affected |\n| 3.5.0 | affected |", "needs no cloud", "```hcl\n" + config +
			"```", fmt.Sprintf("(https://desk.example.com/issues/%d)", d.subject(issue).Issue.ID),
	} {
		assert.Contains(t, comments[0], want)
	}
	assert.Equal(t, []string{"confirmed"}, issue.LabelNames())

	d.found(issue, verdict.Reproduced, "", "+3.4.3", "3.5.0", "+3.6.0")
	d.publish(issue)
	d.found(issue, verdict.Reproduced, "", "+3.4.3", "3.5.0", "+3.5.1", "+3.6.0")
	comments = d.publish(issue)
	require.Len(t, comments, 2)
	assert.Contains(t, comments[0], "| 3.5.1, 3.6.0 | not affected |")
	assert.Contains(t, comments[1], "The fix is verified")
	assert.Equal(t, []string{"confirmed", "status/fixed"}, issue.LabelNames())
	assert.Equal(t, "open", issue.State)

	before := d.subject(issue).Bug
	d.sync()
	d.publish(issue)
	requests, _ := d.server.Requests()
	d.publish(issue)
	after, _ := d.server.Requests()
	assert.Equal(t, requests, after)
	assert.Equal(t, []any{before.Ticket, ""}, []any{d.subject(issue).Bug.Ticket, d.subject(issue).Bug.ClaimedIn}, "it does not answer itself")

	issue.State = "closed"
	d.repo.Comment(issue, "maintainer", "Fixed in 3.5.1.")
	d.sync()
	d.found(issue, verdict.Reproduced, "", "3.5.0", "3.5.1")
	comments = d.publish(issue)
	require.Len(t, comments, 3)
	assert.Contains(t, comments[2], "The fix does not hold")
	assert.Equal(t, []string{"confirmed"}, issue.LabelNames())

	d.found(issue, verdict.Inconclusive, "The runs were discarded.")
	comments = d.publish(issue)
	require.Len(t, comments, 3)
	assert.NotContains(t, comments[0], "affected")
	assert.Empty(t, issue.Labels)
}

func TestAReporterIsAskedOneQuestionWhenProbesFail(t *testing.T) {
	d := newDesk(t)
	issue := d.open()
	d.found(issue, verdict.Inconclusive, "No build.", "+3.5.0")
	assert.Empty(t, d.publish(issue), "there is nothing to ask")

	ctx, bug := t.Context(), d.subject(issue).Bug
	row := store.SetBugResultParams{ID: bug.ID, Symptom: bug.Symptom, Revision: bug.Revision, Measured: verdict.Strip{}}
	row.Search.Ended, row.Search.Tried, row.Search.Question = true, []string{"changing length"}, "What was the length before?"
	require.NoError(t, d.Store.InTx(ctx, func(tx *store.Tx) error {
		require.NoError(t, tx.SetBugResult(ctx, row))
		_, err := work.Refresh(ctx, tx, bug.ID)
		return err
	}))
	require.Equal(t, verdict.Inconclusive, d.subject(issue).Bug.Outcome)
	d.publish(issue)
	comments := d.publish(issue)
	require.Len(t, comments, 1)
	assert.Regexp(t, `@reporter .*changing length\. What was the length before\?`, comments[0])
	assert.NotContains(t, comments[0], "Not reproduced")
}

func TestWhereNothingIsWritten(t *testing.T) {
	d := newDesk(t)
	backfilled, locked, unclear, ruled, previewed := d.repo.Issues[0], d.open(), d.open(), d.open(), d.open()
	locked.Locked = true
	d.server.Before = func(_ int, _ http.ResponseWriter, r *http.Request) bool {
		assert.Equal(t, http.MethodGet, r.Method, r.URL.Path)
		return false
	}
	for _, issue := range []*github.Issue{backfilled, locked, ruled} {
		d.found(issue, verdict.Reproduced, "", "3.5.0")
	}
	d.found(unclear, verdict.Inconclusive, "No build.")
	_, ruleErr := triage.Decide(t.Context(), d.Store, "maintainer", []triage.Subject{d.subject(ruled)},
		triage.Decision{Do: triage.Rule, Ruling: workflow.ByDesign})
	require.NoError(t, ruleErr)
	d.publish(locked)

	d.found(previewed, verdict.Reproduced, "", "3.5.0")
	require.NoError(t, d.setMode(publish.Preview))
	d.publish(previewed)
	assert.Empty(t, d.repo.Comments)
	status, err := d.Status(t.Context(), d.repository.ID)
	samples := status.Preview
	require.NoError(t, err)
	require.Len(t, samples, 3)
	assert.Contains(t, samples[0].Summary, "**Reproduced.**")
}

func TestACommentIsNeverPostedTwice(t *testing.T) {
	d := newDesk(t)
	isPost := func(r *http.Request) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/comments")
	}
	for _, fault := range []string{"a crash", "a lost answer", "a 502", "a short rate limit", "a long rate limit"} {
		issue := d.open()
		d.found(issue, verdict.Reproduced, "", "3.5.0")
		ctx, crash := context.WithCancel(t.Context())
		struck := false
		d.server.After = func(r *http.Request) bool {
			if !isPost(r) || fault != "a crash" && fault != "a lost answer" {
				return false
			}
			if struck = true; fault == "a crash" {
				crash() // nothing more reaches the database
			}
			return true
		}
		d.server.Before = func(_ int, w http.ResponseWriter, r *http.Request) bool {
			wait := map[string]time.Duration{"a short rate limit": time.Minute, "a long rate limit": 3 * time.Hour}[fault]
			switch {
			case !isPost(r) || struck || wait == 0 && fault != "a 502":
				return false
			case wait == 0:
				w.WriteHeader(http.StatusBadGateway)
			default:
				d.server.Limit(w, http.StatusForbidden, wait)
			}
			struck = true
			return true
		}
		assert.Equal(t, fault == "a crash", d.Publish(ctx) != nil, fault)
		crash()
		d.server.Settle()
		d.server.Advance(3 * time.Hour)
		d.server.Before, d.server.After, d.GitHub = nil, nil, d.server.Client(t)
		require.True(t, struck, fault)
		assert.Len(t, d.publish(issue), 1, fault)
		assert.Equal(t, []string{"confirmed"}, issue.LabelNames(), fault)

		d.found(issue, verdict.Reproduced, "", "3.5.0", "3.6.0")
		assert.Contains(t, strings.Join(d.publish(issue), ""), "3.5.0, 3.6.0", fault)
		assert.Len(t, d.publish(issue), 1, fault)
	}
	_, early := d.server.Requests()
	assert.Zero(t, early)
}

func TestADeletedSummaryStaysDeleted(t *testing.T) {
	d := newDesk(t)
	issue := d.open()
	d.found(issue, verdict.Reproduced, "", "3.5.0")
	d.publish(issue)
	d.repo.DeleteComment(issue, d.repo.Comments[0])
	d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.1")
	assert.Empty(t, d.publish(issue))
}

func TestWritesKeepToGitHubsPace(t *testing.T) {
	server := githubtest.New(t)
	repo := server.Repository("o/r")
	repo.Open("reporter", "title", "")
	client, err := github.New(github.Config{URL: server.URL, Token: githubtest.Token})
	require.NoError(t, err)
	for n := 0; err == nil && n < 80; n++ {
		_, err = client.Post(t.Context(), repo.Name, 1, "text")
	}
	require.ErrorContains(t, err, "rate limit")
	assert.Less(t, len(repo.Comments), 80)
}

func TestDecisionsReachGitHub(t *testing.T) {
	d := newDesk(t)
	old, fresh := d.repo.Issues[0], d.open()
	d.repo.Roles["colleague"] = "triage"
	decide := func(issue *github.Issue, decision triage.Decision) int64 {
		id, err := triage.Decide(t.Context(), d.Store, "maintainer", []triage.Subject{d.subject(issue)}, decision)
		require.NoError(t, err)
		d.publish(issue)
		return id
	}
	decide(old, triage.Decision{Do: triage.Assign, Assignee: "maintainer"})
	decide(old, triage.Decision{Do: triage.Assign, Assignee: "@colleague"})
	assert.Equal(t, []string{"colleague"}, d.repo.Assignees[1])

	id := decide(fresh, triage.Decision{Do: triage.Duplicate, Of: new(d.subject(old))})
	assert.Contains(t, d.publish(fresh)[0], "\nDuplicate of #1\n")
	assert.Equal(t, []string{"duplicate"}, fresh.LabelNames())

	require.NoError(t, triage.Undo(t.Context(), d.Store, "maintainer", id))
	d.found(fresh, verdict.Reproduced, "", "3.5.0")
	assert.NotContains(t, strings.Join(d.publish(fresh), ""), "Duplicate")
	assert.Equal(t, []string{"confirmed"}, fresh.LabelNames())
}

func TestCommands(t *testing.T) {
	d := newDesk(t)
	issue := d.open()
	d.repo.Roles["triager"], d.repo.Roles["member"] = "triage", "read"
	say := func(author, text string) string {
		d.found(issue, verdict.Reproduced, "", "3.5.0")
		comment := d.repo.Comment(issue, author, text)
		comment.Association = "MEMBER" // which says nothing of a role
		payload := d.repo.Payload(t, github.Event{Action: "created", Issue: issue, Comment: comment})
		for range 2 {
			_, err := d.syncer.Receive(t.Context(), githubsync.Delivery{GUID: rand.Text(), Event: "issue_comment", Payload: payload})
			require.NoError(t, err)
			recent, err := d.Store.RecentDeliveries(t.Context(), store.RecentDeliveriesParams{Before: 1 << 30, Most: 1})
			require.NoError(t, err)
			require.NoError(t, d.syncer.Apply(t.Context(), recent[0].ID))
		}
		rows, _ := d.Store.Pool.Query(t.Context(), "DELETE FROM river_job WHERE kind = 'command' RETURNING args")
		commands, err := pgx.CollectRows(rows, pgx.RowTo[store.CommandArgs])
		require.NoError(t, err)
		require.LessOrEqual(t, len(commands), 1)
		for _, command := range commands {
			require.NoError(t, d.Obey(t.Context(), command))
		}
		bug := d.subject(issue).Bug
		return strings.Join(strings.Fields(fmt.Sprint(d.repo.Reactions[comment.ID], " ",
			bug.Work, " ", bug.Wanted, " ", bug.Assertion, " ", bug.Ruling)), " ")
	}
	for _, c := range [][3]string{
		{"member", "/reprodesk run", "idle []"},
		{"maintainer", "> /reprodesk run", "idle []"},
		{"maintainer", "/reprodesk close", "confused idle []"},
		{"maintainer", "/reprodesk assert 1 +", "confused idle []"},
		{"maintainer", "/reprodesk duplicate #99", "confused idle []"},
		{"triager", "/reprodesk run\nThanks!", "+1 queued []"},
		{"maintainer", "/reprodesk bisect", "+1 queued []"},
		{"maintainer", "/reprodesk run v3.6", "+1 queued [3.6.0]"},
		{"maintainer", "/reprodesk assert `random_password.long.length == 96`", "+1 queued [3.6.0] random_password.long.length == 96"},
		{"maintainer", "/reprodesk duplicate #1", "+1 idle [3.6.0] random_password.long.length == 96 duplicate"},
	} {
		assert.Equal(t, c[2], say(c[0], c[1]), c[1])
	}
}

func TestALockedIssueIsToldThatTheBugIsBack(t *testing.T) {
	for _, as := range []string{"a token", "an App"} {
		d := newDesk(t)
		if as == "an App" {
			var err error
			d.GitHub, err = github.New(d.server.AppConfig(t))
			require.NoError(t, err)
		}
		issue := d.open()
		d.found(issue, verdict.Reproduced, "", "3.5.0")
		d.publish(issue)
		issue.State, issue.Locked = "closed", true
		d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.1")
		require.Len(t, d.publish(issue), 1)

		d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.1", "3.6.0")
		d.server.After = func(r *http.Request) bool {
			return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/issues")
		}
		d.publish(issue) // The answer to the new issue is lost.
		d.server.After = nil
		d.publish(issue)
		d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.1", "3.6.0", "3.6.1")
		comments := d.publish(issue)
		assert.Contains(t, comments[0], "3.6.1", "the summary is kept up to date")
		told := comments[1:]
		for _, opened := range d.repo.Issues[2:] {
			told = append(told, string(opened.Body))
		}
		require.Len(t, told, 1, as)
		assert.Contains(t, told[0], "The bug is back")
	}
}

func TestACommentWhoseConclusionHasChangedIsCorrected(t *testing.T) {
	d := newDesk(t)
	issue := d.open()
	d.found(issue, verdict.Reproduced, "", "3.5.0")
	d.publish(issue)
	d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.2")
	require.Contains(t, d.publish(issue)[1], "The fix is verified")
	copied := d.repo.Comment(issue, "stranger", "<!-- reprodesk copied -->\nNot ours.")

	issue.State = "closed"
	d.sync()
	d.found(issue, verdict.Reproduced, "", "3.5.0", "+3.5.1", "+3.5.2")
	comment := d.publish(issue)[1]
	assert.Contains(t, comment, "3.5.1")
	assert.NotContains(t, comment, "no longer holds")

	d.found(issue, verdict.Inconclusive, "The runs could not tell.")
	assert.Contains(t, d.publish(issue)[1], "This no longer holds")
	assert.NotContains(t, string(copied.Body), "no longer holds")
}

func TestARepositoryThatIsAddedAgainGetsNoSecondComment(t *testing.T) {
	d := newDesk(t)
	d.server.Advance(time.Hour) // The issue then counts as new both times.
	issue := d.open()
	d.found(issue, verdict.Reproduced, "", "3.5.0")
	require.Len(t, d.publish(issue), 1)

	require.NoError(t, d.syncer.Remove(t.Context(), d.repository.ID))
	var err error
	d.repository, err = d.syncer.Add(t.Context(), d.repo.Name, githubsync.Settings{})
	require.NoError(t, err)
	d.sync()
	require.NoError(t, d.setMode(publish.Preview))
	require.NoError(t, d.setMode(publish.On))
	d.found(issue, verdict.Reproduced, "", "3.4.3", "3.5.0")
	comments := d.publish(issue)
	require.Len(t, comments, 1)
	assert.Contains(t, comments[0], "3.4.3")
}
