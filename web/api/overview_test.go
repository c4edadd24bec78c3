package api_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSavedViews(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	const name = "Open / mine & yours"
	d.want(204, "POST", "/views", object{"name": name, "query": "is:closed"})
	d.want(204, "POST", "/views", object{"name": name, "query": "is:open"})
	require.Contains(t, d.want(422, "POST", "/views", object{"name": "Bad", "query": "colour:red"}).body, "no qualifier colour")
	require.JSONEq(t, `[{"name": "`+name+`", "query": "is:open"}]`, d.get("/views").at("items"))
	require.Contains(t, d.get("//").body, "Open / mine &amp; yours")
	d.as("reader", "private").want(403, "GET", "/views", nil)

	d.want(204, "DELETE", "/views?name="+url.QueryEscape(name), nil)
	d.want(404, "DELETE", "/views?name="+url.QueryEscape(name), nil)
	require.Equal(t, "[]", d.get("/views").at("items"))
}

func TestActivity(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "One")
	d.put("acme/secret", 2, "Two")
	d.put("acme/open", 3, "Three")
	d.want(200, "POST", "/decisions", object{"issue_ids": []int{1, 2}, "do": "assign", "assignee": "maintainer"})
	d.want(200, "POST", "/decisions", object{"issue_ids": []int{3}, "do": "accept"})
	d.want(200, "POST", "/decisions", object{"issue_ids": []int{1}, "do": "accept"})
	d.want(204, "POST", "/decisions/3/undo", nil)
	// A decision whose issues are gone does not end the list.
	d.sql("DELETE FROM issues WHERE id = 3")

	first := d.get("/decisions?limit=1")
	require.Equal(t, `[[3,"bot (token)","bot (token)"]]`, first.at("items.#.[id,actor,undone_by]"))
	last := d.get("/decisions?limit=1&cursor=" + first.at("next"))
	require.Equal(t, `[[1,["One","Two"]]]`, last.at("items.#.[id,issues.#.title]"))
	require.Contains(t, last.at("items.0.text"), "maintainer")
	require.Empty(t, last.at("next"))
	d.as("reader", "private").want(403, "GET", "/decisions", nil)
}

func TestInsightsAndTheHeatMap(t *testing.T) {
	d := openDesk(t, unlimited)
	d.put("acme/secret", 1, "A secret bug")
	for number := range 51 {
		d.put("acme/open", number+1, fmt.Sprint("Bug ", number))
	}
	d.sql(`UPDATE bugs SET outcome = 'reproduced', affected = '{3.5.0}', sketch = '[
		{"version": "3.5.0", "verdict": "affected", "measured": true}, {"version": "3.5.1", "verdict": "not_affected", "measured": true}]'`)
	d.sql("INSERT INTO releases (provider, version, has_build) SELECT 'hashicorp/random', '3.5.' || n, true FROM generate_series(0, 30) n")
	insider := d.as("reader", "private")

	const sums = "[bugs,reproduced,outcomes.0.name,resources.0.name,resources.0.count]"
	require.Equal(t, `[51,51,"reproduced","random_password",51]`, d.get("/insights").at(sums))
	require.Equal(t, `[52,52,"reproduced","random_password",52]`, insider.get("/insights?provider=Random").at(sums))
	require.Equal(t, "[0,[]]", d.get("/insights?provider=hashicorp/time").at("[bugs,outcomes]"))

	const path = "/providers/hashicorp/random/heat-map"
	require.Equal(t, `["3.5.30","3.5.1","3.5.0"]`, d.get(path).at("[newest,columns.0.version,older]"))
	first := d.get(path + "?to=v3.5.0")
	require.Equal(t, `[51,50,"3.5.0",51,"3.5.30"]`, first.at("[issues,rows.#,columns.0.version,columns.0.bugs,newer]"))
	require.Equal(t, `["affected","measured","affected","fixed"]`, first.at("rows.0.spots.[0.answer,0.basis,0.cell.verdict,1.answer]"))
	last := d.get(path + "?to=3.5.0&cursor=" + first.at("next"))
	require.Equal(t, "[1]", last.at("[rows.#,next]"))
	require.NotContains(t, first.body+last.body, "secret")
	require.Equal(t, "[52,52]", insider.get(path+"?to=3.5.0").at("[issues,columns.0.bugs]"))
	d.want(422, "GET", path+"?to=latest", nil)
}

func TestJobs(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "admin")
	d.put("acme/secret", 1, "A bug")
	d.want(200, "POST", "/issues/1/run", "{}")
	const job = `items.#(kind=="reproduce")`
	path := "/jobs/" + d.get("/jobs").at(job+".id")
	d.sql(`UPDATE river_job SET state = 'discarded', attempt = 1, finalized_at = now(), errors = ` +
		`ARRAY['{"error": "no space"}'::jsonb] WHERE kind = 'reproduce'`)
	d.sql("UPDATE bugs SET work = 'failed'")
	failed := d.get("/jobs")
	require.Equal(t, `["discarded","no space",1,"A bug"]`, failed.at(job+".[state,error,issue_id,title]"))
	require.Equal(t, "1", failed.at("counts.discarded"))
	d.as("maintainer", "triage").want(403, "GET", "/jobs", nil)

	d.want(409, "POST", path+"/cancel", nil)
	d.want(204, "POST", path+"/retry", nil)
	require.Equal(t, []string{"available", "queued"}, []string{d.get("/jobs").at(job + ".state"), d.get("/issues/1").at("work")})
	d.want(204, "POST", path+"/cancel", nil)
	require.Equal(t, []string{"", "idle"}, []string{d.get("/jobs").at(job), d.get("/issues/1").at("work")})
	d.want(404, "POST", "/jobs/999/retry", nil)
}

func TestOnlyAJobThatWaitsOrHasFailedIsRetried(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "admin")
	d.put("acme/open", 1, "A bug")
	d.want(200, "POST", "/issues/1/run", "{}")
	for state, finalized := range map[string]string{"running": "NULL", "completed": "now()", "cancelled": "now()"} {
		d.sql(fmt.Sprintf("UPDATE river_job SET state = '%s', finalized_at = %s; UPDATE bugs SET work = 'running'", state, finalized))
		require.Contains(t, d.want(409, "POST", "/jobs/1/retry", nil).body, "is "+state)
		require.Equal(t, 409, d.submit("//jobs/1/retry", "").status)
		require.Equal(t, []string{"", "running"}, []string{d.get("/jobs").at("counts.available"), d.get("/issues/1").at("work")})
	}
	d.sql("UPDATE river_job SET state = 'discarded', finalized_at = now()")
	d.want(200, "POST", "/issues/1/run", "{}")
	require.Contains(t, d.want(409, "POST", "/jobs/1/retry", nil).body, "A later request")
}

func TestJobsComeInPages(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "admin")
	for number := range 4 {
		d.want(200, "POST", fmt.Sprint("/issues/", d.put("acme/open", number+1, "A bug"), "/run"), "{}")
	}
	d.sql("UPDATE river_job SET state = 'retryable' WHERE args ->> 'bug_id' = '3'")
	first := d.get("/jobs?limit=2")
	require.Equal(t, `[[1,2],{"available":3,"retryable":1}]`, first.at("[items.#.issue_id,counts]"))
	d.want(200, "POST", "/issues/1/cancel", nil) // a job that leaves moves no later page
	require.Equal(t, "[[3,4]]", d.get("/jobs?limit=2&cursor="+first.at("next")).at("[items.#.issue_id,next]"))
	require.Equal(t, "[3]", d.get("/jobs?state=retryable").at("items.#.issue_id"))
}
