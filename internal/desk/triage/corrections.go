package triage

import (
	"cmp"
	"context"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// FollowCorrections brings the stored scenario in line with the facts that were just corrected.
// That of another provider is set aside with its verdicts. One that a person wrote, and no draft replaces, gets a new revision.
func (h Actor) FollowCorrections(ctx context.Context, before report.Corrections) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if bug.Revision == 0 {
			return nil
		}
		revision, err := tx.LoadRevision(ctx, bug.ID, bug.Revision)
		if err != nil {
			return err
		}
		if bug.Corrections.Provider != before.Provider && revision.Scenario.Provider != bug.Provider {
			facts, err := tx.ReportOfBug(ctx, bug.ID)
			blank := store.SetBugResultParams{ID: bug.ID, Symptom: facts.Symptom.Kind, Measured: verdict.Strip{}}
			return cmp.Or(err, tx.SetBugResult(ctx, blank), tx.DeleteMeasuredClaims(ctx, bug.ID))
		}
		sc := corrected(revision.Scenario.Clone(), before, bug.Corrections)
		if revision.Author == "" || sc.Hash() == revision.Scenario.Hash() || sc.Validate() != nil {
			return nil
		}
		return h.adopt(ctx, tx, bug, store.Revision{Candidate: revision.Edit(sc), Author: h.Name, Note: "Follows the corrected facts."})
	})
}

func corrected(sc scenario.Scenario, before, now report.Corrections) scenario.Scenario {
	if now.Symptom != before.Symptom && now.Symptom != "" && now.Symptom != sc.Symptom.Kind {
		sc.Symptom = scenario.Symptom{Kind: now.Symptom, Step: sc.Symptom.Step, Address: sc.Symptom.Address, Attributes: sc.Symptom.Attributes}
	}
	if now.Resource != before.Resource && now.Resource != "" && now.Resource != sc.Symptom.ResourceType() {
		sc.Symptom.Address, sc.Symptom.Attributes = now.Resource, nil
	}
	for i, step := range sc.Steps {
		if now.UpgradeFrom != before.UpgradeFrom && now.UpgradeFrom != "" && step.ProviderVersion != "" {
			sc.Steps[i].ProviderVersion = scenario.Pin(now.UpgradeFrom)
		}
	}
	return sc
}
