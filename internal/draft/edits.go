package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/scenario"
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
	unrelatedEdit = 20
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
		weight := float64(shownTwice - i)
		if !d.Steps.Edited && d.Upgrade == "" {
			weight = strayComment
		}
		edits = append(edits, edit{before: d.versions[i-1], after: d.versions[i], weight: weight,
			note: "The report shows its configuration in more than one form. They were taken for the forms before and after an edit."})
	}
	return edits
}

// planEdits reads edits from pasted plans. A plan shows the symptom too, and a
// diff that the provider made up must not be replayed as an edit: the build would
// then be blamed for doing as it was told. So the reporter must say that they made it.
func (d *drafter) planEdits() []edit {
	var edits []edit
	for i, c := range d.Changes {
		if c.Action != facts.Update && c.Action != facts.Replace || c.Place.Post > 0 && !d.rebuilt || len(edits) > 2 {
			continue
		}
		owner := d.config().resolve(cmp.Or(c.Address, d.Symptom.Address))
		isSymptom := slices.ContainsFunc(c.Paths(), d.Symptom.Names)
		followed := slices.ContainsFunc(d.Changes[i+1:], func(later facts.Change) bool { return later.Plan > c.Plan && later.Action != facts.Create })
		e := edit{before: d.config(), after: d.config(), weight: pastedDiff}
		var paths []string
		c.Walk(func(path string, diff facts.Diff) bool {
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
		}
		e.note = fmt.Sprintf("The edit to `%s` was taken from the pasted plan.", strings.Join(slices.Compact(paths), "`, `"))
		edits = append(edits, e)
	}
	return edits
}

func (d *drafter) mayReplay(owner, path string, diff facts.Diff) bool {
	told := slices.ContainsFunc(d.Edits, func(e facts.Edit) bool {
		return scenario.Overlap(e.Name, path) || strings.Contains(path, "."+e.Name+".")
	})
	s, written := d.config().find(owner, path)
	written = written && s.owner == owner
	switch {
	case told:
		return true
	case !written && (diff.Mark != "-" || diff.Before == "[]" || diff.Before == "{}"):
		return false
	case d.fails():
		return true
	case d.Symptom.Names(path) || diff.Forces:
		return d.Steps.Edited && len(d.Edits) == 0 && d.Upgrade == "" && len(d.Imports) == 0 && d.Symptom.Kind == scenario.ForcedReplacement && written
	}
	return d.Steps.Edited || d.Symptom.Kind != scenario.ForcedReplacement && len(d.Symptom.Attributes) > 0
}

// withDiff gives a configuration one side of a diff.
func withDiff(c config, owner, path string, diff facts.Diff, pick side) config {
	value, present := pick(diff)
	s, written := c.find(owner, path)
	written = written && s.owner == owner && s.path == path
	switch {
	case !diff.Block && value == "" && present && diff.Mark == "~" && diff.Before == diff.After:
		// Both sides are sensitive.
		return c
	case !diff.Block:
		return c.set(owner, path, value)
	case !present && written:
		return c.remove(s.whole)
	case present && !written:
		return c.add(owner, strings.TrimSuffix(strings.TrimSuffix(path, diff.Name), "."), diff.Name+" {\n"+body(diff.Inside, pick)+"}")
	}
	return c
}

var (
	commentedOut = regexp.MustCompile(`^(\s*)(?:#|//)+ ?(\s*(?:(?:resource|data) "(\w+)" "[\w-]+" *\{|"?([\w-]+)"? *(?:=[^=]|\{)).*)$`)
	commentMark  = regexp.MustCompile(`^(\s*)(?:#|//)+ ?`)
	toggling     = regexp.MustCompile(`(?i)\bun-?comment|\bcomment(ed|ing)? (it |this )?(out|in)\b|\b(second|2nd|next) (run|apply)|\bstep 2`)
)

// commentEdits switches on lines that are commented out. Beside a live line for
// the same argument, such a line is the earlier value unless the prose says otherwise.
func (d *drafter) commentEdits() []edit {
	c := d.config()
	lines := strings.SplitAfter(string(c), "\n")
	var edits []edit
	for i, at := 0, 0; i < len(lines) && len(edits) < maxCandidates; i, at = i+1, at+len(lines[i]) {
		m := commentedOut.FindStringSubmatch(strings.TrimRight(lines[i], "\n"))
		if m == nil || c.inSettings(at) {
			continue
		}
		name := m[3] + m[4]
		told := slices.IndexFunc(d.Edits, func(e facts.Edit) bool { return e.Name == name })
		e := edit{before: c, weight: strayComment, note: fmt.Sprintf("The commented-out `%s` was taken for the edit.", excerpt(m[2]))}
		if told >= 0 || toggling.MatchString(strings.Join(lines[max(0, i-2):i+1], "")) || d.Steps.Edited && slices.Contains(d.Named, name) {
			e.weight = namedComment
		}
		if live, ok := c.sibling(name, at); ok {
			_, value, _ := strings.Cut(m[2], "=")
			e.after = c.replace(live.value.Range(), withoutComment(value))
			if told < 0 || d.Edits[told].To == "" || !strings.Contains(value, d.Edits[told].To) {
				e.before, e.after = e.after, c
			}
		} else if e.after = uncommented(c, lines[i:], at); told >= 0 && d.Edits[told].Verb == facts.Remove {
			e.before, e.after = e.after, c
		}
		if e.weight == namedComment || d.fails() || d.Symptom.Kind == scenario.PerpetualDiff || d.Symptom.Names(name) && d.Steps.Edited {
			edits = append(edits, e)
		}
	}
	return edits
}

func (c config) inSettings(at int) bool {
	for _, b := range c.blocks() {
		if b.Range().ContainsOffset(at) {
			return b.Type == "terraform" || b.Type == "provider"
		}
	}
	return false
}

// sibling returns the live argument of that name within three lines of an offset.
func (c config) sibling(name string, at int) (site, bool) {
	line := 1 + strings.Count(string(c[:at]), "\n")
	for _, s := range c.sites("") {
		if s.value != nil && (s.path == name || strings.HasSuffix(s.path, "."+name)) && s.whole.Start.Line >= line-3 && s.whole.Start.Line <= line+3 {
			between := string(c[min(at, s.whole.Start.Byte):max(at, s.whole.Start.Byte)])
			if strings.Count(between, "{") == 0 && strings.Count(between, "}") == 0 || strings.Contains(c.text(s.whole), "}") {
				return s, true
			}
		}
	}
	return site{}, false
}

func withoutComment(value string) string {
	if body, diagnostics := parse("a = " + value + "\n"); !diagnostics.HasErrors() && body.Attributes["a"] != nil {
		return string(body.Attributes["a"].Expr.Range().SliceBytes([]byte("a = " + value)))
	}
	return value
}

// uncommented switches on the longest run of comment lines from an offset that parses.
func uncommented(c config, lines []string, at int) config {
	edited, text, end := c, "", at
	for _, line := range lines[:min(len(lines), 40)] {
		if !commentMark.MatchString(line) {
			break
		}
		text, end = text+commentMark.ReplaceAllString(line, "$1"), end+len(line)
		if next := c.splice(at, end, text); next != c {
			edited = next
		}
	}
	return edited
}
