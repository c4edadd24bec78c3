package reproduce

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// shrinking is the reduction of one trial.
type shrinking struct {
	*job
	anchor trial
	until  time.Time
	// keep holds the verdicts on other versions that reduction must not change.
	keep  map[string]verdict.Verdict
	tried int
}

func (s *shrinking) reduce(ctx context.Context, sc scenario.Scenario, passes func(*reduce.Reduction, context.Context, reduce.Holds) error) (*reduce.Reduction, error) {
	schemas, err := s.schemas(ctx, sc, s.anchor.version)
	if err != nil {
		return nil, err
	}
	budget, cloud := localTrials, runner.Simulated(sc.Provider)
	if cloud {
		budget = simulatedTrials
	}
	essential := func(p hcledit.Place) bool { return repair.Essential(p, cloud) }
	r, err := reduce.New(reduce.Input{Scenario: sc, Schemas: schemas, Named: s.facts.Named, Fixed: essential, Literal: s.literal, Budget: budget})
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
	s.say(Reducing, "Reducing on %s, try %d", s.anchor.version, s.tried)
	judged, err := s.run(ctx, sc, s.anchor.version, 1)
	if err != nil || judged.Verdict.Kind != verdict.Affected || bringsErrors(s.anchor.judged.Run, judged.Run) {
		return false, err
	}
	for _, v := range slices.Sorted(maps.Keys(s.keep)) {
		if now, err := s.verdictOn(ctx, sc, s.anchor.version, v); err != nil || !preserved(s.keep[v], now) {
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
	_, was, _ := failure(first)
	_, is, _ := failure(now)
	return is.Panic == "" && slices.ContainsFunc(is.Errors(), func(d record.Diagnostic) bool {
		return !slices.ContainsFunc(was.Errors(), func(old record.Diagnostic) bool {
			return scenario.Normalize(old.Summary) == scenario.Normalize(d.Summary)
		})
	})
}

// findGood looks for a version without the symptom, which reduction must then keep good.
func (s *shrinking) findGood(ctx context.Context, sc scenario.Scenario) error {
	likely := slices.Concat([]string{s.newest()}, s.facts.GoodVersions)
	if sc.Symptom.Kind == scenario.WrongValue && len(s.selected) > 0 {
		likely = append(likely, s.selected[0])
	}
	for _, v := range likely {
		if v == s.anchor.version || !slices.Contains(s.selected, v) {
			continue
		}
		if found, err := s.verdictOn(ctx, sc, s.anchor.version, v); err != nil || found.Kind == verdict.NotAffected {
			s.keep[v] = found
			return err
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
	for _, v := range slices.Concat([]string{bad[0], bad[len(bad)-1], b.IntroducedAfter, b.FixedIn}, s.facts.GoodVersions) {
		cell, _ := strip.Cell(v)
		if _, kept := s.keep[v]; kept || v == s.anchor.version || !cell.Measured || !slices.Contains(s.selected, v) {
			continue
		}
		before, err := s.verdictOn(ctx, focused, s.anchor.version, v)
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
	run, provider := s.anchor.judged.Run, s.anchor.sc.Provider
	resourceType := scenario.ResourceType(ref.Address)
	if ref.Rest == "" || (runner.Simulated(provider) && hcledit.ProviderName(resourceType) == scenario.ProviderName(provider)) {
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
