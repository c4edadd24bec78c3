package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Target is the version that a scenario is ported to. Input.Schemas holds its schema.
type Target struct {
	Input
	// From is the schema that the files were written for, where it is known.
	From hcledit.Schemas
	// Advice holds deprecation warnings by "type.path". They often name the successor.
	Advice map[string]string
	// Subject allows changes to the symptom's own resource. Within one major it is usually unset: a missing argument means that the
	// version cannot be tested.
	Subject bool
	// Spare allows dropping the subject's optional arguments, unless the report names them.
	Spare bool
	// AddNothing leaves required arguments missing, for repair to fill.
	AddNothing bool
}

// Port returns each step's files as the target's schema takes them. A step that
// needs no change has no renames. The argument under test is never dropped:
// where it has no successor it stays, and the version is untestable.
func Port(t Target) ([]scenario.Variant, error) {
	w, err := open(t.Input)
	if err != nil {
		return nil, err
	}
	porters := make([]*porter, len(w.steps))
	for i, file := range w.steps {
		p := &porter{Target: t, w: w}
		for _, top := range slices.Clone(file.Body) {
			schema := t.Schemas.Of(top)
			switch {
			case schema == nil:
			case top.Name == "provider" && top.Labels[0] == w.provider() && t.Subject:
				p.fitSettings(top, top, schema, "")
			case hcledit.ProviderName(top.Type()) == w.provider() && (t.Subject || !w.isSubject(top)):
				p.fit(top, top, schema, "", "")
			}
		}
		p.followRenames(file)
		porters[i] = p
	}
	if len(w.added) > 0 {
		w.complete()
	}
	variants := make([]scenario.Variant, len(w.steps))
	for i, step := range w.Scenario().Steps {
		variants[i] = scenario.Variant{Files: t.Scenario.Steps[i].Files}
		if len(porters[i].renames) > 0 || len(w.added) > 0 {
			variants[i] = scenario.Variant{Files: step.Files, Renames: porters[i].renames}
		}
	}
	return variants, nil
}

// porter ports one step.
type porter struct {
	Target
	w       *Work
	renames []scenario.Rename
}

// fitSettings drops from a provider block what the version lacks, unless the symptom names it.
func (p *porter) fitSettings(top, block *hcledit.Node, schema *tfjson.SchemaBlock, path string) {
	for _, c := range block.Body {
		if nested := schema.NestedBlocks[c.Key()]; nested != nil && c.IsBlock() {
			p.fitSettings(top, c.Content(), nested.Block, join(path, c.Key()))
		} else if at := join(path, c.Key()); schema.Attributes[c.Key()] == nil && at != "alias" && at != "version" && !p.w.sc.Symptom.Names(at) {
			block.Remove(func(n *hcledit.Node) bool { return n == c })
			p.record(top, at, "")
		}
	}
}

// fit ports a block that lies within top. from and to are the block's paths before and after porting.
func (p *porter) fit(top, block *hcledit.Node, schema *tfjson.SchemaBlock, from, to string) {
	was := p.fitUnknown(top, block, schema, from, to)
	for _, c := range block.Body {
		old, renamed := was[c]
		if !renamed {
			old = c.Key()
		}
		if nested := schema.NestedBlocks[c.Key()]; nested != nil && c.IsBlock() {
			p.fit(top, c.Content(), nested.Block, join(from, old), join(to, c.Key()))
		}
	}
	for _, name := range missing(block, schema) {
		if !p.AddNothing && !p.w.reportsMissing(top, join(to, name)) {
			p.w.add(top, block, join(to, name))
			p.record(top, "", join(to, name))
		}
	}
}

