package reported

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// upgrades returns the stories in which an older release created the state.
func (d *drafter) upgrades(edits []edit) []story {
	kind := d.Symptom.Kind
	// An unmentioned upgrade is not guessed for a cloud's perpetual diff, since each guess costs a large download and minutes of runs.
	seenOnce := kind == scenario.PerpetualDiff && len(d.Changes) > 0 && !d.Steps.Repeated && !d.rebuilt && !report.IsCloud(d.Provider)
	unexplained := (kind.ComparesSteps() || seenOnce) && !d.Steps.Edited && len(d.Imports) == 0
	if kind == scenario.IgnoredChange || d.Upgrade == "" && !unexplained {
		return nil
	}
	weight := float64(possibleUpgrade)
	if d.Upgrade == report.UpgradeNeeded {
		weight = statedUpgrade
	} else if d.Upgrade != "" && kind.ComparesSteps() {
		weight = likelyUpgrade
	}
	if kind == scenario.PerpetualDiff && d.Upgrade != report.UpgradeNeeded {
		kind = d.diffKind()
	}
	var stories []story
	for i, from := range d.olderBuilds() {
		tell := func(before, after config, notes ...string) {
			first := step(scenario.Apply, before)
			first.ProviderVersion = scenario.Pin(from.version)
			stories = append(stories, story{steps: []scenario.Step{first, d.last(kind, after)}, kind: kind, guessed: from.guessed,
				weight: weight - float64(i*12+len(stories)), notes: append([]string{from.note}, notes...)})
		}
		// An upgrade may require an edit. It is not tried if it changes the symptom's attributes, since it would then cause the diff itself.
		if len(edits) > 0 && !edits[0].guessed && edits[0].weight > ownValue && i == 0 &&
			(d.Symptom.Kind.IsFailure() || d.leavesSymptomAlone(edits[0])) {
			tell(edits[0].before, edits[0].after, edits[0].note)
		}
		tell(d.config(), d.config())
	}
	return stories
}

func (d *drafter) leavesSymptomAlone(e edit) bool {
	touched := func(c config) (texts []string) {
		for _, s := range c.sites(d.Symptom.Address) {
			if d.Symptom.Names(s.path) && !s.IsBlock() {
				texts = append(texts, s.path+s.Expr)
			}
		}
		return texts
	}
	return len(d.Symptom.Attributes) > 0 && slices.Equal(touched(e.before), touched(e.after))
}

// olderBuild is a release to make the state with.
type olderBuild struct {
	version, note string
	guessed       bool
}

// olderBuilds returns the release that the report names or the nearest to it.
// With none named, it returns the previous release and the previous major.
func (d *drafter) olderBuilds() []olderBuild {
	builds := slices.DeleteFunc(version.Sorted(d.builds), version.IsPrerelease)
	reported := d.ReportedVersion
	if reported == "" && len(builds) > 0 {
		reported = builds[len(builds)-1]
	}
	older := slices.DeleteFunc(builds, func(v string) bool { return !version.Less(v, reported) })
	newest := func(fits func(v string) bool) string {
		for _, v := range slices.Backward(older) {
			if fits(v) {
				return v
			}
		}
		return ""
	}
	named, exact := strings.Replace(d.UpgradeFrom, ".x", ".999999.0", 1), !strings.HasSuffix(d.UpgradeFrom, "x")
	switch nearest := newest(func(v string) bool { return !version.Less(named, v) }); {
	case named == "":
	case exact && (nearest == named || d.builds == nil):
		return []olderBuild{{named, fmt.Sprintf("The state is made by %s, as the report says.", named), false}}
	case nearest != "" || len(older) > 0:
		if nearest == "" || version.Major(nearest) < version.Major(named) &&
			slices.ContainsFunc(older, func(v string) bool { return version.Major(v) == version.Major(named) }) {
			nearest = older[slices.IndexFunc(older, func(v string) bool { return version.Less(named, v) })]
		}
		note := fmt.Sprintf("The state is made by %s, the nearest build to the report's %s.", nearest, d.UpgradeFrom)
		return []olderBuild{{nearest, note, exact}}
	}
	var guesses []olderBuild
	previous := newest(func(string) bool { return true })
	if previous != "" {
		guesses = append(guesses, olderBuild{previous,
			fmt.Sprintf("The report names no older version, so the state is made by the previous build, %s.", previous), true})
	}
	if major := newest(func(v string) bool { return version.Major(v) < version.Major(reported) }); major != "" && major != previous {
		guesses = append(guesses, olderBuild{major,
			fmt.Sprintf("The report names no older version, so the state is made by the last build of the previous major, %s.", major), true})
	}
	return guesses
}
