package githubsync_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
)

// story plays out a repository's life, and returns its deliveries in order.
func (d *desk) story() (all []githubsync.Delivery) {
	tell := func(delivery githubsync.Delivery) { all = append(all, delivery) }
	change := func(action string, issue *github.Issue) {
		d.repo.Touch(&issue.Post)
		tell(d.issueEvent(action, issue))
	}
	issue := d.repo.Open("reporter", title, bare)
	tell(d.issueEvent("opened", issue))
	for _, label := range []github.Label{{Name: "bug"}, {Name: "triage"}} { // within the same second
		issue.Labels = append(issue.Labels, label)
		tell(d.event("issues", github.Event{Action: "labeled", Issue: issue, Label: &label}))
	}
	comment := d.repo.Comment(issue, "reporter", "One moment.")
	tell(d.commentEvent("created", issue, comment))
	comment.Body = config // again within the second
	tell(d.commentEvent("edited", issue, comment))
	secret := d.repo.Comment(issue, "user", "a regretted remark")
	tell(d.commentEvent("created", issue, secret))
	d.repo.DeleteComment(issue, secret)
	tell(d.commentEvent("deleted", issue, secret))
	d.repo.Rename("someone/terraform-provider-random")
	tell(d.event("repository", github.Event{Action: "renamed"}))
	issue.Milestone = d.repo.Milestone("v3.6.0")
	change("milestoned", issue)
	issue.State = "closed"
	change("closed", issue)
	issue.State, issue.Title = "open", title+", again"
	change("reopened", issue)

	spam := d.repo.Open("user", "a regretted issue", report)
	tell(d.issueEvent("opened", spam))
	tell(d.commentEvent("created", spam, d.repo.Comment(spam, "user", "a regretted comment")))
	d.repo.Delete(spam)
	change("deleted", spam)

	pull := d.repo.Pull("maintainer", "Truncate", "Fixes #1")
	tell(d.event("pull_request", github.Event{Action: "opened", Pull: &github.Pull{Issue: *pull}}))
	tell(d.commentEvent("created", pull, d.repo.Comment(pull, "user", "Thanks")))
	d.repo.Merge(pull)
	tell(d.event("pull_request", github.Event{Action: "closed", Pull: &github.Pull{Issue: *pull, MergedAt: pull.PullRequest.MergedAt}}))
	tell(d.event("release", github.Event{Action: "published", Release: d.repo.Release("v3.5.1", "* truncate (#3)")}))
	return all
}

func TestRedeliveryLatenessAndDisorderChangeNothing(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := newDesk(t)
			d.add(name)
			story := d.story()
			if seed == 1 {
				slices.Reverse(story)
			} else if seed > 1 {
				rand.New(rand.NewPCG(seed, 0)).Shuffle(len(story), func(i, j int) { story[i], story[j] = story[j], story[i] })
			}
			check := func() {
				d.requireSame()
				assert.Equal(t, "fixed 3.5.1 #3 changelog maintainer, pending #3 pull_request maintainer, pending 3.6.0 milestone maintainer",
					d.claims(d.repo.Issues[0]))
				assert.Empty(t, d.text("SELECT event || action FROM deliveries WHERE state = 'failed' OR position('regretted' IN payload) > 0"))
				assert.Equal(t, "1", d.text("SELECT count(*)::text FROM bugs"))
			}
			d.deliver(story...)
			check()
			assert.Equal(t, "1", d.queued())

			d.deliver(story...)
			for _, id := range column[int64](d, "SELECT id FROM deliveries WHERE payload IS NOT NULL") {
				require.NoError(t, d.Replay(t.Context(), id))
				d.work()
			}
			check()
			assert.Empty(t, d.queued())
		})
	}
}

