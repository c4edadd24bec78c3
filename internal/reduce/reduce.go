// Package reduce shrinks a scenario for as long as it shows its symptom. It works
// on the syntax tree and on all steps together, and does no I/O.
//
// Each pass lists cuts, tries them all at once, and halves a group that fails.
// Most of a report is irrelevant, so this takes few runs.
package reduce

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Input is a scenario that shows its symptom, and what is known around it.
type Input struct {
	Scenario scenario.Scenario
	Schemas  hcledit.Schemas
	// Named are the arguments that the report names. They stay, as do the symptom's.
	Named []string
	// Fixed, if set, reports whether an argument or nested block must stay for another reason.
	Fixed func(hcledit.Place) bool
	// Literal, if set, returns the value that a reference had in a run, or "" if that value must not replace the reference.
	Literal func(ref hcledit.Ref) string
	// Budget is the number of scenarios that may be tried.
	Budget int
}

// Holds reports whether a scenario still shows the symptom. It may end the
// reduction early with ErrBudget.
type Holds func(context.Context, scenario.Scenario) (bool, error)

// ErrBudget ends a reduction with what it has so far.
var ErrBudget = errors.New("the budget for reduction ran out")

// Reduction is a scenario being reduced.
type Reduction struct {
	in    Input
	now   state
	holds Holds
	// failed holds the hashes of the scenarios that lost the symptom. needed holds the keys of the cuts that lost it on their own.
	failed, needed map[string]bool
	tried          int
	exhausted      bool
	// done lists what each pass cut, by the pass's sentence.
	done  map[string][]string
	order []string
}

// state is a scenario with its configurations parsed.
type state struct {
	sc    scenario.Scenario
	steps hcledit.Steps
	// lined holds the sites as they were before any cut of a group changed them, so that a cut can name its site by position.
	lined []site
}

func (s state) clone() state { return state{sc: s.sc.Clone(), steps: s.steps.Clone()} }

func (s state) scenario() scenario.Scenario { return s.steps.Into(s.sc) }

// A cut is one simplification. It changes a fresh copy of the state.
type cut struct {
	key, name string
	change    func(*state)
}

// A pass lists the cuts of one kind.
type pass struct {
	sentence string
	cuts     func(*Reduction) []cut
}

// New starts a reduction.
func New(in Input) (*Reduction, error) {
	steps, err := hcledit.ParseSteps(in.Scenario)
	if err != nil {
		return nil, err
	}
	return &Reduction{
		in: in, now: state{sc: in.Scenario.Clone(), steps: steps},
		done: map[string][]string{}, failed: map[string]bool{}, needed: map[string]bool{},
	}, nil
}

var (
	allBlocksPass = pass{"Removed the blocks", (*Reduction).unneededBlocks}
	blockPass     = pass{"Removed the blocks", (*Reduction).leafBlocks}
	stepPass      = pass{"Removed", (*Reduction).earlierSteps}
	inlinePass    = pass{"Wrote out", (*Reduction).values}
	literalPass   = pass{"Put the recorded value in place of", (*Reduction).literals}
	parentPass    = pass{"Used", (*Reduction).sharedParents}
	instancePass  = pass{"Kept one instance of", (*Reduction).instances}
	argumentPass  = pass{"Removed", (*Reduction).arguments}
	elementPass   = pass{"Removed elements of", (*Reduction).elements}
	filePass      = pass{"Removed the files", (*Reduction).files}
)

// Blocks removes other blocks and needless steps, and replaces variables by their values. It does not change the values of the symptom's
// resource.
func (r *Reduction) Blocks(ctx context.Context, holds Holds) error {
	return r.run(ctx, holds, allBlocksPass, blockPass, stepPass, inlinePass, literalPass)
}

// All applies cuts of every kind until each remaining cut would lose the symptom.
func (r *Reduction) All(ctx context.Context, holds Holds) error {
	return r.run(ctx, holds,
		instancePass, argumentPass, parentPass, allBlocksPass, blockPass, literalPass, inlinePass, elementPass, filePass, stepPass)
}

