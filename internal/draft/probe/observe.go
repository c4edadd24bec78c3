package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// finding is a symptom that a trial shows, as the judge has confirmed it.
type finding struct {
	trial
	// sentence tells it in plain words.
	sentence string
	// certain is set where no simulator can have caused it: there is none, or it shows in what the provider planned or sent.
	certain   bool
	field     string
	unsent    bool
	byDefault string
}

func (f finding) symptom() scenario.Symptom { return f.sc.Symptom }

// attempt returns the finding as a candidate like any other.
func (f finding) attempt() draft.Attempt {
	a := draft.Attempt{WrittenFor: f.release, Version: f.release, Ported: f.sc, Judged: f.Judged}
	a.Scenario, a.Origin = f.sc, scenario.Origin{By: scenario.ByProbe, From: f.sentence}
	a.Caveats.Add(scenario.Guessed, "The scenario is a probe of `%s`, and not the reporter's own configuration.",
		cmp.Or(f.path, f.symptom().ResourceType()))
	return a
}

// suspicion is a symptom that a trial may show.
type suspicion struct {
	symptom scenario.Symptom
	// tells ends a sentence that starts with the trial.
	tells   string
	certain bool
	// field is the cloud's name for what an update reset, where no argument shows that.
	field string
	// unsent is set for a zero that is left out of the requests.
	unsent bool
	// byDefault is the value that an argument got in place of its documented default.
	byDefault string
}

// observe returns the symptoms that a trial shows on the resource.
func (p *prober) observe(ctx context.Context, t trial) ([]finding, error) {
	var suspicions []suspicion
	var err error
	if t.Run.Through() {
		suspicions, err = p.suspectPlans(ctx, t)
	} else {
		suspicions, err = p.suspectFailure(ctx, t)
	}
	var found []finding
	for i := 0; i < len(suspicions) && err == nil; i++ {
		s, f := suspicions[i], finding{trial: t, field: suspicions[i].field, unsent: suspicions[i].unsent, byDefault: suspicions[i].byDefault}
		f.sc.Symptom = s.symptom
		f.sc.Symptom.Address = p.addressOf(t)
		if f.Judged, err = p.Judge(ctx, f.sc, t.release, 1); err == nil && f.Verdict.Kind == verdict.Affected {
			f.sentence, f.certain = prose.Sentence(t.String()+" "+s.tells), s.certain || t.Run.Standing().IsReal()
			found = append(found, f)
		}
	}
	return found, err
}

// addressOf returns the block on which a trial's symptoms show.
func (p *prober) addressOf(t trial) string {
	if t.shape == lookUp {
		return "data." + p.address
	}
	return p.address
}

// afresh returns the run that creates one of a trial's configurations from nothing.
func (p *prober) afresh(ctx context.Context, t trial, step, attempt int) (record.Run, error) {
	judged, err := p.Judge(ctx, verdict.Afresh(t.sc, step), t.release, attempt)
	return judged.Run, err
}

func (p *prober) suspectFailure(ctx context.Context, t trial) ([]suspicion, error) {
	step, c, failed := t.Run.Failure()
	if !failed || step == 0 && len(t.sc.Steps) > 1 || t.sc.Steps[step].Outside {
		return nil, nil
	}
	// A failure of a later step is the provider's doing if the same configuration can be created from nothing.
	onlyLater := false
	if step > 0 {
		control, err := p.afresh(ctx, t, step, 1)
		if err != nil {
			return nil, err
		}
		onlyLater = control.Through()
	}
	if signature := scenario.CrashSignature(c.Panic); signature != "" {
		crash := scenario.Symptom{Kind: scenario.Crash, Signature: signature, Attributes: t.paths()}
		return []suspicion{{symptom: crash, tells: "crashes the provider", certain: onlyLater && t.shape.edits()}}, nil
	}
	suspicions := []suspicion{{symptom: scenario.Symptom{Kind: scenario.InconsistentResult, Attributes: t.paths()},
		tells: "gives an inconsistent result", certain: t.shape == unknown}}
	for _, f := range draft.Faults(t.sc, t.Run) {
		refusal := scenario.Symptom{Kind: scenario.Error, Signature: scenario.ErrorSignature(f.Summary, f.Detail)}
		if a, _ := p.argument(t.path); t.shape == omit && a.Required() && f.Block == p.address {
			refusal.Attributes = []string{t.path}
			return []suspicion{{symptom: refusal, tells: "is refused, since the schema requires it", certain: true}}, nil
		}
		if verdict.IsProviders(f.Diagnostic) && f.Block == p.addressOf(t) {
			tells := "fails"
			if onlyLater {
				tells = "fails, though the same configuration can be created"
			}
			return append(suspicions, suspicion{symptom: refusal, tells: tells, certain: c.Phase == record.PhasePlan && step == 0 ||
				onlyLater && t.shape.edits() || t.shape == unknown}), nil
		}
	}
	return suspicions, nil
}

