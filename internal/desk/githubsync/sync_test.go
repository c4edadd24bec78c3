package githubsync_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/github"
)

func TestASyncMakesUpForMissedDeliveries(t *testing.T) {
	d := newDesk(t)
	edited, discussed := d.repo.Open("reporter", title, bare), d.repo.Open("reporter", title, report)
	chatted, deleted, moved := d.repo.Open("reporter", title, report),
		d.repo.Open("reporter", "spam", ""), d.repo.Open("reporter", title, report)
	regretted := d.repo.Comment(discussed, "user", "My password is in here.")
	d.repo.Comment(moved, "user", "It is another provider's.")
	other := d.server.Repository("hashicorp/terraform-provider-time")
	d.add(other.Name)
	d.server.Advance(time.Minute)
	d.sync(false)
	d.requireSame()
	d.queued()
	bugOfMoved := d.text("SELECT bug_id::text FROM issues WHERE number = 5")

	edited.Body = report
	d.repo.Touch(&edited.Post)
	d.repo.DeleteComment(discussed, regretted)
	d.repo.Comment(chatted, "user", "Any news?")
	d.repo.Open("reporter", title, report)
	d.repo.Rename("someone/terraform-provider-random")
	require.NoError(t, d.Sync(t.Context(), d.add(name), githubsync.SyncOptions{}))
	d.requireSame()
	assert.Equal(t, "1, 6", d.queued())

	d.repo.Delete(deleted)
	d.repo.Transfer(moved, other)
	chatted.Reactions.Total = 3 // this changes no time
	d.exec("UPDATE syncs SET full_synced_at = now() - interval '8 days'")
	d.sync(false)
	d.requireSame()
	assert.Equal(t, "hashicorp/random", d.text("SELECT provider FROM repositories WHERE name = $1", d.repo.Name))
	d.repo = other
	d.sync(false)
	d.requireSame()
	assert.Equal(t, bugOfMoved, d.text("SELECT bug_id::text FROM issues WHERE github_id = $1", other.Issues[0].ID))
}

func TestARateLimitPutsTheSyncOff(t *testing.T) {
	d := newDesk(t)
	d.repo.Open("reporter", title, report)
	id := d.add(name)
	d.server.Before = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		limited := strings.HasSuffix(r.URL.Path, "/comments")
		if limited {
			d.server.Limit(w, http.StatusTooManyRequests, 3*time.Hour)
		}
		return limited
	}
	require.ErrorContains(t, d.Sync(t.Context(), id, githubsync.SyncOptions{}), "rate limit")
	d.requireSame()
	assert.Contains(t, d.text("SELECT problem FROM syncs WHERE due_at > now() + interval '2 hours'"), "rate limit")

	const syncs = "SELECT count(*)::text FROM river_job WHERE kind = 'sync'"
	require.NoError(t, d.Tend(t.Context()))
	assert.Equal(t, "0", d.text(syncs))
	d.exec("UPDATE syncs SET due_at = now()")
	require.NoError(t, d.Tend(t.Context()))
	require.NoError(t, d.Tend(t.Context()))
	assert.Equal(t, "1", d.text(syncs))
}

func TestASyncTakesOverAnImportedIssue(t *testing.T) {
	d := newDesk(t)
	d.repo.Private = true
	issue := d.repo.Open("reporter", title, report)
	d.repo.Comment(issue, "user", "Same here.")
	saved, err := d.GitHub.Thread(t.Context(), string(issue.URL), nil)
	require.NoError(t, err)
	stored, err := ingest.Import(t.Context(), d.Store, saved, ingest.Options{Fetched: true})
	require.NoError(t, err)
	assert.Equal(t, "true", d.text("SELECT private::text FROM repositories"))
	d.sync(false)
	d.requireSame()
	assert.Equal(t, fmt.Sprint(stored.BugID), d.text("SELECT id::text FROM bugs"))
}

