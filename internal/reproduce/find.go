package reproduce

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/repair"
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

// attempt is a candidate as repaired, with its last run.
type attempt struct {
	// sc is written for the version dialect, and ran as ported for version.
	sc, ported       scenario.Scenario
	dialect, version string
	assumptions      []scenario.Assumption
	judged           Judged
	// obstacle is the first run's verdict, before any mending.
	obstacle string
	// lossy, weakened and guessed say how far a clean run can be trusted; see repair.Work and draft.Candidate.
	lossy, weakened, guessed bool
	// asItStands marks a scenario that somebody gave.
	asItStands bool
}

func (a attempt) shown() bool { return a.judged.Verdict.Kind == verdict.Affected }

func (j *job) draft(ctx context.Context) ([]draft.Candidate, error) {
	upgrades := j.facts.Upgrade != "" || j.facts.UpgradeFrom != ""
	// A provider that the thread never uses may be mistyped.
	doubtful := j.opts.Provider != "" && len(j.facts.Resources) == 0
	if !upgrades && !doubtful && len(draft.Candidates(j.facts, nil)) == 0 {
		return nil, nil
	}
	from, known := j.upgradeSource(ctx)
	if err := j.chooseVersions(ctx, (upgrades && !known) || doubtful); err != nil {
		return nil, err
	}
	return draft.Candidates(j.facts, version.Sorted(slices.Concat(j.builds, from))), nil
}

// upgradeSource reports whether a version to upgrade from is at hand without asking the sources for all of theirs.
func (j *job) upgradeSource(ctx context.Context) (named []string, known bool) {
	if j.facts.UpgradeFrom == "" {
		older := slices.ContainsFunc(j.opts.Versions.List, func(v string) bool { return version.Less(v, j.facts.ReportedVersion) })
		return nil, older && j.facts.Upgrade == facts.UpgradeMentioned
	}
	if _, err := version.Parse(j.facts.UpgradeFrom); err == nil {
		named, _ = j.firstUsable(ctx, []string{j.facts.UpgradeFrom}) // the sources' list will tell of any failure
	}
	return named, len(named) > 0
}

// find tries the candidates until one shows its symptom. Failing that, it returns
// the likeliest one that ran through, or else the likeliest.
func (j *job) find(ctx context.Context, candidates []draft.Candidate) (attempt, error) {
	anchors, err := j.anchors(ctx)
	if err != nil {
		return attempt{}, err
	}
	attempts := make([][]attempt, len(candidates))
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
			attempts[i] = append(attempts[i], a)
		}
	}
	all := slices.Concat(attempts...)
	best := all[max(0, slices.IndexFunc(all, func(a attempt) bool { return ranThrough(a.judged.Run) }))]
	// A later draft that runs says little while the likeliest cannot run at all.
	best.guessed = best.guessed || !slices.ContainsFunc(attempts[0], func(a attempt) bool { return ranThrough(a.judged.Run) }) && ranThrough(best.judged.Run)
	return best, nil
}

// mostTelling prefers a draft on which the newest build passes the assertion. An
// assertion can be false on every build only because a draft lacks the step that it is about.
func (j *job) mostTelling(ctx context.Context, first attempt, others []draft.Candidate) (attempt, error) {
	if len(others) == 0 || j.newest() == first.version || j.newest() == "" {
		return first, nil
	}
	for i, a := 0, first; ; i++ {
		if a.shown() {
			sc, _ := bake(a.ported, a.version)
			if kind, err := j.verdictOn(ctx, sc, a.version, j.newest()); err != nil || kind == verdict.NotAffected {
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
func (j *job) try(ctx context.Context, c draft.Candidate, dialect, release string) (attempt, error) {
	a := attempt{dialect: dialect, version: release, guessed: c.Guessed, sc: c.Scenario, ported: c.Scenario, assumptions: c.Assumptions}
	work, notes, err := j.repair(ctx, c, dialect)
	if unusable(err) {
		a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: sentence(err.Error())}
		return a, nil
	} else if err != nil {
		return a, err
	}
	for range maxMends {
		a.sc, a.assumptions = work.Scenario(), slices.Concat(c.Assumptions, notes, work.Assumptions())
		a.lossy, a.weakened = work.Lossy(), work.Weakened()
		if a.ported, err = j.port(ctx, a.sc, dialect, release, loosely); err != nil {
			return a, err
		}
		if a.judged, err = j.run(ctx, a.ported, release, 1); unusable(err) {
			a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: sentence(err.Error())}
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
func (j *job) repair(ctx context.Context, c draft.Candidate, dialect string) (*repair.Work, []scenario.Assumption, error) {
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

// faultsOf locates the errors that ended a run.
func faultsOf(sc scenario.Scenario, run record.Run) []repair.Fault {
	at, c, failed := failure(run)
	if !failed {
		return nil
	}
	renames := sc.Steps[at].VariantFor(run.Steps[at].ProviderVersion).Renames
	var faults []repair.Fault
	for _, d := range c.Errors() {
		faults = append(faults, repair.Locate(d, run.Steps[at].Files, renames))
	}
	return faults
}

const invented = "The reported error comes from a value that was made up, which proves nothing."

// recognize corrects a verdict on an error with what only repair and the report's prose can tell.
func (j *job) recognize(a *attempt, work *repair.Work, faults []repair.Fault) {
	symptom := a.ported.Symptom
	if symptom.Kind != scenario.Error {
		return
	}
	if a.shown() {
		if !slices.ContainsFunc(faults, func(f repair.Fault) bool {
			return verdict.SameError(symptom.Signature, f.Diagnostic) && !work.Invented(f)
		}) {
			a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: invented}
		}
		return
	}
	_, c, _ := failure(a.judged.Run)
	if symptom.Signature != "" || c.Panic != "" || (a.judged.Run.Evidence == record.Simulated && c.Phase != record.PhasePlan) {
		return
	}
	for _, f := range faults {
		if verdict.IsProviders(f.Diagnostic) && !work.Invented(f) && j.describes(f) {
			retold := a.ported.Clone()
			retold.Symptom.Signature = scenario.ErrorSignature(f.Summary, f.Detail)
			if v := verdict.Judge(retold, a.judged.Run); v.Kind == verdict.Affected {
				a.ported, a.judged.Verdict = retold, v
				a.assumptions = append(a.assumptions, scenario.Assumption{Stage: scenario.Repaired, Text: "The report pastes no error; this one fits its words: " + sentence(f.Summary)})
				return
			}
		}
	}
}

var longWord = regexp.MustCompile(`[a-z][a-z_]{4,}`)

// describes reports whether the report's prose tells of this error: it has half
// of the error's longer words, or a third and the argument that it is about.
func (j *job) describes(f repair.Fault) bool {
	prose := strings.ToLower(j.text)
	for _, snippet := range j.facts.Snippets {
		prose = strings.ReplaceAll(prose, strings.ToLower(snippet.Text), "")
	}
	words := slices.Compact(slices.Sorted(slices.Values(longWord.FindAllString(strings.ToLower(scenario.Normalize(f.Summary+" "+f.Detail)), -1))))
	found := 0
	for _, w := range words {
		if strings.Contains(prose, w[:max(5, len(w)-3)]) { // whatever its ending
			found++
		}
	}
	named := f.Path != "" && scenario.Symptom{Attributes: slices.Concat(j.facts.Named, j.facts.Symptom.Attributes)}.Names(f.Path)
	return found >= 2 && (2*found >= len(words) || (named && 3*found >= len(words)))
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + strings.TrimRight(text[1:], ". ") + "."
}
