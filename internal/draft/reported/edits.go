package reported

import (
	"cmp"
	"slices"
)

// edit is a configuration before and after the change that brings the symptom about.
type edit struct {
	before, after config
	weight        float64
	note          string
	// guessed marks an edit with a value of our own.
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
