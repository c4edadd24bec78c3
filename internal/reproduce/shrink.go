package reproduce

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// shrinking is the reduction of one attempt.
type shrinking struct {
	*lab.Bench
	anchor draft.Attempt
	until  time.Time
	// keep holds the verdicts on other versions that reduction must not change.
	keep  map[string]verdict.Verdict
	tried int
}

func (s *shrinking) reduce(ctx context.Context, sc scenario.Scenario,
	passes func(*reduce.Reduction, context.Context, reduce.Holds) error) (*reduce.Reduction, error) {
	schemas, err := s.Schemas(ctx, sc, s.anchor.Version)
	if err != nil {
		return nil, err
	}
	budget, cloud := localTrials, hasBackend(s.anchor.Run)
	if cloud {
		budget = simulatedTrials
	}
	essential := func(p hcledit.Place) bool { return repair.Essential(p, cloud) }
	r, err := reduce.New(reduce.Input{Scenario: sc, Schemas: schemas, Named: s.Report.Named, Fixed: essential, Literal: s.literal,
		Budget: budget})
	if err != nil {
		return nil, err
	}
	return r, passes(r, ctx, s.holds)
}

func (s *shrinking) holds(ctx context.Context, sc scenario.Scenario) (bool, error) {
	if time.Now().After(s.until) {
		return false, reduce.ErrBudget
	}
	s.tried++
	s.Say(lab.Reducing, "Reducing on %s, try %d", s.anchor.Version, s.tried)
	judged, err := s.Judge(ctx, sc, s.anchor.Version, 1)
	if err != nil || judged.Verdict.Kind != verdict.Affected || bringsErrors(s.anchor.Run, judged.Run) {
		return false, err
	}
	for _, v := range slices.Sorted(maps.Keys(s.keep)) {
		if now, err := s.VerdictOn(ctx, sc, s.anchor.Version, v); err != nil || !preserved(s.keep[v], now) {
			return false, err
		}
	}
	return true, nil
}

// preserved reports whether a cut has left a verdict as it was. It may take away
// another symptom that stood in this one's place, but must not bring one.
func preserved(before, after verdict.Verdict) bool {
	return after.Kind == before.Kind && (after.Instead == "" || after.Instead == before.Instead)
}

// bringsErrors reports whether a run has an error that the first sighting had not:
// the symptom can outlive a cut that breaks the configuration.
func bringsErrors(first, now record.Run) bool {
	_, was, _ := first.Failure()
	_, is, _ := now.Failure()
	return is.Panic == "" && slices.ContainsFunc(is.Errors(), func(d record.Diagnostic) bool {
		return !slices.ContainsFunc(was.Errors(), func(old record.Diagnostic) bool {
			return scenario.Normalize(old.Summary) == scenario.Normalize(d.Summary)
		})
	})
}

// findGood looks for a version without the symptom, which reduction must then keep good.
func (s *shrinking) findGood(ctx context.Context, sc scenario.Scenario) error {
	likely := slices.Concat([]string{s.Newest()}, s.Report.GoodVersions)
	if sc.Symptom.Kind == scenario.WrongValue && len(s.Selected()) > 0 {
		likely = append(likely, s.Selected()[0])
	}
	for i := 0; i < len(likely); i++ {
		v := likely[i]
		if v != s.anchor.Version && slices.Contains(s.Selected(), v) {
			found, err := s.VerdictOn(ctx, sc, s.anchor.Version, v)
			if err != nil || found.Kind == verdict.NotAffected {
				s.keep[v] = found
				return err
			}
		}
		// The newest build is not good, so a newer release is worth compiling.
		if i == 0 && s.IncludeNewest() != v {
			likely = slices.Insert(likely, 1, s.Newest())
		}
	}
	return nil
}

// movedBoundary runs the scenario as it was before its arguments were reduced at
// the ends of the affected range. A version on which the two disagree is kept from now on.
func (s *shrinking) movedBoundary(ctx context.Context, focused scenario.Scenario, strip verdict.Strip) (bool, error) {
	b, bad := strip.Boundaries(), strip.Measured(verdict.Affected)
	if len(bad) == 0 {
		return false, nil
	}
	moved := false
	for _, v := range slices.Concat([]string{bad[0], bad[len(bad)-1], b.IntroducedAfter, b.FixedIn}, s.Report.GoodVersions) {
		cell, _ := strip.Cell(v)
		if _, kept := s.keep[v]; kept || v == s.anchor.Version || !cell.Measured || !slices.Contains(s.Selected(), v) {
			continue
		}
		before, err := s.VerdictOn(ctx, focused, s.anchor.Version, v)
		if err != nil {
			return false, err
		}
		if !preserved(before, cell.Verdict) && before.Kind != verdict.Untestable {
			s.keep[v], moved = before, true
		}
	}
	return moved, nil
}

// literal returns the value that a reference had in every step, if it is short and no cloud holds its object.
func (s *shrinking) literal(ref hcledit.Ref) string {
	const longest = 100
	run := s.anchor.Run
	if ref.Rest == "" || hasBackend(run) && scenario.Owns(s.anchor.Scenario.Provider, scenario.ResourceType(ref.Address)) {
		return ""
	}
	expr, ok := hcledit.ParseExpr(ref.Text)
	literal := ""
	for i := range run.Steps {
		scope, err := verdict.Scope(run, i)
		if err != nil || !ok {
			return ""
		}
		v, diags := expr.Value(&hcl.EvalContext{Variables: scope.Variables})
		if diags.HasErrors() {
			continue
		}
		text := hcledit.Literal(v)
		if len(text) > longest || (literal != "" && literal != text) {
			return ""
		}
		literal = text
	}
	return literal
}

// The budget of one reduction. A simulated run takes seconds, and some resources sleep for minutes.
const (
	localTrials     = 120
	simulatedTrials = 40
	reductionTime   = 10 * time.Minute
)

func hasBackend(run record.Run) bool { return run.Evidence == record.Simulated || run.Server != "" }
