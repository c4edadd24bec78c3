package triage

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func newHand(t *testing.T) (Hand, func() Detail) {
	t.Helper()
	s := storetest.New(t)
	stored := add(t, s, thread.Thread{Title: "It fails", Posts: failing("random_string", "Error: No good")})
	return Hand{Store: s, BugID: stored.BugID, Name: "maintainer"}, func() Detail {
		subject, err := Open(t.Context(), s, stored.IssueID, false)
		require.NoError(t, err)
		detail, err := Read(t.Context(), s, subject)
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
	require.NoError(t, h.Revise(ctx, 1, two, ""))
	require.NoError(t, h.Revert(ctx, 1))
	require.ErrorContains(t, h.Revert(ctx, 9), "no revision 9")

	d := read()
	require.Equal(t, []any{int32(3), one, "maintainer", store.Queued}, []any{d.Revision.Number, d.Revision.Scenario, d.Revision.Author, d.Bug.Work})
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
	require.ErrorContains(t, h.Rule(t.Context(), "maybe", ""), "no ruling")
	require.NoError(t, h.Rule(t.Context(), store.ByDesign, "As documented."))
	bug := read().Bug
	require.Equal(t, []any{store.QueueRuled, store.Idle, "maintainer"}, []any{bug.Queue, bug.Work, bug.RuledBy})
	require.NoError(t, h.Rule(t.Context(), "", ""))
	bug = read().Bug
	require.Equal(t, []any{store.QueueNew, store.Queued}, []any{bug.Queue, bug.Work})
}