func TestOnlyANewFactSetsOffARun(t *testing.T) {
	d := newDesk(t)
	old, lacking := d.repo.Open("reporter", title, report), d.repo.Open("reporter", title, bare)
	d.sync(false)
	edit := func(issue *github.Issue, action string, body github.Text) string {
		issue.Body = body
		d.repo.Touch(&issue.Post)
		d.deliver(d.issueEvent(action, issue))
		return d.queued()
	}
	say := func(issue *github.Issue, text string) string {
		d.deliver(d.commentEvent("created", issue, d.repo.Comment(issue, "reporter", text)))
		return d.queued()
	}
	old.Labels = []github.Label{{Name: "crash"}}
	assert.Empty(t, edit(old, "labeled", report))
	assert.Empty(t, say(old, "Any news?"))
	assert.Equal(t, "2", say(lacking, "Here it is:\n\n"+config))

	fresh := d.repo.Open("reporter", title, report)
	fresh.Labels = []github.Label{{Name: "question"}}
	assert.Equal(t, "3", edit(fresh, "opened", report))
	assert.Empty(t, edit(fresh, "edited", "Hello!\n\n"+report+"\nThank you."))
	assert.Equal(t, "3", edit(fresh, "edited", github.Text(strings.Replace(report, "96", "73", 1))))

	wish := d.repo.Open("reporter", "Feature request: support emoji in random_pet", "It would be nice to have a new argument for emoji.")
	wish.Labels = []github.Label{{Name: "bug"}}
	assert.Empty(t, edit(wish, "opened", wish.Body))
}

func TestOneAuthorCannotFillTheQueue(t *testing.T) {
	d := newDesk(t)
	d.server.CatchUp()
	for range 12 {
		d.deliver(d.issueEvent("opened", d.repo.Open("eager", title, report)))
	}
	d.deliver(d.issueEvent("opened", d.repo.Open("reporter", title, report)))
	for _, want := range []string{"1, 2, 3, 4, 5, 13", "6, 7, 8, 9, 10", "11, 12", ""} {
		require.NoError(t, d.Tend(t.Context()))
		assert.Equal(t, want, d.queued())
	}
}

func TestLinkedFilesAreFetchedForARunOnly(t *testing.T) {
	const gist = "0123456789abcdef0123"
	d := newDesk(t)
	d.server.Gists[gist] = map[string]string{"main.tf": "resource \"random_password\" \"long\" {\n  length = 97\n}\n"}
	body := bare + "Config: " + d.server.URL + "/gist/reporter/" + gist
	d.repo.Open("reporter", title, body)
	d.sync(false)
	const read = "SELECT number::text FROM readings JOIN issues ON id = issue_id WHERE facts::text LIKE '%length = 97%'"
	assert.Empty(t, d.text(read))

	issue := d.repo.Open("reporter", title, body)
	_, err := d.Receive(t.Context(), d.issueEvent("opened", issue))
	require.NoError(t, err)
	require.NoError(t, d.Apply(t.Context(), 1))
	d.server.Before = func(_ int, w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadGateway)
		return true
	}
	require.ErrorContains(t, d.Read(t.Context(), column[int64](d, "SELECT id FROM issues")...), "502")
	assert.Equal(t, "2", d.queued(), "it runs as it is")
	d.server.Before = nil
	d.work() // the job's next try
	assert.Equal(t, "2", d.text(read))
	assert.Equal(t, "2", d.queued())

	issue.Body = bare
	d.repo.Touch(&issue.Post)
	d.deliver(d.issueEvent("edited", issue))
	assert.Empty(t, d.text(read)+d.text("SELECT url FROM linked_files"))
}

func TestATransferKeepsTheBug(t *testing.T) {
	for _, order := range []string{"transferred first", "opened first", "to a repository that is not followed"} {
		t.Run(order, func(t *testing.T) {
			d := newDesk(t)
			from, to := d.repo, d.server.Repository("someone/terraform-provider-random")
			issue := from.Open("reporter", title, report)
			from.Comment(issue, "user", "Same here.")
			d.sync(false)
			bug, late := d.text("SELECT id::text FROM bugs"), d.issueEvent("edited", issue)
			moved := from.Transfer(issue, to)
			left := d.event("issues", github.Event{
				Action: "transferred", Issue: issue, Changes: github.Changes{NewIssue: moved, NewRepository: &to.Repository},
			})
			d.repo = to
			came := d.event("issues", github.Event{Action: "opened", Issue: moved, Changes: github.Changes{OldIssue: issue}})
			switch order {
			case "transferred first":
				d.add(to.Name)
				d.deliver(left, came, late)
			case "opened first":
				d.deliver(came, left, late)
			default:
				d.deliver(left, late)
			}
			d.requireSame()
			assert.Equal(t, bug, d.text("SELECT bug_id::text FROM issues"))
		})
	}
}

