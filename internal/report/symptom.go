package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// failureWeights is how much a pasted failure counts for its kind. It outweighs all prose, because reporters call any failure a crash.
var failureWeights = map[scenario.Kind]float64{scenario.Crash: 50, scenario.InconsistentResult: 40, scenario.Error: 24}

const (
	replacementWeight = 8
	updateWeight      = 5
	emptyPlanWeight   = 7
	unpastedWeight    = 1.5
	quotedWeight      = 4
	repeatedWeight    = 4
	looseWording      = 0.5
	statedWeight      = 3
)

var updateWanted = words(`in.place|updated?|resized?|modified`)

func (r *reader) readSymptom() {
	var kinds tally
	primary := r.primaryFailure()
	if primary != nil {
		kinds.add(string(primary.kind), failureWeights[primary.kind]*r.trust(primary.at), primary.at.place)
	}
	r.weigh(&kinds)
	if c, pasted := r.symptomChange(); pasted && primary == nil && c.Action != Create {
		// A reporter who pastes a plan and no failure is using "error" or "crash" loosely, so those words count less.
		for _, kind := range []scenario.Kind{scenario.Error, scenario.Crash} {
			if weight := kinds.weight[string(kind)]; weight > 0 {
				kinds.weight[string(kind)] = weight * looseWording
			}
		}
	}
	r.weighPlans(&kinds)
	if bad, _ := r.statedValues(r.address("")); bad != nil {
		kinds.add(string(scenario.WrongValue), statedWeight, bad.at.place)
	}
	if r.Disk.Stated() && !r.Steps.Drifted {
		kinds.add(string(scenario.WrongValue), statedWeight, r.sentences[0].place)
	}
	if primary == nil && r.quotedSignature() != "" {
		kinds.add(string(scenario.Error), quotedWeight, r.sentences[0].place)
	}
	said := maps.Clone(kinds.weight)
	// People paste the error or plan that they complain about. If they paste neither, the complaint is more likely a wrong value.
	if _, planned := r.symptomChange(); (primary == nil || r.trust(primary.at) < 0.1) && !planned && r.emptyPlan == nil && r.config() != "" {
		kinds.add(string(scenario.WrongValue), unpastedWeight, r.sentences[0].place)
	}
	ranked := kinds.ranked()
	if len(ranked) == 0 {
		return
	}
	r.Symptom.Kind, r.Places["symptom"] = scenario.Kind(ranked[0]), kinds.place[ranked[0]]
	for _, kind := range ranked[1:] {
		if said[kind] > 0 && kinds.weight[kind] >= 0.6*kinds.weight[ranked[0]] {
			r.OtherKinds = append(r.OtherKinds, scenario.Kind(kind))
		}
	}
	if r.Symptom.Kind.IsFailure() {
		r.describeFailure(primary)
	} else {
		primary = nil
		r.describePlan()
	}
	r.readSecondBugs(primary)
}

// trust returns how likely it is, from 0 to 1, that pasted output is the reported bug. A commenter may paste another bug, or the error
// that a fixed release gives in place of a panic.
func (r *reader) trust(at line) float64 {
	switch {
	case r.Pulumi != nil && at.place.Post == r.reproducingPost():
	case !r.byReporter(at.place.Post):
		return 0.03
	case at.section == inWorkaround || at.section == inExpected:
		return 0.125
	case at.place.Post > 0:
		return 0.25
	}
	return 1
}

// primaryFailure returns the pasted failure that weighs most, by its kind and by trust. Of equal ones it returns the first.
func (r *reader) primaryFailure() *failure {
	var best *failure
	rank := func(f *failure) float64 {
		weight := failureWeights[f.kind]
		if f.kind == scenario.Crash && f.signature == "" {
			weight = failureWeights[scenario.Error] - 1
		}
		weight *= r.trust(f.at)
		if f.Address != "" && !r.owns(scenario.ResourceType(f.Address)) {
			weight *= 0.98
		}
		return weight
	}
	for i := range r.failures {
		if f := &r.failures[i]; best == nil || rank(f) > rank(best) {
			best = f
		}
	}
	return best
}