func TestClaimsFromPullRequestsChangelogsAndMilestones(t *testing.T) {
	d := newDesk(t)
	open := func() *github.Issue { return d.repo.Open("reporter", title, report) }
	closed, named, hearsay, planned, slipped, dropped := open(), open(), open(), open(), open(), open()
	fix, other := d.repo.Pull("user", "Truncate", "Fixes #1"), d.repo.Pull("maintainer", "Refactor", "")
	d.repo.Pull("user", "Given up", "Fixes #6").State = "closed"
	d.repo.Comment(named, "maintainer", fmt.Sprint("Fixed by #", other.Number))
	d.repo.Comment(hearsay, "user", fmt.Sprint("Fixed by #", other.Number))
	planned.Milestone = d.repo.Milestone("v3.6.0")
	slipped.Milestone, dropped.Milestone = planned.Milestone, planned.Milestone
	dropped.State, dropped.StateReason = "closed", "not_planned"
	d.repo.Release("v3.5.0", "")
	d.sync(false)
	assert.Equal(t, "pending #7 pull_request user", d.claims(closed))
	assert.Equal(t, "pending 3.6.0 milestone maintainer", d.claims(planned))

	d.repo.Merge(fix)
	d.repo.Merge(other)
	d.repo.Files["CHANGELOG.md"] = "## 3.6.0 (Unreleased)\n* truncate [GH-7]\n"
	d.repo.Files["CHANGELOG-v2.md"] = "## 2.9.0 (May 1, 2020)\n* refactor ([#8](" + d.server.URL + "/" + name + "/issues/8))\n"
	d.sync(false)
	assert.Equal(t, "pending #7 pull_request user, pending 3.6.0 #7 changelog maintainer", d.claims(closed))
	assert.Equal(t, "fixed 2.9.0 #8 changelog maintainer, pending #8 thread maintainer", d.claims(named))
	assert.Equal(t, "fixed 2.9.0 #8 changelog user, pending #8 thread user", d.claims(hearsay))

	planned.State = "closed"
	d.repo.Touch(&planned.Post)
	release := d.repo.Release("v3.6.0", "## 3.6.0 (Unreleased)\n* truncate (#7)")
	d.deliver(d.issueEvent("closed", planned), d.event("release", github.Event{Action: "published", Release: release}))
	assert.Equal(t, "fixed 3.6.0 #7 changelog maintainer, pending #7 pull_request user", d.claims(closed))
	assert.Equal(t, "fixed 3.6.0 milestone maintainer", d.claims(planned))
	assert.Empty(t, d.claims(slipped))
	assert.Empty(t, d.claims(dropped))
	assert.Equal(t, "fix_claimed 3.6.0",
		d.text("SELECT fix_status || ' ' || claimed_in FROM bugs JOIN issues ON bug_id = bugs.id WHERE number = 1"))
	assert.Equal(t, "3.5.0, 3.6.0",
		d.text("SELECT version FROM releases WHERE provider = 'hashicorp/random' AND published_at IS NOT NULL ORDER BY 1"))
	assert.Equal(t, "2", d.text("SELECT count(*)::text FROM river_job WHERE kind = 'poll_releases'"))

	d.deliver(d.event("release", github.Event{Action: "deleted", Release: release}),
		d.event("release", github.Event{Action: "released", Release: release}))
	assert.Equal(t, "pending 3.6.0 milestone maintainer", d.claims(planned))
}

func TestAPulumiRepositorysReleasesAreNotTheProviders(t *testing.T) {
	d := newDesk(t)
	d.repo = d.server.Repository("pulumi/pulumi-random")
	issue := d.repo.Open("reporter", title, report)
	d.repo.Merge(d.repo.Pull("maintainer", "Fix", "Fixes #1"))
	d.repo.Release("v4.16.0", "* fix (#2)")
	_, err := d.Add(t.Context(), d.repo.Name, githubsync.Settings{Provider: "hashicorp/random"})
	require.NoError(t, err)
	d.sync(false)
	assert.Contains(t, d.claims(issue), "fixed 4.16.0 #2")
	assert.Equal(t, "hashicorp/random ", d.text("SELECT provider || ' ' || claimed_in FROM bugs"))
	assert.Empty(t, d.text("SELECT version FROM releases"))
}