// fitUnknown renames or drops the children that the schema lacks, and returns the old names of the renamed.
func (p *porter) fitUnknown(top, block *hcledit.Node, schema *tfjson.SchemaBlock, from, to string) (was map[*hcledit.Node]string) {
	var unknown []*hcledit.Node
	successors := map[string]string{}
	for _, c := range block.Body {
		meta := from == "" && hcledit.Place{Parent: block, Path: c.Key()}.IsMeta()
		if !meta && !hcledit.Lookup(schema, c.Key()).Settable() {
			unknown, successors[c.Key()] = append(unknown, c), p.successor(top, block, c, schema, join(from, c.Key()))
		}
	}
	pairLeftovers(block, schema, unknown, successors)
	was = map[*hcledit.Node]string{}
	// If a parent's name is replaced by its id, the other name arguments are dropped, because the id contains those names too.
	byID := slices.ContainsFunc(unknown, func(c *hcledit.Node) bool {
		return referredBy(c.Key()) == "name" && referredBy(successors[c.Key()]) == "id"
	})
	for _, c := range unknown {
		old := c.Key()
		inID := byID && referredBy(old) == "name" && !p.w.underTest(top, join(from, old))
		if name := successors[old]; name != "" && rename(block, c, name, hcledit.Lookup(schema, name)) {
			was[c] = old
			p.record(top, join(from, old), join(to, name))
		} else if inID || p.mayDrop(top, join(from, old), hcledit.Lookup(schema, old)) {
			block.Remove(func(n *hcledit.Node) bool { return n == c })
			p.record(top, join(from, old), "")
		}
	}
	return was
}

func (p *porter) record(top *hcledit.Node, from, to string) {
	if r := (scenario.Rename{Resource: cmp.Or(top.Type(), top.Address()), From: from, To: to}); !slices.Contains(p.renames, r) {
		p.renames = append(p.renames, r)
	}
}

// successor returns the name that the schema has for an argument or block that it lacks, or "".
func (p *porter) successor(top, block, c *hcledit.Node, schema *tfjson.SchemaBlock, path string) string {
	advice := p.Advice[top.Type()+"."+path]
	if old := hcledit.Lookup(p.From.Of(top), path).Attribute; old != nil && old.Deprecated {
		advice += " " + old.Description
	}
	advised := mention.FindAllString(advice, -1)
	candidates := slices.DeleteFunc(names(schema), func(name string) bool {
		field := hcledit.Lookup(schema, name)
		fits := (field.Block != nil) == c.IsBlock() || (!c.IsBlock() && elementArgument(field) != "")
		return !field.Settable() || block.Child(name) != nil || !fits
	})
	for _, matches := range []func(string) bool{
		func(name string) bool { return provider.Of(p.Scenario.Provider).Renamed(top.Type(), c.Key(), name) },
		func(name string) bool { return slices.Equal(stems(name), stems(c.Key())) },
		func(name string) bool { return strings.Contains(name, "_") && slices.Contains(advised, name) },
	} {
		if i := slices.IndexFunc(candidates, matches); i >= 0 {
			return candidates[i]
		}
	}
	return ""
}

// pairLeftovers assumes a rename if exactly one unknown block and one missing required block are left. It does the same for arguments.
func pairLeftovers(block *hcledit.Node, schema *tfjson.SchemaBlock, unknown []*hcledit.Node, successors map[string]string) {
	for _, isBlock := range []bool{true, false} {
		var left []string
		for _, c := range unknown {
			if c.IsBlock() == isBlock && successors[c.Key()] == "" && schema.Attributes[c.Key()] == nil && !slices.Contains(left, c.Key()) {
				left = append(left, c.Key())
			}
		}
		lacking := slices.DeleteFunc(missing(block, schema), func(name string) bool {
			taken := slices.ContainsFunc(unknown, func(c *hcledit.Node) bool { return successors[c.Key()] == name })
			return taken || (schema.NestedBlocks[name] != nil) != isBlock
		})
		if len(left) == 1 && len(lacking) == 1 {
			successors[left[0]] = lacking[0]
		}
	}
}

