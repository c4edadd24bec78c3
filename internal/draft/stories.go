package draft

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// story is one way in which the symptom could come about.
type story struct {
	steps  []scenario.Step
	weight float64
	// kind is set where these steps would show the symptom as another kind.
	kind    scenario.Kind
	notes   []string
	guessed bool
}

// The weights of the stories that have no edit. Edits weigh from 20 to 90.
const (
	statedUpgrade   = 100
	statedImport    = 95
	statedDestroy   = 70
	likelyUpgrade   = 68
	asWritten       = 60
	possibleUpgrade = 45
	spareStory      = 30
)

func (d *drafter) stories() []story {
	edits := d.edits()
	if len(edits) == 0 && d.Steps.Edited && d.Symptom.Kind != scenario.IgnoredChange && d.Symptom.Kind != scenario.ForcedReplacement {
		edits = d.unrelated()
	}
	return slices.Concat(d.upgrades(edits), d.imports(), d.edited(edits), d.unedited(edits))
}

func step(action scenario.Action, c config) scenario.Step {
	return scenario.Step{Action: action, Files: map[string]string{scenario.MainFile: c.formatted()}}
}

func (d *drafter) fails() bool {
	return d.Symptom.Kind == scenario.Error || d.Symptom.Kind == scenario.Crash || d.Symptom.Kind == scenario.InconsistentResult
}

// inPlan reports whether the symptom is read from a last step that only plans.
func inPlan(kind scenario.Kind) bool {
	return kind == scenario.ForcedReplacement || kind == scenario.IgnoredChange || kind == scenario.UnexpectedUpdate
}

// last returns the step that shows a kind of symptom.
func (d *drafter) last(kind scenario.Kind, c config) scenario.Step {
	s := step(scenario.Apply, c)
	if inPlan(kind) {
		s.Action = scenario.Plan
	}
	s.NoRefresh = d.Steps.NoRefresh
	return s
}

// intended matches arguments whose whole purpose is to replace their resource.
var intended = regexp.MustCompile(`^(triggers|keepers|triggers_replace)($|\.)`)

func (d *drafter) edited(edits []edit) []story {
	var stories []story
	for _, e := range edits[:min(len(edits), 3)] {
		s := story{steps: []scenario.Step{step(scenario.Apply, e.before)}, weight: e.weight, notes: []string{e.note}, guessed: e.guessed}
		switch d.Symptom.Kind {
		case scenario.ForcedReplacement:
			// Replacing for the edit is by design, unless that is just what the reporter complains of.
			if d.Upgrade == facts.UpgradeNeeded || len(d.Symptom.Attributes) == 0 || slices.ContainsFunc(d.Symptom.Attributes, intended.MatchString) {
				continue
			}
		case scenario.UnexpectedUpdate:
			// The edit's own update is expected. The symptom is in the plan after it.
			s.steps = append(s.steps, step(scenario.Apply, e.after))
		default:
		}
		s.steps = append(s.steps, d.last(d.Symptom.Kind, e.after))
		stories = append(stories, s)
	}
	return stories
}

func (d *drafter) unedited(edits []edit) []story {
	c := d.config()
	needsMore := d.Upgrade == facts.UpgradeNeeded || len(d.Imports) > 0 || d.Steps.Edited
	if len(edits) > 0 && edits[0].weight > asWritten {
		c = edits[0].after
	}
	once := story{steps: []scenario.Step{step(scenario.Apply, c)}, weight: asWritten, guessed: needsMore}
	twice := story{steps: []scenario.Step{step(scenario.Apply, c), d.last(d.Symptom.Kind, c)}, weight: spareStory, guessed: needsMore || !d.Steps.SecondApply,
		notes: []string{"The same configuration is applied twice."}}
	var stories []story
	switch kind := d.Symptom.Kind; {
	case kind == scenario.IgnoredChange:
		return nil
	case inPlan(kind):
		// A diff with nothing changed at all is a perpetual one.
		once.kind, once.weight, once.guessed = scenario.PerpetualDiff, spareStory, true
		if !needsMore && d.Upgrade == "" {
			once.weight = asWritten
		}
		return []story{once}
	case d.fails() && d.Steps.Destroy:
		stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, c), step(scenario.Destroy, c)}, weight: statedDestroy})
	case d.fails() && d.Steps.SecondApply && len(edits) == 0:
		twice.weight = asWritten + 1
	}
	if stories = append(stories, once); d.fails() || d.Steps.SecondApply && d.Symptom.Kind == scenario.WrongValue {
		stories = append(stories, twice)
	}
	// Forms that no edit joins are separate examples.
	for _, other := range d.versions[:min(len(d.versions)-1, 2)] {
		if !d.Steps.Edited && d.Symptom.Kind != scenario.WrongValue {
			stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, other)}, weight: asWritten + 1,
				notes: []string{"The report shows its configuration in more than one form. This is an earlier one."}})
		}
	}
	return stories
}

// foreignID matches an id that names an object in the reporter's account, or no object at all.
var foreignID = regexp.MustCompile(`(?i)^$|^/subscriptions|^arn:|[<>$]|\.\.\.|xxx|\*\*\*|redacted`)

// clouds lists the providers whose objects exist outside the state, and must be made before an import.
var clouds = []string{"aws", "azurerm", "azuread", "google"}

func (d *drafter) imports() []story {
	c, kind := d.config(), d.Symptom.Kind
	if len(d.Imports) == 0 || kind == scenario.IgnoredChange {
		return nil
	}
	var given, made []scenario.ImportTarget
	for _, target := range d.Imports {
		address := c.resolve(target.Address)
		if c.block(address) == nil {
			address = d.Symptom.Address
		}
		if slices.ContainsFunc(made, func(t scenario.ImportTarget) bool { return t.Address == address }) {
			continue
		}
		made = append(made, scenario.ImportTarget{Address: address})
		if !foreignID.MatchString(target.ID) && !slices.Contains(clouds, scenario.ProviderName(d.Provider)) {
			given = append(given, scenario.ImportTarget{Address: address, ID: target.ID})
		}
	}
	if kind == scenario.PerpetualDiff {
		kind = d.diffKind()
	}
	importing := step(scenario.Import, c)
	if importing.Imports = given; len(given) > 0 {
		return []story{{steps: []scenario.Step{importing, d.last(kind, c)}, weight: statedImport, kind: kind}}
	}
	// What has no object behind it is often imported by its result.
	attributes := []string{"result", "id"}
	if slices.Contains(clouds, scenario.ProviderName(d.Provider)) {
		attributes = attributes[1:]
	}
	var stories []story
	for _, attribute := range attributes {
		importing.Imports = nil
		for _, target := range made {
			importing.Imports = append(importing.Imports, scenario.ImportTarget{Address: target.Address, ID: "${" + target.Address + "." + attribute + "}"})
		}
		stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, c), importing, d.last(kind, c)}, weight: statedImport, kind: kind, guessed: true,
			notes: []string{fmt.Sprintf("The object to import is first created from the same configuration, then forgotten, then imported by its `%s`.", attribute)}})
	}
	return stories
}

// diffKind names a diff that shows once, by what the pasted plan does.
func (d *drafter) diffKind() scenario.Kind {
	if slices.ContainsFunc(d.Changes, func(c facts.Change) bool { return c.Action == facts.Replace }) || len(d.Changes) == 0 && slices.Contains(d.OtherKinds, scenario.ForcedReplacement) {
		return scenario.ForcedReplacement
	}
	return scenario.UnexpectedUpdate
}
