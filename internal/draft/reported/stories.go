package reported

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// story is one sequence of steps that could produce the symptom. Stories with more weight are tried first.
type story struct {
	steps  []scenario.Step
	weight float64
	// kind is set where these steps would show the symptom as another kind.
	kind    scenario.Kind
	notes   []string
	guessed bool
}

// The weights of the stories that have no edit. Edits weigh from 32 to 90.
const (
	statedUpgrade   = 100
	statedBlock     = 96
	statedImport    = 95
	statedDestroy   = 70
	likelyUpgrade   = 68
	asWritten       = 60
	possibleUpgrade = 45
	spareStory      = 30
)

func (d *drafter) stories() []story {
	edits := d.edits()
	if len(edits) == 0 && d.Steps.Edited && (d.Symptom.Kind.IsFailure() || d.Symptom.Kind == scenario.PerpetualDiff ||
		d.Symptom.Kind == scenario.UnexpectedUpdate && len(d.Symptom.Attributes) > 0) {
		edits = d.unrelated()
	}
	stories := slices.Concat(d.upgrades(edits), d.importBlocks(), d.imports(), d.moves(), d.edited(edits), d.unedited(edits))
	if strings.Contains(d.Symptom.Assertion, "previous.") {
		return slices.DeleteFunc(stories, func(s story) bool { return len(s.steps) < 2 })
	}
	return append(stories, d.otherReadings(edits)...)
}

// otherReadings returns stories for the next likeliest kinds of symptom. They are needed if the likeliest is a wrong value with no
// assertion, which no run can show.
func (d *drafter) otherReadings(edits []edit) []story {
	if d.Symptom.Kind != scenario.WrongValue || d.Symptom.Assertion != "" {
		return nil
	}
	var stories []story
	for _, kind := range d.OtherKinds {
		if kind != scenario.PerpetualDiff && kind != scenario.IgnoredChange {
			continue
		}
		other := *d
		other.Symptom.Kind = kind
		for _, s := range slices.Concat(other.edited(edits[:min(len(edits), 1)]), other.unedited(edits)) {
			s.kind, s.weight, s.guessed = kind, s.weight/10, true
			stories = append(stories, s)
		}
	}
	return stories
}

func step(action scenario.Action, c config) scenario.Step {
	return scenario.Step{Action: action, Files: map[string]string{scenario.MainFile: c.formatted()}}
}

// last returns the step that shows a kind of symptom.
func (d *drafter) last(kind scenario.Kind, c config) scenario.Step {
	s := step(scenario.Apply, c)
	if kind.ComparesSteps() {
		s.Action = scenario.Plan
	}
	s.NoRefresh = d.Steps.NoRefresh
	return s
}

// intended matches arguments whose whole purpose is to replace their resource.
var intended = regexp.MustCompile(`^(triggers|keepers|triggers_replace)($|\.)`)

// emptiness matches a line that sets nothing, such as a null, an empty map or a lone brace.
var emptiness = regexp.MustCompile(`^\s*("?[\w-]+"? *= *)?(\{ *)?(("?[\w-]+"? *= *)?null,? *)*\}?\s*$`)

// onlyEmptiness reports whether an edit only switches between ways of writing no value, such as null and an empty map.
func onlyEmptiness(e edit) bool {
	values := func(c config) string {
		return layout.Replace(strings.Join(slices.DeleteFunc(strings.Split(c.formatted(), "\n"), func(line string) bool {
			return emptiness.MatchString(line) || strings.HasPrefix(strings.TrimSpace(line), "#")
		}), ""))
	}
	return values(e.before) == values(e.after)
}

func (d *drafter) edited(edits []edit) []story {
	var stories []story
	for _, e := range edits[:min(len(edits), 3)] {
		s := story{steps: []scenario.Step{step(scenario.Apply, e.before)}, weight: e.weight, notes: []string{e.note}, guessed: e.guessed}
		// A replacement that follows the edit is by design, unless the reporter complains of exactly that.
		byDesign := d.Upgrade == report.UpgradeNeeded || len(d.Symptom.Attributes) == 0 ||
			slices.ContainsFunc(d.Symptom.Attributes, intended.MatchString) && !onlyEmptiness(e)
		if d.Symptom.Kind == scenario.ForcedReplacement && byDesign {
			continue
		}
		if d.Symptom.Kind == scenario.UnexpectedUpdate {
			// The edit's own update is expected. The symptom is in the plan after it.
			s.steps = append(s.steps, step(scenario.Apply, e.after))
		}
		s.steps = append(s.steps, d.last(d.Symptom.Kind, e.after))
		stories = append(stories, s)
	}
	return stories
}