func (r *Reduction) run(ctx context.Context, holds Holds, passes ...pass) error {
	r.holds = holds
	// A cut that once failed is tried again only when nothing else is left.
	for retry := false; !r.exhausted; {
		before := r.now.scenario().Hash()
		for _, p := range passes {
			if err := r.pass(ctx, p, retry); errors.Is(err, ErrBudget) {
				r.exhausted = true
				return nil
			} else if err != nil {
				return err
			}
		}
		changed := r.now.scenario().Hash() != before
		if retry && !changed {
			break
		}
		retry = !changed
	}
	return nil
}

func (r *Reduction) pass(ctx context.Context, p pass, retry bool) error {
	base := r.now
	var kept []cut
	var try func(group []cut) error
	try = func(group []cut) error {
		if len(group) == 0 {
			return nil
		}
		next := apply(base, slices.Concat(kept, group))
		ok, err := r.accepts(ctx, next)
		switch {
		case err != nil:
			return err
		case ok:
			r.record(p, group, next)
			kept, r.now = append(kept, group...), next
		case len(group) == 1:
			r.needed[group[0].key] = true
		default:
			if err := try(group[:len(group)/2]); err != nil {
				return err
			}
			return try(group[len(group)/2:])
		}
		return nil
	}
	cuts := p.cuts(r)
	if !retry {
		return try(slices.DeleteFunc(cuts, func(c cut) bool { return r.needed[c.key] }))
	}
	for _, c := range cuts {
		if err := try([]cut{c}); err != nil {
			return err
		}
	}
	return nil
}

func apply(base state, cuts []cut) state {
	next := base.clone()
	next.lined = next.sites()
	for _, c := range cuts {
		c.change(&next)
	}
	next.dropMarkedSteps()
	next.steps.Drop(nil)
	return next
}

func (r *Reduction) accepts(ctx context.Context, next state) (bool, error) {
	sc := next.scenario()
	hash := sc.Hash()
	switch {
	case hash == r.now.scenario().Hash():
		return true, nil
	case r.failed[hash] || sc.Validate() != nil || !r.sound(next):
		return false, nil
	case r.tried >= r.in.Budget:
		return false, ErrBudget
	}
	r.tried++
	ok, err := r.holds(ctx, sc)
	r.failed[hash] = !ok && err == nil
	return ok, err
}

func (r *Reduction) record(p pass, group []cut, next state) {
	if next.scenario().Hash() == r.now.scenario().Hash() {
		return
	}
	if !slices.Contains(r.order, p.sentence) {
		r.order = append(r.order, p.sentence)
	}
	for _, c := range group {
		for name := range strings.SplitSeq(c.name, "\n") {
			// An argument inside a block that was removed is not listed separately.
			if !slices.ContainsFunc(r.done[p.sentence], func(outer string) bool { return strings.HasPrefix(name+".", outer+".") }) {
				r.done[p.sentence] = append(r.done[p.sentence], name)
			}
		}
	}
}

// Scenario returns the smallest scenario so far.
func (r *Reduction) Scenario() scenario.Scenario {
	if len(r.order) == 0 {
		return r.in.Scenario
	}
	return r.now.scenario()
}

// Exhausted reports whether the budget ran out before the passes did.
func (r *Reduction) Exhausted() bool { return r.exhausted }

// Assumptions lists what was cut.
func (r *Reduction) Assumptions() []scenario.Assumption {
	var notes []scenario.Assumption
	for _, sentence := range r.order {
		notes = append(notes, scenario.Assumption{Stage: scenario.Reduced, Text: sentence + " " + strings.Join(r.done[sentence], ", ") + "."})
	}
	if r.exhausted {
		notes = append(notes, scenario.Assumption{Stage: scenario.Reduced, Text: "The budget for reduction ran out, so more may be removable."})
	}
	return notes
}
