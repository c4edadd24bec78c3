package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// A hole is a reference to something that the report does not show, or a
// placeholder where the reporter hid a value.

var (
	placeholder = regexp.MustCompile(`(?i)^\W*(<[\w .,/-]*>|x{3,}[x_-]*|\*{3,}|\.{3,}|…|\?{3,}|#{3,}|redacted|removed|hidden|omitted|` +
		`snip(ped)?|censored|masked|placeholder|sanitized|change_?me|your[-_ ][\w -]+|\w+[-_ ]here)\W*$`)
	// cutShort matches an id, an ARN or a path whose end or middle the reporter replaced by dots.
	cutShort        = regexp.MustCompile(`^(arn:|/)\S*(\.{3}|…|:\.\.)\S*$`)
	placeholderPart = regexp.MustCompile(`(?i)<(redacted|removed|hidden|snip|(my|your)[\w -]*|[\w -]*(name|id))>|\[redacted\]|\*{3,}`)
)

// dangles reports whether a reference in a top-level block leads nowhere.
func dangles(file, top *hcledit.Node, ref hcledit.Ref) bool {
	switch ref.Root() {
	case "path", "terraform", "self":
		return false
	case "each":
		return top.Child("for_each") == nil
	case "count":
		return top.Child("count") == nil
	case "var", "local":
		return file.Definition(ref.Address) == ""
	}
	if file.Find(ref.Address).Type() != "" {
		return false
	}
	return !slices.ContainsFunc(top.Inside(), func(p hcledit.Place) bool { return p.Node.Name == "dynamic" && iterator(p.Node) == ref.Root() })
}

func iterator(dynamic *hcledit.Node) string {
	if name := dynamic.Get("iterator"); name != "" {
		return strings.Trim(name, `"`)
	}
	return dynamic.Key()
}

func dangling(file, top *hcledit.Node, expr string) []hcledit.Ref {
	return slices.DeleteFunc(hcledit.Refs(expr), func(ref hcledit.Ref) bool { return !dangles(file, top, ref) })
}

// hidden reports whether an expression is a placeholder, or a list of them.
func hidden(expr string) bool {
	if elements, _ := hcledit.Elements(expr); len(elements) > 0 {
		return !slices.ContainsFunc(elements, func(e string) bool { return !hidden(e) })
	}
	text, ok := hcledit.StringOf(expr)
	return ok && (placeholder.MatchString(text) || cutShort.MatchString(text))
}

// expandHoles writes out the variables and local values that hold a hole, so that
// each is filled where it is used, with a value that suits that argument.
func (w *Work) expandHoles() {
	for _, file := range w.steps {
		holed := map[string]bool{}
		for _, address := range slices.DeleteFunc(file.Addresses(), func(a string) bool { return !hcledit.IsValue(a) }) {
			if expr := file.Inline(file.Definition(address)); hidden(expr) || len(dangling(file, &hcledit.Node{}, expr)) > 0 {
				holed[address] = true
			}
		}
		file.Rewrite(func(ref hcledit.Ref) string {
			if holed[ref.Address] {
				return file.Inline(ref.Text)
			}
			return ""
		})
		file.Drop(holed)
	}
}

func (w *Work) fillHoles() {
	for _, file := range w.steps {
		for _, top := range slices.Clone(file.Body) {
			switch top.Name {
			case "variable", "locals", "moved", "removed":
			case "output", "import", "check":
				w.fillOutput(file, top)
			default:
				w.fillBlock(file, top)
			}
		}
	}
	for _, file := range w.steps {
		unset := map[string]bool{}
		for _, top := range file.Body {
			unset[top.Address()] = top.Name == "variable" && top.Get("default") == ""
		}
		file.Drop(unset)
	}
}

func (w *Work) fillOutput(file, top *hcledit.Node) {
	if !slices.ContainsFunc(top.Refs(), func(ref hcledit.Ref) bool { return dangles(file, top, ref) }) {
		return
	}
	if slices.Contains(w.steps.Asserted(w.sc.Symptom), top.Address()) {
		w.fillBlock(file, top)
		return
	}
	file.Remove(func(n *hcledit.Node) bool { return n == top })
	w.note("Removed %s, which refers to something that the report does not show.", top.Address())
}

func (w *Work) fillBlock(file, top *hcledit.Node) {
	resolves := func(expr string) bool { return len(dangling(file, top, expr)) == 0 }
	top.Filter("depends_on", resolves)
	if lifecycle := top.Child("lifecycle"); lifecycle != nil {
		lifecycle.Filter("replace_triggered_by", resolves)
		lifecycle.Remove(func(c *hcledit.Node) bool {
			return c.IsBlock() && slices.ContainsFunc(c.Body, func(arg *hcledit.Node) bool { return !resolves(arg.Expr) })
		})
	}
	for _, p := range top.Inside() {
		if p.Node.IsBlock() || p.IsMeta() {
			continue
		}
		// In free text, and in the argument under test, something that looks like a placeholder may be the value that causes the bug.
		freeText := strings.Contains(p.Path, "content") || strings.Contains(p.Path, "special") || w.underTest(top, p.Path)
		switch {
		case !resolves(p.Node.Expr) || (hidden(p.Node.Expr) && !freeText):
			w.fill(file, p)
		case w.readsMissingFile(file, p) && len(w.recipe(top).Follow(p.Path).Refs()) > 0:
			// A stand-in file is no valid key or certificate, so the recipe's expression is used, which generates a real one.
			p.Node.Expr = w.value(top, p.Path, true)
			w.guess(spot{top.Address(), p.Path}, p.Node.Expr)
		case placeholderPart.MatchString(p.Node.Expr) && !freeText && strings.HasPrefix(p.Node.Expr, `"`):
			p.Node.Expr = placeholderPart.ReplaceAllString(p.Node.Expr, "example")
			w.guess(spot{top.Address(), p.Path}, p.Node.Expr)
		}
	}
}