func (d *drafter) unedited(edits []edit) []story {
	c := d.config()
	needsMore := d.Upgrade == report.UpgradeNeeded || len(d.Imports) > 0 || d.Steps.Edited
	if len(edits) > 0 && edits[0].weight > ownValue {
		c = edits[0].after
	}
	once := story{steps: []scenario.Step{step(scenario.Apply, c)}, weight: asWritten, guessed: needsMore}
	twice := story{
		steps: []scenario.Step{step(scenario.Apply, c), d.last(d.Symptom.Kind, c)}, weight: spareStory,
		guessed: needsMore || !d.Steps.SecondApply, notes: []string{"The same configuration is applied twice."},
	}
	var stories []story
	switch kind := d.Symptom.Kind; {
	case kind == scenario.IgnoredChange:
		return nil
	case kind.ComparesSteps():
		// A diff with nothing changed at all is a perpetual one.
		once.kind, once.weight, once.guessed = scenario.PerpetualDiff, spareStory, true
		if !needsMore && d.Upgrade == "" {
			once.weight = asWritten
		}
		return []story{once}
	case d.Symptom.Kind.IsFailure() && d.Steps.Deleted && report.IsCloud(d.Provider) && c.block(d.Symptom.Address) != nil:
		gone := step(scenario.Cloud, c)
		gone.Cloud = &scenario.CloudChange{Address: d.Symptom.Address, Delete: true}
		note := "The object is deleted in the simulated cloud, as the reporter deleted it outside Terraform."
		if provider.Of(d.Provider).Server != nil {
			gone.Action, gone.Cloud, gone.Outside, note = scenario.Destroy, nil, true, "Everything is deleted behind the engine's back."
		}
		stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, c), gone, step(scenario.Plan, c)}, weight: statedImport,
			notes: []string{note}})
	case d.Symptom.Kind.IsFailure() && d.Steps.Destroy:
		stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, c), step(scenario.Destroy, c)}, weight: statedDestroy})
	case d.Symptom.Kind.IsFailure() && d.Steps.SecondApply && len(edits) == 0:
		twice.weight = asWritten + 1
	}
	if stories = append(stories, once); d.Symptom.Kind.IsFailure() ||
		d.Symptom.Kind == scenario.WrongValue && (d.Steps.SecondApply || strings.Contains(d.Symptom.Assertion, "previous.")) {
		stories = append(stories, twice)
	}
	for _, other := range d.examples[:min(len(d.examples), maxExamples)] {
		if d.Symptom.Kind != scenario.WrongValue {
			stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, other)}, weight: asWritten - 1, guessed: true,
				notes: []string{"The thread shows more than one configuration. This is a later one, with its text mended as need be."}})
		}
	}
	return stories
}

// diffKind returns the kind of symptom for a diff that shows only once: a replacement or an update, as the report suggests.
func (d *drafter) diffKind() scenario.Kind {
	if slices.ContainsFunc(d.Changes, func(c report.Change) bool { return c.Action == report.Replace }) ||
		len(d.Changes) == 0 && slices.Contains(d.OtherKinds, scenario.ForcedReplacement) {
		return scenario.ForcedReplacement
	}
	return scenario.UnexpectedUpdate
}

// edit is a configuration before and after the change that triggers the symptom.
type edit struct {
	before, after config
	weight        float64
	note          string
	// guessed marks an edit with a value that we made up.
	guessed bool
}

// How far each source of an edit is trusted.
const (
	shownTwice    = 90
	earlierPlan   = 88
	spelledOut    = 85
	namedComment  = 80
	pastedDiff    = 75
	toldInProse   = 65
	ownValue      = 55
	strayComment  = 35
	unrelatedEdit = 32
)

// edits returns the changes that the report could mean, the likeliest first.
func (d *drafter) edits() []edit {
	all := slices.Concat(d.versionEdits(), d.planEdits(), d.commentEdits(), d.proseEdits())
	all = slices.DeleteFunc(all, func(e edit) bool { return e.before.formatted() == e.after.formatted() })
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Compare(b.weight, a.weight) })
	return all
}

func (d *drafter) versionEdits() []edit {
	var edits []edit
	for i := 1; i < min(len(d.versions), 3); i++ {
		edits = append(edits, edit{before: d.versions[i-1], after: d.versions[i], weight: float64(shownTwice - i),
			note: "The report shows its configuration in more than one form. They were taken for the forms before and after an edit."})
	}
	return edits
}
