package reported

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// maxRuns bounds the runs spent on all of a report's candidates together.
const maxRuns = 40

// Drafter tries the readings of the reporter's own configuration, the likeliest first.
type Drafter struct{}

// Draft implements draft.Drafter.
func (Drafter) Draft(ctx context.Context, b *lab.Bench, _ []draft.Attempt) (draft.Found, error) {
	found := draft.Found{Question: Missing(b.Report)}
	sketches, err := sketch(ctx, b)
	if len(sketches) == 0 || err != nil {
		return found, err
	}
	anchors, err := b.Anchors(ctx)
	if err != nil {
		return found, err
	}
	var attempts []draft.Attempt
	until := b.Spent() + maxRuns
	for i, s := range sketches {
		for _, v := range anchors {
			if b.Spent() >= until {
				break
			}
			b.Say(lab.Trying, "Trying draft %d of %d on %s", i+1, len(sketches), v)
			a, err := draft.Try(ctx, b, s, anchors[0], v)
			if err == nil && a.Shown() && a.Scenario.Symptom.Kind == scenario.WrongValue {
				a, err = mostTelling(ctx, b, a, sketches[i+1:])
			}
			if err != nil || a.Shown() {
				found.Attempts = append([]draft.Attempt{a}, attempts...)
				return found, err
			}
			attempts = append(attempts, a)
		}
	}
	// If no draft shows the symptom, the likeliest one that ran to its end is put first, and represents the report.
	if at := slices.IndexFunc(attempts, func(a draft.Attempt) bool { return a.Run.Through() }); at > 0 {
		if at >= len(anchors) {
			attempts[at].Caveats.Add(scenario.Guessed, "The likeliest reading of the report cannot run, so a later one stands in for it.")
		}
		attempts = slices.Concat(attempts[at:at+1], attempts[:at], attempts[at+1:])
	}
	found.Attempts = attempts
	return found, nil
}

// sketch returns the report's candidates. The sources are asked for their versions only where an upgrade needs them.
func sketch(ctx context.Context, b *lab.Bench) ([]draft.Sketch, error) {
	r := b.Report
	upgrades := r.Upgrade != "" || r.UpgradeFrom != ""
	if !upgrades && len(Candidates(r, nil)) == 0 {
		return nil, nil
	}
	var from []string
	if _, err := version.Parse(r.UpgradeFrom); err == nil {
		from, _ = b.FirstUsable(ctx, []string{r.UpgradeFrom}) // The sources' list will tell of any failure.
	}
	listsOlder := slices.ContainsFunc(b.Listed(), func(v string) bool { return version.Less(v, r.ReportedVersion) })
	known := len(from) > 0 || r.UpgradeFrom == "" && listsOlder && r.Upgrade == report.UpgradeMentioned
	if err := b.ChooseVersions(ctx, upgrades && !known); err != nil {
		return nil, err
	}
	return Candidates(r, version.Sorted(slices.Concat(b.Built(), from))), nil
}

// mostTelling prefers a draft whose assertion holds on the newest build. If an assertion is false on every build, the draft may simply
// lack the step that the assertion is about.
func mostTelling(ctx context.Context, b *lab.Bench, first draft.Attempt, others []draft.Sketch) (draft.Attempt, error) {
	newest := b.Newest()
	if len(others) == 0 || newest == first.Version || newest == "" {
		return first, nil
	}
	for i, a := 0, first; ; i++ {
		if a.Shown() {
			sc, _ := lab.Flatten(a.Ported, a.Version)
			if v, err := b.VerdictOn(ctx, sc, a.Version, newest); err != nil || v.Kind == verdict.NotAffected {
				return a, err
			}
		}
		if i == len(others) {
			return first, nil
		}
		var err error
		if a, err = draft.Try(ctx, b, others[i], first.WrittenFor, first.Version); err != nil {
			return a, err
		}
	}
}