// stems returns the significant words of a name, sorted, so that "enable_https" and "https_enabled" give the same.
func stems(name string) []string {
	var words []string
	for word := range strings.SplitSeq(name, "_") {
		switch word {
		case "enable", "enabled", "disable", "disabled", "is", "in":
		case "id", "name":
			words = append(words, "id")
		default:
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	slices.Sort(words)
	return words
}

// rename gives a node its successor's name, and the value that means the same there.
func rename(block, c *hcledit.Node, name string, field hcledit.Field) bool {
	if c.Name == "dynamic" {
		c.Set("iterator", iterator(c))
		c.Labels = []string{name}
		return true
	}
	expr := c.Expr
	v, constant := hcledit.Value(expr)
	switch refs := hcledit.Refs(expr); {
	case c.IsBlock():
	case field.Block != nil:
		return listToBlocks(block, c, name, elementArgument(field))
	case strings.Contains(c.Name, "disable") != strings.Contains(name, "disable"):
		expr = hcledit.Fold("!(" + expr + ")")
	case referredBy(c.Name) != "" && referredBy(name) != "" && referredBy(c.Name) != referredBy(name):
		if len(refs) != 1 || refs[0].Text != expr || refs[0].Rest == "" {
			return false
		}
		expr = strings.TrimSuffix(expr, lastName(expr)) + referredBy(name)
	case constant && v.Type() == cty.Bool && field.Attribute.AttributeType != cty.Bool:
		return false
	case constant && field.Attribute.AttributeType != cty.NilType:
		if expr = shaped(expr, field.Attribute.AttributeType); expr == "" {
			return false
		}
	}
	c.Name, c.Expr = name, expr
	return true
}

// referredBy returns the attribute of another resource that an argument of this name takes, or "".
func referredBy(name string) string {
	for _, attribute := range []string{"id", "name", "url"} {
		if strings.HasSuffix(name, "_"+attribute) {
			return attribute
		}
	}
	return ""
}

// elementArgument returns the one required argument of a block that can repeat, or "". Such blocks often take the place of a list.
func elementArgument(field hcledit.Field) string {
	if field.Block == nil || field.Block.MaxItems == 1 {
		return ""
	}
	if required := missing(&hcledit.Node{}, field.Block.Block); len(required) == 1 && field.Block.Block.Attributes[required[0]] != nil {
		return required[0]
	}
	return ""
}

// listToBlocks replaces a list that is written out with a block for each element.
func listToBlocks(block, list *hcledit.Node, name, argument string) bool {
	elements, join := hcledit.Elements(list.Expr)
	if join == nil || !strings.HasPrefix(list.Expr, "[") {
		return false
	}
	block.Remove(func(n *hcledit.Node) bool { return n == list })
	for _, element := range elements {
		block.Add(&hcledit.Node{Name: name, Body: []*hcledit.Node{{Name: argument, Expr: element}}})
	}
	return true
}

func (p *porter) mayDrop(top *hcledit.Node, path string, now hcledit.Field) bool {
	switch {
	case p.w.underTest(top, path):
		return false
	// An argument may be dropped if it was required or is now computed, since the reporter then had no choice in it.
	case !p.w.isSubject(top) || now.Attribute != nil || hcledit.Lookup(p.From.Of(top), path).Required():
		return true
	}
	return p.Spare && !p.w.pinned(top, path)
}

// followRenames brings references to renamed arguments up to date.
func (p *porter) followRenames(file *hcledit.Node) {
	file.Rewrite(func(ref hcledit.Ref) string {
		for _, r := range p.renames {
			if ref.Root() == r.Resource && r.From != "" && r.To != "" && ref.Rest == "."+r.From && lastName(r.From) == r.From {
				return ref.Address + "." + r.To
			}
		}
		return ""
	})
}

// DescribeRenames says in a sentence what a variant changed.
func DescribeRenames(versions string, renames []scenario.Rename) string {
	changes := make([]string, len(renames))
	for i, r := range renames {
		switch {
		case r.From == "":
			changes[i] = fmt.Sprintf("%s of %s is added", r.To, r.Resource)
		case r.To == "":
			changes[i] = fmt.Sprintf("%s of %s is left out", r.From, r.Resource)
		default:
			changes[i] = fmt.Sprintf("%s of %s is %s", r.From, r.Resource, r.To)
		}
	}
	return fmt.Sprintf("On %s, %s.", versions, strings.Join(changes, "; "))
}
