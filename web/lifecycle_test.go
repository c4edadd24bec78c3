package web_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// inVersion asks the one URL, and returns its answer and basis.
func (d *desk) inVersion(version string) string {
	d.t.Helper()
	var a fix.Answer
	page := d.do(http.MethodGet, "/hashicorp/terraform-provider-random/issues/1/fixed?version="+version, nil, "Accept", "application/json")
	require.NoError(d.t, json.Unmarshal([]byte(page.body), &a), page.body)
	require.Contains(d.t, d.get("/issues/1/fixed?version="+version).text(), a.Sentence)
	return strings.TrimSpace(string(a.Answer) + " " + string(a.Basis))
}

func TestOneBugThroughEveryFixStatus(t *testing.T) {
	t.Parallel()
	d, ctx := openDesk(t), t.Context()
	var comments []thread.Post
	say := func(texts ...string) {
		for _, text := range texts {
			comments = append(comments, thread.Post{Author: "maintainer", Association: "MEMBER", Text: text})
		}
		put(t, d.store, strings.Replace(report, badBuild, "9.1.0", 1), comments...)
	}
	poll := func() { require.NoError(t, d.tracker.Poll(ctx, "")) }
	stands := func(status fix.Status, queue workflow.Queue, onPage string) {
		t.Helper()
		bug := d.settled()
		require.Equal(t, []any{status, queue}, []any{bug.FixStatus, bug.Queue}, bug.Reason)
		require.Contains(t, d.get("/issues/1").text(), onPage)
		require.Contains(t, d.get("/?q=status:"+string(status)).text(), "Long passwords")
	}

	d.publish(goodBuild, "9.0.0")
	d.publish(badBuild, "9.1.0")
	say()
	stands(fix.Affected, workflow.QueueReproduced, "A regression: 9.0.0 is not affected.")
	require.Equal(t, "affected measured", d.inVersion("9.1.0"))
	require.Equal(t, "unknown", d.inVersion("9.2.0"))
	runs := d.count("runs")

	say("This will be fixed by #77.")
	stands(fix.Pending, workflow.QueueReproduced, "Fix pending")

	say("This has been released in v9.2.0 of the provider.")
	require.NoError(t, d.store.InTx(ctx, func(tx *store.Tx) error { return work.Released(ctx, tx, "hashicorp/random", "v9.2.0", "nightly") }))
	stands(fix.Claimed, workflow.QueueReproduced, "Claimed in 9.2.0")
	require.Equal(t, "fixed claimed", d.inVersion("9.2.0"))
	require.Equal(t, runs, d.count("runs"), "a release with no build waits")

	d.publish(badBuild, "9.2.0")
	poll()
	stands(fix.Contradicted, workflow.QueueStillFailing, "Said to be fixed in 9.2.0, but 9.2.0 is affected.")
	require.Equal(t, "affected measured", d.inVersion("9.2.0"))
	require.Equal(t, runs, d.count("runs WHERE version <> '9.2.0'"), "what was known ran again")

	d.publish(goodBuild, "9.3.0")
	say("That was not enough. The fix has been released in v9.3.0 of the provider.")
	poll()
	stands(fix.Verified, workflow.QueueReadyToClose, "Fixed in 9.3.0")
	require.Equal(t, "fixed measured", d.inVersion("9.3.0"))
	require.Equal(t, 2, d.count("runs WHERE version = '9.3.0'"), "a boundary is run twice")

	_, err := d.store.Pool.Exec(ctx, "UPDATE issues SET closed = true")
	require.NoError(t, err)
	d.publish(badBuild, "9.4.0")
	poll()
	stands(fix.Regressed, workflow.QueueRegressed, "came back in 9.4.0")
	require.Regexp(t, "Status: regressed.*Status: fix verified.*Status: fix still fails.*Status: "+
		"fix claimed.*Status: fix pending.*Status: affected",
		d.get("/issues/1").text(), "the timeline")

	d.submit(d.get("/issues/1"), "/triage", "do", "rule", "ruling", "wont_fix")
	d.publish(goodBuild, "9.5.0")
	poll()
	stands(fix.Regressed, workflow.QueueRuled, "Won't fix, as maintainer ruled.")
	require.Zero(t, d.count("runs WHERE version = '9.5.0'"), "a ruled bug ran again")
}
