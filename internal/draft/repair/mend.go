package repair

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Invented reports whether a fault is in something that repair made up. Such an error does not count as the reported bug.
func (w *Work) Invented(f Fault) bool {
	return w.guessed[spot{f.Block, f.Path}] > 0 || (w.added[f.Block] && !w.isSubject(w.steps.Find(f.Block)))
}

// Mend changes the scenario to get past the faults of its last run, and reports whether it could.
func (w *Work) Mend(faults []Fault) bool {
	before := w.text()
	done := map[spot]bool{}
	// Faults are sorted, because the engine lists them in no fixed order and the same report must always give the same scenario.
	faults = slices.SortedStableFunc(slices.Values(faults), func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.text(), b.text()))
	})
	// A validator gives a separate error for each part that a value must contain, so these are merged into one fault.
	for i := len(faults) - 1; i > 0; i-- {
		if this, last := faults[i], &faults[i-1]; this.Block == last.Block && this.Path == last.Path && mustContain.MatchString(this.text()) {
			last.Detail += " " + this.text()
		}
	}
	for _, f := range faults {
		if at := (spot{f.Block, f.Path}); !done[at] && w.steps.Find(f.Block) != nil {
			done[at] = w.mend(f)
		}
	}
	if w.text() == before {
		return false
	}
	w.complete()
	return w.text() != before
}

func (w *Work) mend(f Fault) bool {
	top := w.steps.Find(f.Block)
	switch {
	case top.Name == "output" && strings.HasPrefix(f.Summary, "Output refers to sensitive"):
		for _, file := range w.steps {
			if output := file.Find(f.Block); output != nil {
				output.Set("sensitive", "true")
			}
		}
		w.note("Marked %s as sensitive, as the engine asks.", f.Block)
		return true
	case hcledit.IsValue(f.Block):
		return w.unset(f)
	case w.createMissing(f), w.reshape(f), w.meetCondition(f), w.reguess(f), w.addMentioned(f), w.relink(f), w.createUnfound(f):
		return true
	case !w.needed()[f.Block] && top.Name != "provider" && (f.Path == "" || !w.inCloud(top.Type())):
		return w.dropBlock(f)
	case w.leaveOut(f):
		return true
	case !w.needed()[f.Block] && top.Name != "provider":
		return w.dropBlock(f)
	}
	return !w.isSubject(top) && w.replaceParent(f)
}

// unset turns a variable or local value that does not evaluate into a hole.
func (w *Work) unset(f Fault) bool {
	w.assume(f.Block, "Set %s aside: %s.", f.Block, brief(f.Summary))
	for _, file := range w.steps {
		file.Drop(map[string]bool{f.Block: true})
	}
	return true
}

// reshape rewrites an argument as a block, or a block as an argument, if the schema says that it is the other.
func (w *Work) reshape(f Fault) bool {
	changed := false
	for _, p := range w.places(spot{f.Block, f.Path}) {
		field := hcledit.Lookup(w.in.Schemas.Of(p.Top), p.Path)
		switch {
		case p.Node.IsBlock() && p.Node.Name != "dynamic" && field.Attribute != nil && field.Attribute.AttributeType.IsMapType():
			*p.Node, changed = hcledit.Node{Name: p.Node.Name, Expr: "{\n" + (&hcledit.Node{Body: p.Node.Body}).String() + "}"}, true
		case !p.Node.IsBlock() && field.Block != nil:
			if body, err := hcledit.Parse(p.Node.Name + " " + strings.Trim(p.Node.Expr, "[],\n ") + "\n"); err == nil && len(body.Body) == 1 {
				*p.Node, changed = *body.Body[0], true
			}
		}
	}
	if changed {
		w.note("Wrote %s in the syntax that its schema has.", spot{f.Block, f.Path})
	}
	return changed
}

var asksForMore = regexp.MustCompile(`(?i)\b(is|are) required|(must|should) (also )?be (specified|set|configured|provided|defined)|` +
	`missing (required|attribute)|insufficient \w+ blocks|requires? `)

// addMentioned adds what a diagnostic asks for: one of several, or all that go together.
func (w *Work) addMentioned(f Fault) bool {
	if !asksForMore.MatchString(f.text()) {
		return false
	}
	added := false
	for _, file := range w.steps {
		top := file.Find(f.Block)
		if top.Type() == "" {
			continue
		}
		for _, path := range w.askedFor(top, f) {
			block := top
			if parent, nested := strings.CutSuffix(path, "."+lastName(path)); nested {
				block = top.Follow(parent)
			}
			if block != nil && block.IsBlock() {
				w.add(top, block.Content(), path)
				// A provider reports only one such missing argument in each run, so adding all of the recipe's at once saves runs.
				if w.inCloud(top.Type()) && w.recipe(top).Follow(path) != nil {
					w.followRecipe(top, w.in.Schemas.Of(top))
				}
				if added = true; w.isSubject(top) && w.sc.Symptom.Kind == scenario.Error {
					w.weaken(f)
				}
			}
		}
	}
	return added
}

// condition matches an error that says something is allowed only if another argument has a certain value.
var condition = regexp.MustCompile("(?:only \\w+(?: \\w+)? (?:when|if)|unless|requires(?: that)?) (?:the )?\\W?" +
	"([a-z][\\w.]+)\\W? (?:is|to be|=)(?: set)?(?: to)? \\W?([A-Z]\\w*|true|false)|" +
	"\\b([a-z]+_[\\w.]+)\\W? must be(?: set to)? \\W?([A-Z]\\w*|true|false)\\W? (?:when|if)")

