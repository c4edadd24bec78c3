package reproduce

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

const (
	// maxMends bounds the runs in which one candidate is mended.
	maxMends = 10
	// maxTrials bounds the runs spent on all candidates together.
	maxTrials = 40
)

// trial is a candidate as repaired, with its last run.
type trial struct {
	// sc is written for the version dialect, and ran as ported for version.
	sc, ported       scenario.Scenario
	dialect, version string
	assumptions      []scenario.Assumption
	judged           Judged
	// obstacle is the first run's verdict, before any mending.
	obstacle string
	// lossy, weakened, guessed and doubt say how far a clean run can be trusted; see repair.Work and reported.Candidate.
	lossy, weakened, guessed bool
	doubt                    string
	// invented marks a run whose error matches only through a made-up value.
	invented bool
	// asItStands marks a scenario that somebody gave.
	asItStands bool
}

func (a trial) shown() bool { return a.judged.Verdict.Kind == verdict.Affected }

func (j *job) draft(ctx context.Context) ([]reported.Candidate, error) {
	upgrades := j.facts.Upgrade != "" || j.facts.UpgradeFrom != ""
	// A provider that the thread never uses may be mistyped.
	doubtful := j.opts.Provider != "" && len(j.facts.Resources) == 0
	// With nothing to run, no source is asked for its versions.
	if !upgrades && !doubtful && len(reported.Candidates(j.facts, nil)) == 0 {
		return nil, nil
	}
	from, known := j.upgradeSource(ctx)
	if err := j.chooseVersions(ctx, (upgrades && !known) || doubtful); err != nil {
		return nil, err
	}
	return reported.Candidates(j.facts, version.Sorted(slices.Concat(j.builds, from))), nil
}

// upgradeSource reports whether a version to upgrade from is at hand without asking the sources for all of theirs.
func (j *job) upgradeSource(ctx context.Context) (named []string, known bool) {
	if j.facts.UpgradeFrom == "" {
		older := slices.ContainsFunc(j.opts.Versions.List, func(v string) bool { return version.Less(v, j.facts.ReportedVersion) })
		return nil, older && j.facts.Upgrade == report.UpgradeMentioned
	}
	if _, err := version.Parse(j.facts.UpgradeFrom); err == nil {
		named, _ = j.firstUsable(ctx, []string{j.facts.UpgradeFrom}) // the sources' list will tell of any failure
	}
	return named, len(named) > 0
}

// find tries the candidates until one shows its symptom. Failing that, it returns
// the likeliest one that ran through, or else the likeliest.
func (j *job) find(ctx context.Context, candidates []reported.Candidate) (trial, error) {
	anchors, err := j.anchors(ctx)
	if err != nil {
		return trial{}, err
	}
	trials := make([][]trial, len(candidates))
	for i, c := range candidates {
		for _, v := range anchors {
			if len(j.runs) >= maxTrials {
				break
			}
			j.say(Trying, "Trying draft %d of %d on %s", i+1, len(candidates), v)
			a, err := j.try(ctx, c, anchors[0], v)
			if err != nil {
				return a, err
			}
			if a.shown() && a.sc.Symptom.Kind == scenario.WrongValue {
				return j.mostTelling(ctx, a, candidates[i+1:])
			} else if a.shown() {
				return a, nil
			}
			trials[i] = append(trials[i], a)
		}
	}
	all := slices.Concat(trials...)
	best := all[max(0, slices.IndexFunc(all, func(a trial) bool { return ranThrough(a.judged.Run) }))]
	// A later draft that runs says little while the likeliest cannot run at all.
	best.guessed = best.guessed || !slices.ContainsFunc(trials[0], func(a trial) bool { return ranThrough(a.judged.Run) }) && ranThrough(best.judged.Run)
	return best, nil
}