// fill gives an argument with a hole a value, or leaves it out.
func (w *Work) fill(file *hcledit.Node, p hcledit.Place) {
	at, was := spot{p.Top.Address(), p.Path}, p.Node.Expr
	field := hcledit.Lookup(w.in.Schemas.Of(p.Top), p.Path)
	refs := hcledit.Refs(was)
	whole := hidden(was) || (len(refs) == 1 && refs[0].Text == was)

	// A plan hides a collection's unchanged elements, so its value does not replace a list or map that is written out.
	_, written := hcledit.Elements(was)
	if pasted := w.pasted(at); pasted != "" && (whole || written == nil) {
		p.Node.Expr = pasted
		w.note("Took %s from the pasted plan: %s.", at, brief(pasted))
		return
	}
	// The same hole gets the same value in all arguments of the same name.
	key := was + " as " + p.Node.Name
	expr := ""
	if !hidden(was) && !strings.HasPrefix(was, "each.") && p.Node.Name != "name" {
		expr = w.stands[key]
	}
	if expr == "" && !whole && w.parentOf(p.Top, p.Path).resourceType == "" {
		expr = w.substitute(file, p, field)
	}
	if expr == "" {
		expr = w.value(p.Top, p.Path, field.Required() || !field.Settable() || w.pinned(p.Top, p.Path))
	}
	if expr == "" || (expr == "null" && !field.Required()) {
		p.Cut()
		w.assume(at.address, "Left out %s: it is optional, and the report does not show %s.", at, brief(was))
		return
	}
	p.Node.Expr, w.stands[key] = expr, expr
	w.guess(at, expr)
}

// pasted returns what a pasted plan shows for an argument. The plan may know the block by another name.
func (w *Work) pasted(at spot) string {
	expr := w.in.Values[at.address][at.path]
	if v, constant := hcledit.Value(expr); !constant || hidden(expr) || v.IsNull() || (v.CanIterateElements() && v.LengthInt() == 0) {
		return ""
	}
	return expr
}

func (w *Work) guess(at spot, expr string) {
	w.guessed[at] = max(1, w.guessed[at])
	w.assume(at.address, "Assumed %s for %s, which the report does not show.", brief(expr), at)
}

// substitute fills the holes inside a larger expression. It gives "" where the result cannot be right.
func (w *Work) substitute(file *hcledit.Node, p hcledit.Place, field hcledit.Field) string {
	// The last argument of try or lookup is the default in the reporter's module, so it is used if possible.
	if fallback := fallbackOf(p.Node.Expr); fallback != "" && len(dangling(file, p.Top, fallback)) == 0 && !w.pinned(p.Top, p.Path) {
		return fallback
	}
	expr := p.Node.Expr
	for _, ref := range dangling(file, p.Top, expr) {
		expr = strings.ReplaceAll(expr, "${"+ref.Text+"}", strings.Trim(standIn(ref, "", true), `"`))
	}
	expr = hcledit.Rewrite(expr, func(ref hcledit.Ref) string {
		if !dangles(file, p.Top, ref) {
			return ""
		}
		return standIn(ref, file.Find(ref.Address).Get("type"), false)
	})
	if len(hcledit.Refs(expr)) > 0 || !onlyConstantCalls(expr) {
		return hcledit.Fold(expr) // the engine will tell
	}
	v, ok := hcledit.Value(expr)
	if !ok || !suits(v, field) || (v.IsNull() && w.pinned(p.Top, p.Path)) {
		return ""
	}
	return hcledit.Fold(expr)
}

// standIn makes up a value for a reference from its declared type, or else its name.
func standIn(ref hcledit.Ref, declared string, inText bool) string {
	name := strings.Trim(lastName(ref.Text), `"]`)
	switch {
	case ref.Address == "count.index":
		return "0"
	case ref.Rest == "" && declared == "bool":
		return "true"
	case ref.Rest == "" && declared == "number":
		return "1"
	case ref.Rest == "" && strings.HasPrefix(declared, "map"):
		return "{}"
	}
	expr := byName(name)
	if _, isText := hcledit.StringOf(expr); expr == "" || (inText && !isText) {
		expr = `"example"`
	}
	if ref.Rest == "" && !strings.HasPrefix(expr, "[") && (strings.HasPrefix(declared, "list") || strings.HasPrefix(declared, "set")) {
		return "[" + expr + "]"
	}
	return expr
}

// suits reports whether a value can be given to an argument.
func suits(v cty.Value, field hcledit.Field) bool {
	if field.Attribute == nil || field.Attribute.AttributeType == cty.NilType {
		return true
	}
	_, err := convert.Convert(v, field.Attribute.AttributeType)
	return err == nil && (!v.IsNull() || !field.Required())
}
