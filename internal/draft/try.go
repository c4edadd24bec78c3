package draft

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// maxMends bounds the runs in which one candidate is mended.
const maxMends = 10

// Sketch is a candidate that may not run yet.
type Sketch struct {
	scenario.Candidate
	// Values holds what the pasted plans show, as HCL, by block address and dotted path.
	Values map[string]map[string]string
}

// Try repairs a sketch for the version writtenFor, and runs it on release until it shows its symptom or nothing more can be mended.
func Try(ctx context.Context, b *lab.Bench, s Sketch, writtenFor, release string) (Attempt, error) {
	a := Attempt{Candidate: s.Candidate, Ported: s.Scenario, WrittenFor: writtenFor, Version: release}
	err := a.mend(ctx, b, s)
	if lab.Unusable(err) {
		a.Verdict, err = verdict.Verdict{Kind: verdict.Untestable, Reason: prose.Sentence(err.Error())}, nil
	}
	return a, err
}

func (a *Attempt) mend(ctx context.Context, b *lab.Bench, s Sketch) error {
	work, err := startRepair(ctx, b, &s, a.WrittenFor)
	if err != nil {
		return err
	}
	for range maxMends {
		a.Candidate = s.Candidate
		a.Scenario, a.Caveats = work.Scenario(), slices.Concat(s.Caveats, work.Caveats())
		a.Assume(work.Assumptions()...)
		if a.Ported, err = b.Port(ctx, a.Scenario, a.WrittenFor, a.Version, lab.Loosely); err != nil {
			return err
		}
		if a.Judged, err = b.Judge(ctx, a.Ported, a.Version, 1); err != nil {
			return err
		}
		faults := Faults(a.Ported, a.Run)
		a.recognize(b.Report, work, faults)
		// Under simulation, another block's drift can spoil a run that went through.
		spoiled := a.Run.Evidence == record.Simulated && a.Verdict.Kind == verdict.Untestable && a.Scenario.Symptom.Kind != scenario.WrongValue
		refused := a.Verdict.Kind == verdict.NotAffected && a.Scenario.Symptom.Assertion == scenario.Refused &&
			!slices.ContainsFunc(faults, work.Invented)
		if a.Shown() || refused || a.Run.Through() && !spoiled {
			break
		}
		if b.Say(lab.Trying, "Repairing: %s", a.Verdict.Reason); !work.Mend(faults) && !work.Focus() {
			break
		}
	}
	return nil
}

// startRepair ports the sketch first where no build is of the reporter's major.
func startRepair(ctx context.Context, b *lab.Bench, s *Sketch, writtenFor string) (*repair.Work, error) {
	sc, err := b.PinHelpers(ctx, s.Scenario)
	if err != nil {
		return nil, err
	}
	if reported := b.Report.ReportedVersion; reported == "" || version.Major(reported) != version.Major(writtenFor) {
		if sc, err = b.Port(ctx, sc, "", writtenFor, lab.RenamesOnly); err != nil {
			return nil, err
		}
		var notes []scenario.Assumption
		sc, notes = lab.Flatten(sc, writtenFor)
		s.Assume(notes...)
	}
	in, err := b.RepairInput(ctx, sc, writtenFor)
	if err != nil {
		return nil, err
	}
	lacking, err := engineCaveats(ctx, b, sc)
	if err != nil {
		return nil, err
	}
	for _, step := range in.Scenario.Steps {
		if text, changed := redact.BySchema(step.Files[scenario.MainFile], in.Schemas); changed {
			step.Files[scenario.MainFile] = text
			s.Assume(scenario.Repaired.Note("Replaced the values that the provider marks as sensitive with others of the same shape."))
			s.Caveats.Add(scenario.Altered, "Sensitive values were replaced.")
		}
	}
	in.Values, s.Caveats = s.Values, slices.Concat(s.Caveats, lacking)
	work, err := repair.New(in)
	if err != nil {
		return nil, lab.BadInput("%w", err)
	}
	return work, nil
}
