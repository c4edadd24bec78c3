package triage

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func newHand(t *testing.T) (Actor, func() Detail) {
	t.Helper()
	s := storetest.New(t)
	stored := add(t, s, thread.Thread{Title: "It fails", Posts: failing("random_string", "Error: No good")})
	return Actor{Store: s, BugID: stored.BugID, Name: "maintainer"}, func() Detail {
		subject, err := Open(t.Context(), s, stored.IssueID, workflow.Everybody)
		require.NoError(t, err)
		detail, err := subject.Read(t.Context())
		require.NoError(t, err)
		return detail
	}
}

func withConfig(config string) scenario.Scenario {
	return scenario.Scenario{
		Format: scenario.Format, Provider: "hashicorp/random", Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: config}}},
	}
}

func TestRevise(t *testing.T) {
	h, read := newHand(t)
	ctx, one, two := t.Context(), withConfig(`resource "random_pet" "one" {}`), withConfig(`resource "random_pet" "two" {}`)
	require.NoError(t, h.Revise(ctx, 0, one, "first"))
	require.Equal(t, ConflictError{Newest: 1}, h.Revise(ctx, 0, two, ""))
	require.ErrorContains(t, h.Revise(ctx, 1, one, ""), "Nothing has changed")
	require.ErrorContains(t, h.Revise(ctx, 1, withConfig("\n\nresource {{"), ""), "line 3")
	require.ErrorContains(t, h.Revise(ctx, 1, withConfig(`data "external" "a" {}`), ""), "external")
	ported := two.Clone()
	ported.Steps[0].Variants = []scenario.Variant{{From: "4.0.0", Files: map[string]string{scenario.MainFile: "resource {{"}}}
	require.ErrorContains(t, h.Revise(ctx, 1, ported, ""), "Step 1, variant 1, main.tf")
	require.NoError(t, h.Revise(ctx, 1, two, ""))
	require.NoError(t, h.Revert(ctx, 1))
	require.ErrorContains(t, h.Revert(ctx, 9), "no revision 9")

	d := read()
	require.Equal(t, []any{int32(3), one, "maintainer", workflow.Queued},
		[]any{d.Revision.Number, d.Revision.Scenario, d.Revision.Author, d.Bug.Work})
	require.Equal(t, "Back to revision 1.", d.Events[0].Text)

	require.ErrorContains(t, h.Assert(ctx, "a =="), "cannot be checked")
	require.NoError(t, h.Assert(ctx, `random_pet.one.id != ""`))
	require.Equal(t, scenario.Symptom{Kind: scenario.WrongValue, Assertion: `random_pet.one.id != ""`}, read().Revision.Scenario.Symptom)
}

func TestAPersonsSecretIsReplacedToo(t *testing.T) {
	h, read := newHand(t)
	const id = "8f3c1a52-7be4-4d19-a6c0-93e2d5b7f841"
	require.NoError(t, h.Revise(t.Context(), 0, withConfig(`locals { id = "/subscriptions/`+id+`/resourceGroups/a" }`), ""))
	require.NotContains(t, read().Revision.Scenario.Steps[0].Files[scenario.MainFile], id)
}

func TestRule(t *testing.T) {
	h, read := newHand(t)
	decide := func(d Decision) error {
		_, err := Decide(t.Context(), h.Store, h.Name, []Subject{read().Subject}, d)
		return err
	}
	require.ErrorContains(t, decide(Decision{Do: Rule, Ruling: "maybe"}), "no ruling")
	require.NoError(t, decide(Decision{Do: Rule, Ruling: workflow.ByDesign, Note: "As documented."}))
	bug := read().Bug
	require.Equal(t, []any{workflow.QueueRuled, workflow.Idle, "maintainer"}, []any{bug.Queue, bug.Work, bug.RuledBy})
	require.NoError(t, decide(Decision{Do: Restore}))
	bug = read().Bug
	require.Equal(t, []any{workflow.QueueNew, workflow.Queued}, []any{bug.Queue, bug.Work})
}

func TestRedoTakesAVersionAsPeopleWriteIt(t *testing.T) {
	h, read := newHand(t)
	measured := verdict.Strip{{Version: "3.5.0", Measured: true, Verdict: verdict.Verdict{Kind: verdict.Affected}}}
	require.NoError(t, h.Store.SetBugResult(t.Context(), store.SetBugResultParams{ID: h.BugID, Measured: measured}))
	require.ErrorContains(t, h.Redo(t.Context(), "3.6"), "no verdict on 3.6.0")
	require.NoError(t, h.Redo(t.Context(), "v3.5"))
	require.Empty(t, read().Bug.Measured)
}
