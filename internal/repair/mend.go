package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Fault is a diagnostic with the block and the argument that it is about.
type Fault struct {
	record.Diagnostic
	// Block is an address, and Path a dotted path in it. Either may be empty.
	Block, Path string
}

var (
	mention = regexp.MustCompile(`[a-z][a-z0-9_]*(?:\.\w+|\[\d+\])*`)
	indexes = regexp.MustCompile(`\.\d+\b|\[\d+\]`)
	// A one-word name counts only where it is set off, or opens the SDK's "expected name to".
	quoted = regexp.MustCompile("(?:[\"`'\\[,]|^expected |^Attribute )([a-z]+)\\b")
)

// Locate finds what a diagnostic is about in the files that ran. renames lead back from a variant's names.
func Locate(d record.Diagnostic, files map[string]string, renames []scenario.Rename) Fault {
	f := Fault{Diagnostic: d, Block: scenario.BlockAddress(d.Address)}
	file, err := hcledit.Parse(files[d.File])
	if err != nil {
		return f
	}
	p, found := file.At(d.Line)
	if !found {
		return f
	}
	f.Block, f.Path = p.Top.Address(), p.Path
	if p.Top.Name == "locals" {
		f.Block, f.Path = "local."+p.Path, ""
	}
	// A provider often points at the block, and names the argument in its words.
	if p.Node.IsBlock() && !strings.HasPrefix(d.Summary, "Unsupported") {
		inside := p.Top.Inside()
		for _, name := range f.mentions() {
			if i := slices.IndexFunc(inside, func(q hcledit.Place) bool { return q.Path == name || q.Path == join(p.Path, name) }); i >= 0 {
				f.Path = inside[i].Path
				break
			}
		}
	}
	for _, r := range renames {
		if r.Resource == p.Top.Type() && r.From != "" && r.To == f.Path {
			f.Path = r.From
		}
	}
	return f
}

func (f Fault) text() string {
	return strings.TrimRight(strings.Join(strings.Fields(f.Summary+": "+f.Detail), " "), ":.")
}

// mentions returns the words of the diagnostic that may be paths, in order.
func (f Fault) mentions() []string {
	var setOff, names []string
	for _, text := range []string{f.Summary, f.Detail} {
		for _, m := range quoted.FindAllStringSubmatch(text, -1) {
			setOff = append(setOff, m[1])
		}
	}
	for _, name := range mention.FindAllString(f.text(), 200) {
		if strings.ContainsAny(name, "_.") || slices.Contains(setOff, name) {
			names = append(names, indexes.ReplaceAllString(name, ""))
		}
	}
	return names
}

// Invented reports whether a fault lies with something that repair made up. Such an error reproduces nothing.
func (w *Work) Invented(f Fault) bool {
	return w.guessed[spot{f.Block, f.Path}] > 0 || (w.added[f.Block] && !w.isSubject(w.steps.Find(f.Block)))
}

