package reported

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// planEdits reads edits from pasted plans. A plan also shows the symptom, and a diff that the provider invented must not be replayed as an
// edit: the build would be blamed for a change that we asked for. mayReplay decides which diffs are safe.
func (d *drafter) planEdits() []edit {
	var edits []edit
	for i, c := range d.Changes {
		if c.Action != report.Update && c.Action != report.Replace || c.Place.Post > 0 && !d.rebuilt || len(edits) > 2 {
			continue
		}
		owner := d.config().resolve(cmp.Or(c.Address, d.Symptom.Address))
		isSymptom := slices.ContainsFunc(c.Paths(), d.Symptom.Names)
		followed := slices.ContainsFunc(d.Changes[i+1:], func(later report.Change) bool {
			return later.Plan > c.Plan && later.Action != report.Create
		})
		e := edit{before: d.config(), after: d.config(), weight: pastedDiff}
		var paths []string
		c.Walk(func(path string, diff report.Diff) bool {
			if diff.Mark == "" || diff.Block && diff.Mark == "~" {
				return true
			}
			if !diff.Unknown && d.mayReplay(owner, path, diff) {
				e.before, e.after = withDiff(e.before, owner, path, diff, prior), withDiff(e.after, owner, path, diff, planned)
				paths = append(paths, path)
			}
			return false
		})
		if followed && !isSymptom {
			e.weight = earlierPlan
		} else if d.Symptom.Kind == scenario.PerpetualDiff && isSymptom && !d.editsSymptom() {
			e.weight = strayComment
		}
		e.note = fmt.Sprintf("The edit to `%s` was taken from the pasted plan.", strings.Join(slices.Compact(paths), "`, `"))
		if edits = append(edits, e); d.rebuilt && len(paths) > 1 {
			edits = append(edits, singly(e, owner, paths)...)
		}
	}
	return edits
}

// singly returns one edit for each changed path, for a configuration that was written from a plan. A plan does not show which argument the
// reporter changed, and which attributes changed as a result.
func singly(e edit, owner string, paths []string) []edit {
	var edits []edit
	for _, kept := range paths[:min(len(paths), maxCandidates)] {
		one := edit{before: e.before, after: e.after, weight: e.weight - 1, guessed: true,
			note: fmt.Sprintf("Of the changes in the pasted plan, `%s` was taken for the edit, and the others for its results.", kept)}
		for _, path := range paths {
			if path != kept {
				one.before, one.after = one.before.set(owner, path, ""), one.after.set(owner, path, "")
			}
		}
		edits = append(edits, one)
	}
	return edits
}

// editsSymptom reports whether the reporter may have edited the attribute that the symptom is in.
func (d *drafter) editsSymptom() bool {
	return d.Steps.Edited && (len(d.Edits) == 0 || slices.ContainsFunc(d.Edits, func(e report.Edit) bool { return d.Symptom.Names(e.Name) }))
}

func (d *drafter) mayReplay(owner, path string, diff report.Diff) bool {
	told := slices.ContainsFunc(d.Edits, func(e report.Edit) bool {
		return scenario.Overlap(e.Name, path) || strings.Contains(path, "."+e.Name+".") ||
			strings.Contains(diff.Before+diff.After, `"`+e.Name+`" `)
	})
	s, written := d.config().find(owner, path)
	written = written && s.owner == owner
	switch {
	case told:
		return true
	case !written && (diff.Mark != "-" || diff.Before == "[]" || diff.Before == "{}"):
		return false
	case d.Symptom.Kind.IsFailure() || d.Symptom.Kind == scenario.PerpetualDiff:
		// No edit should cause a failure or a perpetual diff, so replaying one cannot produce a false symptom.
		return true
	case d.Symptom.Names(path) || diff.Forces:
		unnamedEdit := d.Steps.Edited && len(d.Edits) == 0 && d.Upgrade == "" && len(d.Imports) == 0
		return unnamedEdit && written && d.Symptom.Kind == scenario.ForcedReplacement
	}
	return d.Steps.Edited || d.Symptom.Kind != scenario.ForcedReplacement && len(d.Symptom.Attributes) > 0
}

// withDiff gives a configuration one side of a diff. Among repeated blocks it
// takes the one that has the diff's values.
func withDiff(c config, owner, path string, diff report.Diff, pick side) config {
	value, present := pick(diff)
	same := slices.DeleteFunc(c.sites(owner), func(s site) bool { return s.owner != owner || s.path != path })
	i := slices.IndexFunc(same, func(s site) bool { return s.shows(diff) })
	switch {
	case !diff.Block && diff.Mark == "~" && diff.Before == diff.After:
		// Both sides are sensitive.
		return c
	case !diff.Block && i >= 0 && value != "":
		return c.assign(same[i].Node, value)
	case i >= 0 && (!present || !diff.Block):
		return c.remove(same[i].Node)
	case !diff.Block:
		return c.set(owner, path, value)
	case present && i < 0:
		return c.add(owner, strings.TrimSuffix(strings.TrimSuffix(path, diff.Name), "."), diff.Name+" {\n"+body(diff.Inside, pick)+"}")
	}
	return c
}

// shows reports whether a site matches a diff. An argument must have the diff's old or new value, and a block no conflicting literal.
func (s site) shows(diff report.Diff) bool {
	if !diff.Block {
		return !s.IsBlock() && (sameValue(s.Expr, diff.Before) || sameValue(s.Expr, diff.After))
	}
	return s.IsBlock() && !slices.ContainsFunc(diff.Inside, func(inner report.Diff) bool {
		expr, value := s.Get(inner.Name), cmp.Or(inner.After, inner.Before)
		return expr != "" && value != "" && len(hcledit.Refs(expr)) == 0 && !sameValue(expr, value)
	})
}

var layout = strings.NewReplacer(" ", "", "\n", "", "\t", "", `"`, "", ",", "")

func sameValue(a, b string) bool {
	return b != "" && strings.EqualFold(layout.Replace(a), layout.Replace(b))
}