func TestLabelsMilestonesAndTheRepositoryItself(t *testing.T) {
	d := newDesk(t)
	issue := d.repo.Open("reporter", title, report)
	issue.Labels, issue.Milestone = []github.Label{{Name: "bug"}, {Name: "old"}}, d.repo.Milestone("v4.0.0")
	d.sync(false)
	public := d.issueEvent("edited", issue)
	d.deliver(
		d.event("label", github.Event{
			Action: "edited", Label: &github.Label{Name: "defect"}, Changes: github.Changes{Name: &github.Change{From: "bug"}},
		}),
		d.event("label", github.Event{Action: "deleted", Label: &github.Label{Name: "old"}}),
		d.event("milestone", github.Event{Action: "deleted", Milestone: issue.Milestone}),
	)
	assert.Equal(t, "{defect}", d.text("SELECT labels::text FROM issues"))
	assert.Empty(t, d.claims(issue))

	d.repo.Private, d.repo.UpdatedAt.Time = true, time.Now()
	d.deliver(d.event("repository", github.Event{Action: "privatized"}), public)
	assert.Equal(t, "true", d.text("SELECT private::text FROM repositories"))

	d.deliver(d.event("repository", github.Event{Action: "deleted"}), d.issueEvent("edited", issue))
	assert.Empty(t, d.text("SELECT name FROM repositories UNION ALL SELECT provider FROM bugs UNION "+
		"ALL SELECT event FROM deliveries WHERE payload IS NOT NULL"))
	assert.ErrorIs(t, d.Replay(t.Context(), 1), githubsync.ErrNoPayload)
}

func TestABurstOfDeliveriesIsStoredOnceEach(t *testing.T) {
	const distinct = 40
	d := newDesk(t)
	opened := d.issueEvent("opened", d.repo.Open("reporter", title, report))
	answers := make([]string, 2*distinct)
	var senders sync.WaitGroup
	for n := range answers {
		senders.Go(func() {
			delivery := githubsync.Delivery{GUID: fmt.Sprint(n / 2), Event: opened.Event, Payload: opened.Payload}
			if n/2%4 == 0 {
				delivery.Event = "ping"
			}
			var err error
			answers[n], err = d.Receive(t.Context(), delivery)
			assert.NoError(t, err)
		})
	}
	senders.Wait()
	for n := range distinct {
		first := "Queued."
		if n%4 == 0 {
			first = "The webhook works."
		}
		require.ElementsMatch(t, []string{first, "Received before."}, answers[2*n:2*n+2])
	}
	require.Equal(t, d.text("SELECT id::text FROM deliveries WHERE state = 'queued' ORDER BY 1"),
		d.text("SELECT args ->> 'delivery_id' FROM river_job ORDER BY 1"))
	require.Equal(t, "30", d.text("SELECT count(*)::text FROM river_job"))
}

func TestAReplayUndoesNoLaterDelivery(t *testing.T) {
	d := newDesk(t)
	release := &github.Release{ID: 7, Tag: "v3.5.1"}
	d.deliver(d.issueEvent("opened", d.repo.Open("reporter", title, report)),
		d.event("release", github.Event{Action: "unpublished", Release: release}),
		d.event("release", github.Event{Action: "published", Release: release}))
	require.NoError(t, d.Replay(t.Context(), 2))
	d.work()
	assert.Equal(t, "3.5.1", d.text("SELECT version FROM github_releases"))
}

func TestAFloodOfCommentsIsAppliedTogetherAndABadOneHoldsUpNoOther(t *testing.T) {
	d := newDesk(t)
	d.add(name)
	issue := d.repo.Open("reporter", title, bare)
	d.deliver(d.issueEvent("opened", issue))
	flood := func() (first int64) {
		for range 3 {
			_, err := d.Receive(t.Context(), d.commentEvent("created", issue, d.repo.Comment(issue, "user", "The same here.")))
			require.NoError(t, err)
		}
		return column[int64](d, `DELETE FROM river_job WHERE id = (SELECT min(id) FROM river_job WHERE kind = 'delivery')
			RETURNING (args->>'delivery_id')::bigint`)[0]
	}
	const counts = `SELECT count(*) || ' comments, ' || (SELECT count(*) FROM river_job WHERE kind = 'delivery') || ' jobs' FROM comments`

	require.NoError(t, d.Apply(t.Context(), flood()))
	assert.Equal(t, "3 comments, 0 jobs", d.text(counts))

	first := flood()
	d.exec("UPDATE deliveries SET payload = 'broken' WHERE id = $1", first+2)
	require.NoError(t, d.Apply(t.Context(), first))
	assert.Equal(t, "4 comments, 2 jobs", d.text(counts))
}
