package api_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func TestTriage(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "One")
	d.put("acme/open", 2, "Two")
	decide := func(decision object) string { return d.want(200, "POST", "/decisions", decision).at("id") }
	decide(object{"issue_ids": []int{1, 2}, "do": "assign", "assignee": "maintainer"})
	decide(object{"issue_ids": []int{2}, "do": "duplicate", "duplicate_of": 1})
	ruled := decide(object{"issue_ids": []int{1}, "do": "rule", "ruling": "upstream", "note": "Theirs"})
	require.Equal(t, `[["maintainer","duplicate",1],["maintainer","upstream","Theirs"]]`,
		d.get("/issues?sort=newest").at("items.#.[assignee,ruling,ruling_note,duplicate_of]"))
	d.want(204, "POST", "/decisions/"+ruled+"/undo", nil)
	require.Empty(t, d.get("/repositories/ACME/open/issues/1").at("ruling"))
	require.Equal(t, "bot (token)", d.get("/issues/1/events").at("items.0.actor"))

	require.Equal(t, "3.4.0", d.want(200, "PUT", "/issues/1/corrections", object{"reported_version": "v3.4.0"}).at("reported_version"))
	require.Equal(t, `["3.4.0","error"]`, d.get("/issues/1/facts").at("[corrections.reported_version,symptom.kind]"))
	require.Equal(t, "idle", d.want(200, "POST", "/issues/1/cancel", nil).at("work"))
	require.Equal(t, "queued", d.want(200, "POST", "/issues/1/run", "{}").at("work"))

	// A number keeps its digits, and what is read can be sent back.
	const steps = `[{"action": "apply", "files": {"main.tf": "# one\n"}}, {"action": "cloud", ` +
		`"cloud": {"address": "a_b.c", "set": {"n": 9007199254740993}}}]`
	d.want(200, "PUT", "/issues/1/scenario", `{"base_revision": 0, "scenario": {"steps": `+steps+`}}`)
	read := d.get("/issues/1/scenario")
	require.Contains(t, read.body, "9007199254740993")
	require.Contains(t, d.want(422, "PUT", "/issues/1/scenario", `{"base_revision": 1, "scenario": `+read.at("scenario")+`}`).body,
		"Nothing has changed")
	require.Equal(t, "wrong_value", d.want(200, "PUT", "/issues/1/assertion", object{"assertion": `random_id.a.hex != ""`}).at("symptom"))
	require.Equal(t, `[3,"error"]`, d.want(200, "POST", "/issues/1/revert", object{"revision": 1}).at("[revision,symptom]"))
	require.Equal(t, "[3,2,1]", d.get("/issues/1/revisions").at("items.#.revision"))

	d.want(200, "POST", "/issues/1/notes", object{"text": "Mine"})
	d.want(200, "DELETE", "/issues/1/notes/1", nil)
	require.Equal(t, "[]", d.get("/issues/1/notes").at("items"))
}

func TestWhatWasReusedOrAssumedIsShown(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "One")
	d.want(200, "PUT", "/issues/1/scenario", object{"scenario": applying("# one\n"), "base_revision": 0})
	run := record.Run{
		Scenario: d.get("/issues/1/scenario").at("hash"), Provider: record.Build{Version: "3.5.0"}, Steps: []record.Step{{Reused: true}},
	}
	require.NoError(t, d.store.InTx(t.Context(), func(tx *store.Tx) error { return tx.SaveRun(t.Context(), 1, run, verdict.Verdict{}, "") }))
	require.Equal(t, `[true]`, d.get("/issues/1/runs/1").at("steps.#.reused"))
	require.Contains(t, d.get("//issues/1").body, "reused from an earlier run")

	// A maintainer sees all that adopting a proposal would take on.
	proposed := applying("# two\n")
	proposed["cloud_rules"] = []object{{"url_contains": "vaults", "refuse": object{"status": 409, "code": "Conflict", "message": "No."}}}
	d.want(202, "POST", "/issues/1/proposals", object{"scenario": proposed})
	d.sql("UPDATE proposals SET state = 'held'")
	require.Contains(t, d.get("//issues/1").body, "Refuses any request …vaults…: 409 Conflict")
}