// mostTelling prefers a draft on which the newest build passes the assertion. An
// assertion can be false on every build only because a draft lacks the step that it is about.
func (j *job) mostTelling(ctx context.Context, first trial, others []reported.Candidate) (trial, error) {
	if len(others) == 0 || j.newest() == first.version || j.newest() == "" {
		return first, nil
	}
	for i, a := 0, first; ; i++ {
		if a.shown() {
			sc, _ := bake(a.ported, a.version)
			if newest, err := j.verdictOn(ctx, sc, a.version, j.newest()); err != nil || newest.Kind == verdict.NotAffected {
				return a, err
			}
		}
		if i == len(others) {
			return first, nil
		}
		var err error
		if a, err = j.try(ctx, others[i], first.dialect, first.version); err != nil {
			return a, err
		}
	}
}

// try repairs a candidate for the version dialect, and runs it on release until it shows its symptom or nothing more can be mended.
func (j *job) try(ctx context.Context, c reported.Candidate, dialect, release string) (trial, error) {
	a := trial{dialect: dialect, version: release, guessed: c.Guessed, doubt: c.Doubt, sc: c.Scenario, ported: c.Scenario, assumptions: c.Assumptions}
	work, notes, err := j.repair(ctx, c, dialect)
	if unusable(err) {
		a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: prose.Sentence(err.Error())}
		return a, nil
	} else if err != nil {
		return a, err
	}
	for range maxMends {
		a.sc, a.assumptions = work.Scenario(), slices.Concat(c.Assumptions, notes, work.Assumptions())
		a.lossy, a.weakened, a.guessed = work.Lossy(), work.Weakened(), c.Guessed || work.Blind()
		if a.ported, err = j.port(ctx, a.sc, dialect, release, loosely); err != nil {
			return a, err
		}
		if a.judged, err = j.run(ctx, a.ported, release, 1); unusable(err) {
			a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: prose.Sentence(err.Error())}
			return a, nil
		} else if err != nil {
			return a, err
		}
		faults := faultsOf(a.ported, a.judged.Run)
		j.recognize(&a, work, faults)
		if a.obstacle == "" || !a.weakened {
			a.obstacle = a.judged.Verdict.Reason
		}
		// Under simulation, another block's drift can spoil a run that went through.
		spoiled := a.judged.Run.Evidence == record.Simulated && a.judged.Verdict.Kind == verdict.Untestable && a.sc.Symptom.Kind != scenario.WrongValue
		if a.shown() || (ranThrough(a.judged.Run) && !spoiled) || (!work.Mend(faults) && !work.Focus()) {
			break
		}
		j.say(Trying, "Repairing: %s", a.judged.Verdict.Reason)
	}
	return a, nil
}

// repair starts the repair of a candidate. Where no build speaks the reporter's major, the candidate is ported first.
func (j *job) repair(ctx context.Context, c reported.Candidate, dialect string) (*repair.Work, []scenario.Assumption, error) {
	sc, err := j.pinHelpers(ctx, c.Scenario)
	if err != nil {
		return nil, nil, err
	}
	var notes []scenario.Assumption
	if reported := j.facts.ReportedVersion; reported == "" || version.Major(reported) != version.Major(dialect) {
		ported, err := j.port(ctx, sc, "", dialect, renamesOnly)
		if err != nil {
			return nil, nil, err
		}
		sc, notes = bake(ported, dialect)
	}
	in, err := j.repairInput(ctx, sc, dialect)
	if err != nil {
		return nil, nil, err
	}
	in.Values = c.Values
	work, err := repair.New(in)
	if err != nil {
		return nil, nil, inputError{err}
	}
	return work, notes, nil
}

func (j *job) repairInput(ctx context.Context, sc scenario.Scenario, release string) (repair.Input, error) {
	schemas, err := j.schemas(ctx, sc, release)
	in := repair.Input{Scenario: sc, Schemas: schemas, Cloud: runner.Simulated(sc.Provider), Named: j.facts.Named}
	if j.opts.Examples != nil {
		in.Example = func(resourceType string) string { return j.opts.Examples(ctx, resourceType) }
	}
	return in, err
}
