package reported

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
)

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
	if !report.IsCloud(d.Provider) {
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
