package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// proseEdits carries out the edits that the reporter tells of. Several are also tried as one.
func (d *drafter) proseEdits() []edit {
	var edits []edit
	together := edit{before: d.config(), after: d.config()}
	for _, told := range d.Edits {
		// With a plan that shows nothing else, an edit in the symptom's own attribute is the provider's doing.
		if d.Symptom.Kind == scenario.UnexpectedUpdate && d.Symptom.Names(told.Name) && d.Upgrade == "" && told.From == "" {
			continue
		}
		e := d.carryOut(told, d.config())
		if e.before == e.after {
			continue
		}
		if edits = append(edits, e); !e.guessed && told.Place.Post == 0 {
			if together.note != "" {
				together.weight = max(together.weight, e.weight, toldInProse) + 1
			}
			together.before, together.after = d.carryOut(told, together.before).before, d.carryOut(told, together.after).after
			together.note = strings.TrimSpace(together.note + " " + e.note)
		}
	}
	if together.weight > 0 {
		edits = append(edits, together)
	}
	return edits
}

func (d *drafter) carryOut(told facts.Edit, c config) edit {
	e := edit{before: c, after: c, weight: toldInProse}
	s, written := c.find(d.Symptom.Address, told.Name)
	variable := regexp.MustCompile(`\bvar\.` + regexp.QuoteMeta(told.Name) + `\b`)
	if (!written || d.Variables[told.Name] != "") && variable.MatchString(string(c)) && told.From != "" && told.To != "" {
		e.before, e.after = c.splice(0, len(c), variable.ReplaceAllLiteralString(string(c), told.From)), c.splice(0, len(c), variable.ReplaceAllLiteralString(string(c), told.To))
		e.weight, e.note = spelledOut, fmt.Sprintf("`var.%s` goes from `%s` to `%s`, as the report says.", told.Name, excerpt(told.From), excerpt(told.To))
		return e
	}
	if !written {
		if s, written = c.find("var."+told.Name, "default"); !written || s.owner != "var."+told.Name {
			s, written = site{owner: d.Symptom.Address, path: told.Name}, false
		}
	}
	now := ""
	if written && s.value != nil {
		now = c.text(s.value.Range())
	}
	set := func(value string) config { return c.set(s.owner, s.path, value) }
	if (!written || c.varied(s) == c) && told.Name == "tags" && told.Verb != facts.Remove && told.To == "" {
		told.To = someTags
	}
	grown, shrunk := c.resized(s)
	switch {
	case told.Inside && told.Verb == facts.Add && grown != c:
		e.after, e.guessed, e.note = grown, true, fmt.Sprintf("The edit adds a made-up element to `%s`.", s.path)
		if d.Symptom.Kind == scenario.WrongValue || shrunk != c && !strings.HasPrefix(now, "{") && strings.Contains(now, ",") {
			e.before, e.after, e.note = shrunk, c, fmt.Sprintf("The last element of `%s` was taken for the one that the edit adds.", s.path)
		}
	case told.Inside && told.Verb == facts.Remove && shrunk != c:
		e.after, e.note = shrunk, fmt.Sprintf("The edit removes the last element of `%s`.", s.path)
	case told.From != "" && told.To != "" && s.block == nil:
		e.before, e.after, e.weight = set(told.From), set(told.To), spelledOut
		e.note = fmt.Sprintf("`%s` goes from `%s` to `%s`, as the report says.", s.path, excerpt(told.From), excerpt(told.To))
	case told.Verb == facts.Remove && written:
		e.after, e.note = c.remove(s.whole), fmt.Sprintf("The edit removes `%s`, as the report says.", s.path)
	case told.Verb == facts.Remove:
		e.before, e.note = set(told.From), fmt.Sprintf("`%s = %s` was put back for the step before its removal.", s.path, excerpt(told.From))
	case told.From != "" && told.From != now && s.block == nil && written:
		e.before, e.note = set(told.From), fmt.Sprintf("`%s` is `%s` before the edit, as the report says.", s.path, excerpt(told.From))
	case told.To != "" && told.To != now && s.block == nil && (written || strings.Contains(told.Name, "_") || told.Verb == facts.Add || told.Name == "tags" || d.Settings[told.Name] != ""):
		e.after, e.note = set(told.To), fmt.Sprintf("The edit sets `%s` to `%s`, as the report says.", s.path, excerpt(told.To))
	case written && (told.Verb == facts.Add || told.To != "" && slices.ContainsFunc(d.Edits, func(e facts.Edit) bool { return e.Verb == facts.Remove && e.From == told.To }) || told.To != "" && s.block != nil):
		e.before, e.note = c.remove(s.whole), fmt.Sprintf("The configuration was taken for the form after `%s` was added.", s.path)
	case written:
		other := c.varied(s)
		e.weight, e.guessed = ownValue, !slices.Contains([]string{"true", "false"}, now)
		e.note = fmt.Sprintf("The report says that `%s` changes but not between which values, so a value near the one shown was made up.", s.path)
		// An assertion, like a value that the prose names, is about the configuration as shown.
		if e.after = other; told.To != "" || d.Symptom.Kind == scenario.WrongValue {
			e.before, e.after = other, c
		}
	}
	return e
}