func TestWhatAPulumiReleaseWraps(t *testing.T) {
	d := newDesk(t)
	d.repo.Tags = map[string]string{"v3.5.0": "aaa", "v3.5.1": "bbb"}
	d.repo = d.server.Repository("pulumi/pulumi-random")
	d.repo.Submodules = map[string]github.Submodule{
		"upstream@v4.13.0": {Repository: name, Commit: "bbb"}, "upstream@v4.14.0": {Repository: name, Commit: "untagged"},
	}
	d.repo.Release("v4.11.0", "* Upgrade terraform-provider-random to v3.4.3 by @bot in "+d.server.URL+"/pulumi/pulumi-random/pull/5")
	for _, tag := range []string{"v4.12.0", "v4.13.0", "v4.14.0"} {
		d.repo.Release(tag, "")
	}
	d.sync(false)
	assert.Equal(t, "4.11.0 3.4.3, 4.12.0 , 4.13.0 3.5.1, 4.14.0 ", d.text("SELECT version || ' ' || wraps FROM github_releases ORDER BY 1"))
}

func TestARevertedPullRequestIsNoFix(t *testing.T) {
	d := newDesk(t)
	issue := d.repo.Open("reporter", title, report)
	d.repo.Merge(d.repo.Pull("maintainer", "Truncate", "Fixes #1"))
	d.repo.Comment(issue, "maintainer", "Fixed by #2")
	issue.State, issue.Milestone = "closed", d.repo.Milestone("v3.6.0")
	d.repo.Release("v3.6.0", "* truncate (#2)")
	revert := d.repo.Pull("maintainer", `Revert "Truncate"`, "Reverts "+name+"#2")
	d.sync(false)
	fixed := d.claims(issue)
	require.Contains(t, fixed, "fixed 3.6.0 #2")

	d.repo.Merge(revert)
	d.sync(false)
	assert.Empty(t, d.claims(issue))

	d.repo.Merge(d.repo.Pull("maintainer", `Revert "Revert "Truncate" (#3)"`, ""))
	d.sync(false)
	assert.Equal(t, fixed, d.claims(issue))
}

func TestAPullRequestThatIsLinkedInTheSideBarCounts(t *testing.T) {
	d := newDesk(t)
	issue, pull := d.repo.Open("reporter", title, report), d.repo.Pull("maintainer", "Truncate", "No keyword here.")
	d.sync(false)
	d.repo.SideBar = map[int32][]int32{pull.Number: {issue.Number}}
	d.repo.Merge(pull)
	d.repo.Release("v3.6.0", "* truncate (#2)")
	d.sync(false)
	assert.Equal(t, "fixed 3.6.0 #2 changelog maintainer, pending #2 pull_request maintainer", d.claims(issue))
}

func TestAPrivateMembersWordIsAMaintainers(t *testing.T) {
	d := newDesk(t)
	issue := d.repo.Open("reporter", title, report)
	require.EqualValues(t, "NONE", d.repo.Comment(issue, "discreet", "Fixed in 3.5.1.").Association)
	for _, row := range [][2]string{{"read", "user"}, {"write", "maintainer"}, {"read", "user"}} {
		d.repo.Roles["discreet"] = row[0]
		d.sync(true)
		assert.Equal(t, "fixed 3.5.1 thread "+row[1], d.claims(issue))
	}
}

func TestAnIssuesTypeCountsAsItsLabelWould(t *testing.T) {
	d := newDesk(t)
	const outcomes = "SELECT coalesce(facts ->> 'not_a_bug', '') <> '' FROM readings ORDER BY issue_id"
	open := func() *github.Issue {
		return d.repo.Open("reporter", "Emoji in random_pet", "It would be nice to have emoji.")
	}
	_, labelled, typed := open(), open(), open()
	labelled.Labels = []github.Label{{Name: "bug"}}
	d.sync(false)
	require.Equal(t, []bool{true, false, true}, column[bool](d, outcomes))
	typed.Type.Name = "Bug"
	d.deliver(d.issueEvent("typed", typed))
	assert.Equal(t, []bool{true, false, false}, column[bool](d, outcomes))
}
