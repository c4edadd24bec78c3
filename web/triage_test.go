package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// withTwoAlike returns a signed-in visitor of a desk with no workers, where issue 2 repeats issue 1.
func withTwoAlike(t *testing.T) *visitor {
	t.Helper()
	v := visit(t, storetest.New(t)).signIn("maintainer")
	put(t, v.store, report, thread.Post{
		Author: "maintainer", Association: "MEMBER", Text: "This has been released in v3.5.1 of the provider.",
	})
	v.submit(v.get("/import"), "/import", "text", strings.Replace(report, "Long passwords fail to create", "Hash error", 1))
	return v
}

// decide posts the list's form for some issues.
func (v *visitor) decide(issues string, pairs ...string) response {
	form := v.get("/").form(v.t, "/triage")
	form["issue"] = strings.Fields(issues)
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return v.post("/triage", form)
}

func (v *visitor) finds(query string) int {
	return strings.Count(v.get("/?q="+url.QueryEscape(query)).body, "data-row")
}

func TestTriageInBulkWithUndo(t *testing.T) {
	v := withTwoAlike(t)
	accepted := v.decide("1 2", "do", "accept")
	require.Equal(t, []int{0, 2, 2}, []int{v.finds("queue:new"), v.finds("is:accepted is:open"), v.finds("")})

	snoozed := v.decide("2", "snooze", "7")
	require.Equal(t, 1, v.finds("is:snoozed"))
	require.Contains(t, v.submit(accepted, "/decisions/1/undo").text(), "decided on since")
	require.Equal(t, 1, v.finds("is:accepted"), "an undo that was refused changed something")
	require.Contains(t, v.submit(snoozed, "/decisions/2/undo").text(), "Undone: Snoozed until")
	v.submit(accepted, "/decisions/1/undo")
	require.Equal(t, 2, v.finds("queue:new"))
	require.Contains(t, v.submit(accepted, "/decisions/1/undo").text(), "undone already")

	v.decide("1", "snooze", "1")
	_, err := v.store.Pool.Exec(t.Context(), "UPDATE bugs SET snoozed_until = snoozed_until - interval '25 hours'")
	require.NoError(t, err)
	require.Equal(t, 2, v.finds("queue:new"), "a snooze did not end")

	v.decide("1", "do", "take")
	v.decide("2", "assignee", "@Other") // Enter in the field
	require.Equal(t, []int{1, 1}, []int{v.finds("assignee:me"), v.finds("assignee:other")})
	require.Regexp(t, "Assigned to Other by maintainer.*Accepted by maintainer.*Undone by maintainer", v.get("/activity").text())

	require.Equal(t, http.StatusNotFound, v.decide("1 99", "do", "accept").StatusCode)
	require.Zero(t, v.finds("is:accepted"))
	require.Equal(t, "/", v.decide("1", "do", "restore", "back", "//other.test/page").Request.URL.Path)
}

func TestDuplicates(t *testing.T) {
	v := withTwoAlike(t)
	require.Regexp(t, "May be the same bug.*Long passwords.*Claimed in 3.5.1.*the same error", v.get("/issues/2").text())
	for of, want := range map[string]string{"report 2": "of itself", "#99": "has no issue", "that one": "names no issue"} {
		require.Contains(t, v.decide("2", "do", "duplicate", "of", of).text(), want)
	}
	marked := v.decide("2", "of", "https://github.com/hashicorp/terraform-provider-random/issues/1#issuecomment-5")
	require.Contains(t, v.get("/issues/2").text(), "A duplicate of #1")
	require.Regexp(t, "1 duplicate.*Hash error", v.get("/issues/1").text())
	require.Contains(t, v.get("/issues/2/fixed?version=3.5.1").text(), "3.5.1 is said to be fixed")
	require.Contains(t, v.decide("1", "of", "report 2").text(), "is a duplicate itself")

	v.submit(marked, "/decisions/1/undo")
	require.Equal(t, []int{0, 2}, []int{v.finds("is:duplicate"), v.finds("job:queued")})
}