// weighPlans adds the weight of the pasted plans and the steps. A diff that keeps coming back counts as perpetual, even if it is a
// replacement. A diff that follows an upgrade or an import does not.
func (r *reader) weighPlans(kinds *tally) {
	replace, update := string(scenario.ForcedReplacement), string(scenario.UnexpectedUpdate)
	perpetual, ignored := string(scenario.PerpetualDiff), string(scenario.IgnoredChange)
	moved := r.Upgrade != "" || len(r.Imports) > 0
	c, pasted := r.symptomChange()
	if !pasted && r.totals.Action != "" {
		c, pasted = r.totals, true
	}
	switch {
	case !pasted:
	case r.vanished(c):
		kinds.add(perpetual, updateWeight, c.Place)
	case c.Action == Replace:
		kinds.add(replace, replacementWeight, c.Place)
		// A reporter who expected an update in place must have edited something.
		r.Steps.Edited = r.Steps.Edited || !moved && slices.ContainsFunc(r.sentences, func(s sentence) bool {
			at := updateWanted.FindStringIndex(s.text)
			return s.section == inExpected && at != nil && !negated(s.text, at[0])
		})
	case c.Action == Update && moved:
		kinds.add(update, updateWeight, c.Place)
	case c.Action == Update:
		kinds.add(perpetual, updateWeight, c.Place)
	}
	if r.emptyPlan != nil && (r.Steps.Edited || r.Steps.Outside) {
		kinds.add(ignored, emptyPlanWeight, r.emptyPlan.place)
	}
	// With no edit, an argument that is said to be "ignored" was ignored from the start, which is a wrong value.
	if !r.Steps.Edited && !r.Steps.Outside && r.emptyPlan == nil && kinds.weight[ignored] > 0 {
		kinds.add(string(scenario.WrongValue), kinds.weight[ignored]/2, kinds.place[ignored])
		kinds.weight[ignored] /= 2
	}
	diff := max(kinds.weight[replace], kinds.weight[update])
	if r.Steps.Repeated && diff > 0 {
		kinds.add(perpetual, repeatedWeight, kinds.place[replace])
	} else if r.Steps.Repeated {
		kinds.add(perpetual, repeatedWeight/2, r.sentences[0].place)
	}
	switch recurring := kinds.weight[perpetual]; {
	case len(r.Imports) > 0 && recurring > 0 && kinds.weight[replace] == 0:
		kinds.add(update, recurring, kinds.place[perpetual])
	case recurring >= 3.5 && r.Upgrade != UpgradeNeeded && len(r.Imports) == 0 && (pasted || diff > 0):
		kinds.add(perpetual, diff, cmp.Or(c.Place, kinds.place[perpetual]))
	case !moved && kinds.weight[update] > 0:
		// If a replacement weighs more, words about an update describe what the reporter hoped for, and are dropped.
		if kinds.weight[replace] < kinds.weight[update] {
			kinds.add(perpetual, kinds.weight[update], kinds.place[update])
		}
		kinds.weight[update] = 0
	}
}

// vanished reports whether a plan finds an object gone that nobody deleted, and creates it again.
func (r *reader) vanished(c Change) bool {
	has := func(action Action) bool {
		return slices.ContainsFunc(r.Changes, func(other Change) bool { return other.Address == c.Address && other.Action == action })
	}
	return has(Drift) && has(Create) && !r.Steps.Outside && !r.Steps.Deleted
}

// symptomChange returns the pasted change that most likely shows the symptom: that of the likeliest resource, in the last plan.
func (r *reader) symptomChange() (Change, bool) {
	var best Change
	rank := func(c Change) int {
		score := map[Action]int{Replace: 6, Update: 4, Create: 1, Delete: 1, Drift: 1}[c.Action]
		if i := slices.Index(r.Resources, scenario.ResourceType(c.Address)); score > 1 && i == 0 {
			score += 4
		} else if score > 1 && i < 0 && c.Address != "" {
			score -= 2
		}
		if c.Place.Post == 0 && r.sectionAt(c.Place) != inExpected && r.sectionAt(c.Place) != inWorkaround && score > 0 {
			score += 20
		}
		return score
	}
	for _, c := range r.Changes {
		if best.Action == "" || rank(c) > rank(best) || rank(c) == rank(best) && c.Plan > best.Plan {
			best = c
		}
	}
	return best, best.Action != "" && (best.Place.Post == 0 || r.config() == "")
}