// meetCondition gives an argument the value on which another one depends, unless the reporter chose its value.
func (w *Work) meetCondition(f Fault) bool {
	m := condition.FindStringSubmatch(f.text())
	if m == nil {
		return false
	}
	path, value, met := indexes.ReplaceAllString(m[1]+m[3], ""), m[2]+m[4], false
	if value != "true" && value != "false" {
		value = hcledit.Quote(value)
	}
	for _, file := range w.steps {
		top := file.Find(f.Block)
		if top.Type() == "" || hcledit.Lookup(w.in.Schemas.Of(top), path).Attribute == nil || w.underTest(top, path) {
			continue
		}
		if given := top.Follow(path); given == nil || w.guessed[spot{f.Block, path}] > 0 && given.Expr != value {
			top.Put(path, value)
			w.guess(spot{f.Block, path}, value)
			if met = true; w.isSubject(top) && w.sc.Symptom.Kind == scenario.Error {
				w.weaken(f)
			}
		}
	}
	return met
}

// relink replaces a literal id that the provider cannot parse, such as a redacted one, with a reference to a real parent.
func (w *Work) relink(f Fault) bool {
	at, linked := spot{f.Block, f.Path}, false
	for _, p := range w.places(at) {
		l := w.parentOf(p.Top, p.Path)
		if l.attribute != "id" || len(p.Node.Refs()) > 0 || p.Node.IsBlock() || w.underTest(p.Top, p.Path) ||
			!strings.Contains(f.text(), "parsing") {
			continue
		}
		if expr := l.to(w.parent(p.Top, l.resourceType)); expr != "" {
			p.Node.Expr, linked = expr, true
			w.guess(at, expr)
		}
	}
	return linked
}

// leaveOut removes an optional argument or nested block that fails, unless the report is about it.
func (w *Work) leaveOut(f Fault) bool {
	for path := f.Path; path != ""; path = strings.TrimSuffix(strings.TrimSuffix(path, lastName(path)), ".") {
		at := spot{f.Block, path}
		places := w.places(at)
		if len(places) == 0 || w.pinned(places[0].Top, path) {
			return false
		}
		if hcledit.Lookup(w.in.Schemas.Of(places[0].Top), path).Required() {
			continue
		}
		for _, p := range places {
			p.Cut()
		}
		if w.isSubject(places[0].Top) && w.guessed[spot{f.Block, f.Path}] == 0 {
			w.weaken(f)
		}
		w.assume(f.Block, "Left out %s, which fails: %s.", at, brief(f.text()))
		return true
	}
	return false
}

func (w *Work) dropBlock(f Fault) bool {
	w.steps.Drop(w.steps.Dependents(f.Block))
	w.madeUp()
	w.note("Removed %s and what uses it, since it fails for a reason of its own: %s.", f.Block, brief(f.text()))
	return true
}

// replaceParent removes a block that the symptom's resource needs and that cannot be mended. The references to it then become holes, and
// are repaired as usual.
func (w *Work) replaceParent(f Fault) bool {
	if w.added[f.Block] || w.steps.Find(f.Block).Type() == "" || len(w.edited[f.Block]) > 0 ||
		slices.Contains(w.steps.Asserted(w.sc.Symptom), f.Block) {
		return false
	}
	w.assume(f.Block, "Set the reporter's %s aside, since it fails: %s.", f.Block, brief(f.text()))
	w.steps.Drop(map[string]bool{f.Block: true})
	return true
}

// Focus removes the blocks that the symptom's resource does not need, and reports whether there were any.
func (w *Work) Focus() bool {
	needed, others := w.needed(), map[string]bool{}
	for _, top := range w.steps.All().Body {
		if (top.Type() != "" || top.Name == "output") && !needed[top.Address()] {
			others[top.Address()] = true
		}
	}
	if len(others) > 0 {
		w.steps.Drop(others)
		w.madeUp()
		w.note("Removed the blocks that the symptom's resource does not refer to, since the whole configuration does not run.")
	}
	return len(others) > 0
}

// askedFor returns the absent paths of a block that would satisfy a diagnostic.
func (w *Work) askedFor(top *hcledit.Node, f Fault) []string {
	// The provider gives one diagnostic for each alternative. If one of them is set by now, nothing more is needed.
	present := func(name string) bool { return top.Follow(name) != nil }
	if strings.Contains(f.text(), "one of `") && slices.ContainsFunc(f.mentions(), present) {
		return nil
	}
	var absent []string
	for _, name := range f.mentions() {
		for _, path := range []string{name, join(f.Path, name), join(strings.TrimSuffix(f.Path, "."+lastName(f.Path)), name)} {
			if hcledit.Lookup(w.in.Schemas.Of(top), path).Settable() && top.Follow(path) == nil && !w.underTest(top, path) &&
				!slices.Contains(absent, path) {
				absent = append(absent, path)
			}
		}
	}
	// If any one of the arguments would satisfy the provider, the recipe's is preferred, because it is known to work.
	if len(absent) > 0 && !strings.Contains(f.text(), "all of") {
		i := slices.IndexFunc(absent, func(path string) bool { return w.recipe(top).Follow(path) != nil })
		absent = absent[max(i, 0):][:1]
	}
	return absent
}