func TestNotesViewsAndFacets(t *testing.T) {
	v := withTwoAlike(t)
	stranger := visit(t, v.store)
	noted := v.submit(v.get("/issues/1"), "/issues/1/notes", "text", "Ask legal <first>")
	require.Contains(t, noted.text(), "Ask legal <first>")
	require.NotContains(t, stranger.get("/issues/1").text(), "Ask legal")
	require.NotContains(t, v.submit(noted, "/issues/1/notes/1/delete").text(), "Ask legal")

	found := v.get("/?q=bcrypt")
	require.Regexp(t, "Symptom ?Error 2 ?Status ?Fix claimed 1 ?Unknown 1 ?Resource ?random_password 2", found.text())
	saved := v.submit(found, "/views", "name", "Hashing")
	require.Contains(t, v.get("/").text(), "Hashing")
	require.NotContains(t, stranger.get("/").text(), "Hashing")
	require.NotContains(t, v.submit(saved, "/views/delete").text(), "Hashing")
}

func TestWhatChangedSinceTheLastVisit(t *testing.T) {
	v := withTwoAlike(t)
	_, err := v.store.Pool.Exec(t.Context(), `UPDATE visits SET last_at = now() - interval '1 day';
		UPDATE bugs SET changed_at = now() - interval '2 days' WHERE id = 1`)
	require.NoError(t, err)
	for range 2 { // it lasts for the whole visit
		require.Equal(t, 1, strings.Count(v.get("/").text(), "Changed since your last visit"))
	}
	require.Contains(t, v.get("/?q=is:changed").text(), "Hash error")
}

func TestACorrectionOutlastsTheNextReading(t *testing.T) {
	v := withTwoAlike(t)
	form := v.get("/issues/1/facts")
	refused := v.submit(form, "/issues/1/facts", "reported_version", "latest")
	require.Contains(t, refused.text(), "is not a version")
	v.submit(form, "/issues/1/facts", "reported_version", "v3.4", "symptom", "crash")
	put(t, v.store, strings.Replace(report, "96", "99", 1))
	require.Regexp(t, "Reported on ?3.4.0 Corrected", v.get("/issues/1").text())
	require.Equal(t, 1, v.finds("symptom:crash"))
	v.submit(form, "/issues/1/facts")
	require.Zero(t, v.finds("symptom:crash"))
}

func TestWorkersAndInsights(t *testing.T) {
	v := withTwoAlike(t)
	_, err := v.store.Pool.Exec(t.Context(), `
		UPDATE river_job SET state = 'discarded', finalized_at = now(), attempt = 6,
			errors = ARRAY['{"error": "the disk is full"}'::jsonb] WHERE id = 1;
		UPDATE bugs SET work = 'failed', progress = 'out of room' WHERE id = 1`)
	require.NoError(t, err)
	page := v.get("/workers")
	require.Regexp(t, "Failed ?1.*Long passwords.*the disk is full.*Waiting ?1.*Hash error", page.text())
	require.Contains(t, v.get("/issues/1").text(), "out of room")
	v.submit(page, "/jobs/1/retry")
	require.Equal(t, 2, v.finds("job:queued"))
	require.Regexp(t, "No job has failed.*Waiting ?1", v.submit(page, "/jobs/2/cancel").text())
	require.Equal(t, 1, v.finds("job:queued"))

	_, err = v.store.Pool.Exec(t.Context(), `
		UPDATE bugs SET outcome = 'reproduced' WHERE id = 1;
		UPDATE bugs SET outcome = 'inconclusive', reason = 'The reported 3.5.0 has no build here. More follows.' WHERE id = 2;
		UPDATE issues SET opened_at = '2026-01-01';
		INSERT INTO releases (provider, version, has_build, published_at) VALUES ('hashicorp/random', '3.5.1', true, '2026-01-11')`)
	require.NoError(t, err)
	require.Regexp(t, "Reproduced ?50%.*To a fix ?10 days.*random_password ?2.*The reported … has no build here ?1", v.get("/insights").text())
}

func TestAFacetOfManyIssuesIsCountedWhenAskedFor(t *testing.T) {
	s := storetest.New(t)
	_, err := s.Pool.Exec(t.Context(), `WITH made AS (INSERT INTO bugs (symptom) SELECT 'crash' FROM generate_series(1, 1001) RETURNING id)
		INSERT INTO issues (bug_id, title, body) SELECT id, 'It crashes', '' FROM made`)
	require.NoError(t, err)
	v := visit(t, s)
	require.Regexp(t, "Symptom ?Count by symptom", v.get("/").text())
	require.Regexp(t, "Symptom ?Crash 1001 ?Status ?Count by status", v.get("/?facet=symptom").text())
	require.Contains(t, v.get("/?facet=resource").text(), "None has a resource")
	require.Equal(t, http.StatusNotFound, v.get("/menu?facet=colour").StatusCode)
}
