package reproduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// conclude gives a measured result its outcome and reason.
func (j *job) conclude(res *Result, a trial) {
	bad := res.Versions.Measured(verdict.Affected)
	shownElsewhere := a.shown() && !slices.Contains(j.selected, a.version)
	// A spare draft that shows nothing does not change what the report says.
	if len(bad) > 0 || a.shown() || res.Facts.Symptom.Kind == "" {
		res.Facts.Symptom = res.Scenario.Symptom
		if t := res.Facts.Symptom.ResourceType(); t != "" && !slices.Contains(res.Facts.Resources, t) {
			res.Facts.Resources = slices.Concat([]string{t}, res.Facts.Resources)
		}
	}
	switch symptom := res.Scenario.Symptom; {
	case len(bad) > 0 || shownElsewhere:
		res.Outcome, res.Reason = verdict.Reproduced, j.reproduced(res.Versions, a)
	case res.Versions.Flaky() || a.shown():
		res.Outcome, res.Reason = verdict.Inconclusive, "The symptom showed once and not when the run was repeated, so it is flaky."
	case symptom.Kind == scenario.WrongValue && symptom.Assertion == "" && slices.ContainsFunc(res.Runs, func(r Judged) bool { return ranThrough(r.Run) }):
		res.Outcome, res.Reason = verdict.NeedsAssertion, j.needsAssertion(res)
	default:
		j.unreproduced(res, a)
	}
}

func (j *job) reproduced(strip verdict.Strip, a trial) string {
	reported, bad := j.facts.ReportedVersion, strip.Measured(verdict.Affected)
	shown := a.version
	if slices.Contains(bad, reported) {
		shown = reported
	} else if !a.shown() || (len(bad) > 0 && !slices.Contains(bad, shown)) {
		shown = bad[len(bad)-1]
	}
	cell, measured := strip.Cell(shown)
	parts := []string{fmt.Sprintf("Reproduced on %s%s.", shown, simulated(cmp.Or(cell.Evidence, a.judged.Run.Evidence))), cmp.Or(cell.Reason, a.judged.Verdict.Reason)}
	if !measured {
		parts = append(parts, fmt.Sprintf("%s is not among the versions asked for.", shown))
	}
	if theirs, _ := strip.Cell(reported); reported != "" && shown != reported && !a.asItStands {
		if theirs.Measured {
			parts = append(parts, fmt.Sprintf("The reported %s itself is %s.", reported, prose.Words(theirs.Kind)))
		} else {
			parts = append(parts, fmt.Sprintf("The reported %s has no build here, so the nearest ones were tried.", reported))
		}
	}
	b := strip.Boundaries()
	if b.IntroducedIn != "" {
		parts = append(parts, "Introduced "+fix.Range(b.IntroducedAfter, b.IntroducedIn, j.releases())+".")
	}
	if good, _ := strip.Cell(b.FixedIn); good.Evidence == record.Simulated {
		parts = append(parts, "Gone (simulated) "+fix.Range(b.FixedAfter, b.FixedIn, j.releases())+".")
	} else if b.FixedIn != "" {
		parts = append(parts, "Fixed "+fix.Range(b.FixedAfter, b.FixedIn, j.releases())+".")
	}
	if strip.Flaky() {
		parts = append(parts, "A repeated run disagreed, so no boundary is given.")
	}
	return strings.Join(parts, " ")
}

// releases returns the versions that are known to exist, whether or not they have a build.
func (j *job) releases() []string {
	return slices.DeleteFunc(slices.Concat(j.builds, j.opts.Hints, []string{j.facts.ReportedVersion}), func(v string) bool { return v == "" })
}

func simulated(evidence record.Evidence) string {
	if evidence == record.Simulated {
		return " against the simulated cloud"
	}
	return ""
}

func (j *job) needsAssertion(res *Result) string {
	const most, widest = 3, 80
	runs := slices.DeleteFunc(slices.Clone(res.Runs), func(r Judged) bool { return !ranThrough(r.Run) })
	run := runs[max(0, slices.IndexFunc(runs, func(r Judged) bool { return r.Run.Provider.Version == j.facts.ReportedVersion }))].Run
	res.Values = verdict.Values(res.Scenario.Symptom, run)
	// What the reporter set is no news.
	steps, _ := hcledit.ParseSteps(*res.Scenario)
	news := slices.DeleteFunc(slices.Clone(res.Values), func(line string) bool {
		name, _, _ := strings.Cut(line, " = ")
		at := strings.LastIndex(name, ".")
		return steps.Find(scenario.BlockAddress(name[:at])).Child(name[at+1:]) != nil
	})
	// What the report names comes first, and outputs before attributes.
	rank := func(line string) int {
		name, _, _ := strings.Cut(line, " = ")
		if (scenario.Symptom{Attributes: slices.Concat(j.facts.Named, j.facts.Symptom.Attributes)}).Names(name) {
			return 0
		} else if strings.HasPrefix(name, "output.") {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(news, func(a, b string) int { return rank(a) - rank(b) })
	for i, line := range news {
		if runes := []rune(line); len(runes) > widest {
			news[i] = string(runes[:widest]) + "…"
		}
	}
	return fmt.Sprintf("It runs on %s, but the report does not say which value is wrong: give an assertion that holds on a healthy build. Among the values that came out: %s.",
		run.Provider.Version, strings.Join(news[:min(most, len(news))], "; "))
}

// resourcesOf returns the provider's types that a scenario declares, the symptom's first.
func resourcesOf(sc scenario.Scenario) []string {
	types := []string{}
	if t := sc.Symptom.ResourceType(); t != "" {
		types = append(types, t)
	}
	steps, _ := hcledit.ParseSteps(sc) // the engine will say what is wrong with it
	for _, file := range steps {
		for _, top := range file.Body {
			if hcledit.ProviderName(top.Type()) == scenario.ProviderName(sc.Provider) && !slices.Contains(types, top.Type()) {
				types = append(types, top.Type())
			}
		}
	}
	return types
}