// resized returns the configuration with one more and one fewer element in a site's list or map.
func (c config) resized(s site) (grown, shrunk config) {
	grown, shrunk = c, c
	switch v := s.value.(type) {
	case *hclsyntax.TupleConsExpr:
		if n := len(v.Exprs); n > 0 {
			last := v.Exprs[n-1]
			if other := c.otherValue(last); other != "" {
				grown = c.replace(last.Range(), c.text(last.Range())+", "+other)
			}
			shrunk = c.remove(last.Range())
		}
	case *hclsyntax.ObjectConsExpr:
		grown = c.splice(v.OpenRange.End.Byte, v.OpenRange.End.Byte, "\nadded = \"yes\"\n")
		if n := len(v.Items); n > 0 {
			shrunk = c.remove(hcl.RangeBetween(v.Items[n-1].KeyExpr.Range(), v.Items[n-1].ValueExpr.Range()))
		}
	}
	return grown, shrunk
}

// varied returns the configuration with another value at a site: in the site
// itself, inside it, or in the variable or local that it refers to.
func (c config) varied(s site) config {
	for range 4 {
		if s.value != nil {
			if other := c.otherValue(s.value); other != "" {
				return c.replace(s.value.Range(), other)
			}
		}
		next, ok := c.beneath(s)
		if !ok {
			break
		}
		s = next
	}
	return c
}

func (c config) beneath(s site) (site, bool) {
	all := c.sites(s.owner)
	for _, inner := range all {
		if inner.owner == s.owner && strings.HasPrefix(inner.path, s.path+".") && inner.value != nil && c.otherValue(inner.value) != "" {
			return inner, true
		}
	}
	if s.value == nil {
		return site{}, false
	}
	text := c.text(s.value.Range())
	i := slices.IndexFunc(all, func(other site) bool {
		return other.path == "default" && strings.Contains(text, other.owner) || other.owner == "locals" && strings.Contains(text, "local."+other.path)
	})
	if i < 0 {
		return site{}, false
	}
	return all[i], true
}

var lastNumber = regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`)

// otherValue returns a literal of the same shape as an expression, or "" where that is no literal.
func (c config) otherValue(expr hclsyntax.Expression) string {
	if list, ok := expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 1 {
		return strings.TrimSpace(string(c[list.Range().Start.Byte:list.Exprs[len(list.Exprs)-2].Range().End.Byte])) + "]"
	} else if ok && len(list.Exprs) == 1 && c.otherValue(list.Exprs[0]) != "" {
		return "[" + c.otherValue(list.Exprs[0]) + "]"
	}
	text := c.text(expr.Range())
	switch value, constant := hcledit.Value(text); {
	case !constant && len(text) > 2 && text[0] == '"' && strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, `}"`):
		return text[:len(text)-1] + `2"`
	case !constant || value.IsNull():
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.False())
	case value.Type() == cty.Number:
		return value.Add(cty.NumberIntVal(1)).AsBigFloat().Text('g', 30)
	case value.Type() == cty.String:
		if m := lastNumber.FindStringSubmatch(value.AsString()); m != nil {
			n, _ := strconv.Atoi(m[2])
			return hcledit.Quote(fmt.Sprintf("%s%0*d%s", m[1], len(m[2]), n+1, m[3]))
		}
		return hcledit.Quote(value.AsString() + "2")
	}
	return ""
}

const someTags = `{ edited = "yes" }`

// unrelated returns edits for a report that says only that something was updated:
// to a tag, or else to the resource's first arguments.
func (d *drafter) unrelated() []edit {
	c := d.config()
	if !facts.IsCloud(d.Provider) {
		var edits []edit
		for _, s := range c.sites(d.Symptom.Address) {
			if s.owner == d.Symptom.Address && s.value != nil && len(edits) < 3 && c.varied(s) != c {
				edits = append(edits, edit{before: c, after: c.varied(s), weight: unrelatedEdit, guessed: true,
					note: fmt.Sprintf("The report does not say what was changed, so the edit gives `%s` a made-up value.", s.path)})
			}
		}
		return edits
	}
	return []edit{{before: c, after: c.set(d.Symptom.Address, "tags", someTags), weight: unrelatedEdit, guessed: true,
		note: "The report does not say what was changed, so the edit changes the tags."}}
}