// Mend changes the scenario to get past the faults of its last run, and reports whether it could.
func (w *Work) Mend(faults []Fault) bool {
	before := w.text()
	done := map[spot]bool{}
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
	case w.reshape(f), w.reguess(f), w.addMentioned(f):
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

// reshape writes an argument as the block that it is, or the other way round.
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

var (
	oneOf   = regexp.MustCompile(`(?i)(?:be one of|possible values are|valid values are|allowed values are):? \[?\\?"?([\w./:*-]+)`)
	atLeast = regexp.MustCompile(`(?i)(?:in the range \(|at least \(?|between )(-?\d+)`)
	// otherGuesses are tried in turn for a text that the provider refuses without saying what it takes.
	otherGuesses = []string{`"examplename1"`, `"example-name"`, `"Standard"`}
	formats      = []struct {
		asked *regexp.Regexp
		expr  string
	}{
		{regexp.MustCompile(`(?i)uuid|guid`), byName("uuid")},
		{regexp.MustCompile(`\bARN\b`), byName("arn")},
		{regexp.MustCompile(`(?i)cidr`), byName("cidr")},
		{regexp.MustCompile(`(?i)\bIP(v4)?\b`), byName("ip")},
		{regexp.MustCompile(`(?i)\burl\b|to have a host`), byName("url")},
		{regexp.MustCompile(`(?i)rfc ?3339`), byName("rfc3339")},
		{regexp.MustCompile(`(?i)\bjson\b`), `"{}"`},
		{regexp.MustCompile(`(?i)base64`), `"ZXhhbXBsZQ=="`},
		{regexp.MustCompile(`(?i)ISO ?8601|duration`), `"PT5M"`},
	}
)

// offered returns the value that a diagnostic's own words ask for, or "".
func (f Fault) offered(want cty.Type) string {
	if m := oneOf.FindStringSubmatch(f.text()); m != nil {
		if want == cty.Number {
			return shaped(m[1], want)
		}
		return shaped(hcledit.Quote(m[1]), want)
	}
	if m := atLeast.FindStringSubmatch(f.text()); m != nil && want == cty.Number {
		return m[1]
	}
	for _, format := range formats {
		if format.asked.MatchString(f.text()) {
			return shaped(format.expr, want)
		}
	}
	return ""
}

// reguess replaces a made-up value that was refused.
func (w *Work) reguess(f Fault) bool {
	at := spot{f.Block, f.Path}
	places, tries := w.places(at), w.guessed[at]
	if tries == 0 || tries > len(otherGuesses) || len(places) == 0 || places[0].Node.IsBlock() || asksForMore.MatchString(f.text()) {
		return false
	}
	top := places[0].Top
	field := hcledit.Lookup(w.in.Schemas.Of(top), f.Path)
	if field.Attribute == nil || field.Attribute.AttributeType == cty.NilType {
		return false
	}
	must := field.Required() || w.pinned(top, f.Path)
	options := []string{f.offered(field.Attribute.AttributeType)}
	if must && tries == 1 {
		options = append(options, w.value(top, f.Path, true))
	}
	if must {
		options = append(options, shaped(otherGuesses[tries-1], field.Attribute.AttributeType))
	}
	i := slices.IndexFunc(options, func(expr string) bool { return expr != "" && expr != places[0].Node.Expr })
	if i < 0 {
		return false
	}
	w.notes = slices.DeleteFunc(w.notes, func(n scenario.Assumption) bool { return strings.Contains(n.Text, " for "+at.String()+",") })
	for _, p := range places {
		p.Node.Expr = options[i]
	}
	w.guessed[at]++
	w.guess(at, options[i])
	return true
}

var asksForMore = regexp.MustCompile(`(?i)\b(is|are) required|must (also )?be (specified|set|configured|provided|defined)|missing (required|attribute)|insufficient \w+ blocks|requires? `)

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
		// Each of the alternatives has a diagnostic of its own, and the first has settled it.
		if strings.Contains(f.text(), "one of `") && slices.ContainsFunc(f.mentions(), func(name string) bool { return follow(top, name) != nil }) {
			continue
		}
		var absent []string
		for _, name := range f.mentions() {
			for _, path := range []string{name, join(f.Path, name), join(strings.TrimSuffix(f.Path, "."+lastName(f.Path)), name)} {
				if hcledit.Lookup(w.in.Schemas.Of(top), path).Settable() && follow(top, path) == nil && !w.underTest(top, path) && !slices.Contains(absent, path) {
					absent = append(absent, path)
				}
			}
		}
		// Of several that would do, the recipe's is the one known to work.
		if i := slices.IndexFunc(absent, func(path string) bool { return follow(w.recipe(top), path) != nil }); len(absent) > 0 && !strings.Contains(f.text(), "all of") {
			absent = absent[max(i, 0):][:1]
		}
		for _, path := range absent {
			block := top
			if parent, nested := strings.CutSuffix(path, "."+lastName(path)); nested {
				block = follow(top, parent)
			}
			if block != nil && block.IsBlock() {
				w.add(top, block.Content(), path)
				added, w.weakened = true, w.weakened || (w.isSubject(top) && w.sc.Symptom.Kind == scenario.Error)
			}
		}
	}
	return added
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
		w.weakened = w.weakened || (w.isSubject(places[0].Top) && w.guessed[spot{f.Block, f.Path}] == 0)
		w.assume(f.Block, "Left out %s, which fails: %s.", at, brief(f.text()))
		return true
	}
	return false
}

func (w *Work) dropBlock(f Fault) bool {
	w.steps.Drop(w.steps.Dependents(f.Block))
	w.lossy = true
	w.note("Removed %s and what uses it, since it fails for a reason of its own: %s.", f.Block, brief(f.text()))
	return true
}

// replaceParent gives up a block that the symptom's resource needs and that cannot
// be mended. The references to it are then repaired like any others.
func (w *Work) replaceParent(f Fault) bool {
	if w.added[f.Block] || w.steps.Find(f.Block).Type() == "" || len(w.edited[f.Block]) > 0 || slices.Contains(w.steps.Asserted(w.sc.Symptom), f.Block) {
		return false
	}
	w.assume(f.Block, "Set the reporter's %s aside, since it fails: %s.", f.Block, brief(f.text()))
	w.steps.Drop(map[string]bool{f.Block: true})
	return true
}

// Focus removes the blocks that the symptom's resource does not need, and reports whether there were any.
func (w *Work) Focus() bool {
	needed, others := w.needed(), map[string]bool{}
	for _, file := range w.steps {
		for _, top := range file.Body {
			if (top.Type() != "" || top.Name == "output") && !needed[top.Address()] {
				others[top.Address()] = true
			}
		}
	}
	if len(others) > 0 {
		w.steps.Drop(others)
		w.lossy = true
		w.note("Removed the blocks that the symptom's resource does not refer to, since the whole configuration does not run.")
	}
	return len(others) > 0
}