// edits reports whether the shape's last step changes the configuration.
func (s shape) edits() bool {
	return slices.Contains([]shape{add, update, empty, remove, reorder, neighbour}, s)
}

// planned returns what a phase of a run's last step does to the resource.
func (p *prober) planned(run record.Run, phase record.Phase) record.Change {
	if len(run.Steps) == 0 {
		return record.Change{}
	}
	c, _ := run.Steps[len(run.Steps)-1].Command(phase)
	changes, _ := c.Changes()
	if i := slices.IndexFunc(changes, func(c record.Change) bool { return c.Address == p.address }); i >= 0 {
		return changes[i]
	}
	return record.Change{}
}

func (p *prober) suspectPlans(ctx context.Context, t trial) ([]suspicion, error) {
	on := func(kind scenario.Kind, paths ...string) scenario.Symptom {
		return scenario.Symptom{Kind: kind, Attributes: paths}
	}
	plan := p.planned(t.Run, record.PhasePlan)
	all, err := p.suspectDisk(ctx, t)
	switch {
	case err != nil:
	case t.shape == lookUp:
		return p.suspectDataSource(t), nil
	case t.shape == drift || t.shape == vanish && t.sc.Steps[1].Outside:
		all = append(all, suspicion{symptom: on(scenario.IgnoredChange, t.paths()...), tells: "is not noticed by the next plan", certain: true})
	case t.shape == create || t.shape == omit:
		drifts, err := p.suspectDrift(ctx, t)
		defaults, errDefault := p.suspectDefault(ctx, t)
		return append(drifts, defaults...), errors.Join(err, errDefault)
	case t.shape == vanish || t.shape == destroy || t.shape == unknown:
	case plan.Action == record.Replace:
		all = append(all, suspicion{symptom: on(scenario.ForcedReplacement, plan.Forcing...), tells: "replaces the resource",
			certain: t.shape.edits() && t.touches(plan.Forcing)})
	case !t.shape.edits():
		for _, path := range plan.Paths {
			all = append(all, suspicion{symptom: on(scenario.UnexpectedUpdate, path),
				tells: fmt.Sprintf("leads to a plan that updates `%s`", path), certain: false})
		}
	case plan.Action == "":
		all = append(all, suspicion{symptom: on(scenario.IgnoredChange, t.paths()...),
			tells: "plans no change, though creating it so gives another value", certain: true})
	default:
		more, err := p.suspectUpdate(ctx, t)
		return append(all, more...), err
	}
	return all, err
}

// touches reports whether one of the paths is the trial's argument, lies inside it or holds it.
func (t trial) touches(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return within(path, t.path) || within(t.path, path) })
}

// suspectDrift looks at the plan after a creation. Drift is certain where the value was never sent.
func (p *prober) suspectDrift(ctx context.Context, t trial) (all []suspicion, err error) {
	drift := p.planned(t.Run, record.PhaseReplan)
	// Where other arguments that are set drift too, it is the base that the provider does not act on, and not this argument.
	file, _ := hcledit.ParseFiles(t.sc.Steps[0].Files)
	alone := !slices.ContainsFunc(drift.Paths, func(path string) bool {
		return !t.touches([]string{path}) && p.subject(file).Follow(path) != nil
	})
	for _, path := range slices.Concat(drift.Forcing, drift.Paths) {
		s := suspicion{symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Attributes: []string{path}}}
		s.tells = fmt.Sprintf("leaves a plan that changes `%s` every time", path)
		// A deprecated argument is often kept only so that old configurations still parse.
		a, _ := p.argument(t.path)
		retired := a.Attribute != nil && a.Attribute.Deprecated
		if !retired && alone && t.touches([]string{path}) && t.Run.Evidence == record.Simulated {
			other := t.base.with(p.without(file, t.path))
			if a.Required() {
				other = t.base.Scenario
			}
			control, err := p.Judge(ctx, other, t.release, 1)
			if err != nil {
				return nil, err
			}
			differs := !maps.Equal(other.Steps[0].Files, t.sc.Steps[0].Files)
			// A block that drifts whatever is in it says nothing of one of its arguments.
			anyway := !within(path, t.path) && slices.Contains(p.planned(control.Run, record.PhaseReplan).Paths, path)
			s.certain = differs && !anyway && control.Run.Through() && len(record.SentDiff(control.Run.Steps[0], t.Run.Steps[0])) == 0
			if s.certain {
				s.tells = "sends the same request as without that value, so the plan changes it every time"
			}
		}
		all = append(all, s)
	}
	return all, nil
}
