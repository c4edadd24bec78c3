package reported

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
)

// varied returns the configuration with another value at a site. The change is made in the site itself, in something nested in it, or in
// the variable or local value that it refers to.
func (c config) varied(s site) config {
	for range 4 {
		if other := s.otherValue(); other != "" {
			return c.assign(s.Node, other)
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
		if inner.owner == s.owner && strings.HasPrefix(inner.path, s.path+".") && inner.otherValue() != "" {
			return inner, true
		}
	}
	if s.IsBlock() {
		return site{}, false
	}
	text := s.Expr
	i := slices.IndexFunc(all, func(other site) bool {
		return other.path == "default" && strings.Contains(text, other.owner) ||
			other.owner == "locals" && strings.Contains(text, "local."+other.path)
	})
	if i < 0 {
		return site{}, false
	}
	return all[i], true
}

// otherValue returns another literal of the same shape as the site's, or "". It is "" for a map, whose entries are varied instead.
func (s site) otherValue() string {
	if strings.HasPrefix(s.Expr, "{") {
		return ""
	}
	return hcledit.Vary(s.Expr)
}

// resized returns the configuration with one more and one fewer element in a site's list or map.
func (c config) resized(s site) (grown, shrunk config) {
	grown, shrunk = c, c
	elements, join := hcledit.Elements(s.Expr)
	n := len(elements)
	if n > 0 {
		shrunk = c.assign(s.Node, join(elements[:n-1]))
	}
	if strings.HasPrefix(s.Expr, "{") {
		grown = c.assign(s.Node, cmp.Or(hcledit.Vary(s.Expr), s.Expr))
	} else if n > 0 && hcledit.Vary(elements[n-1]) != "" {
		grown = c.assign(s.Node, join(append(elements, hcledit.Vary(elements[n-1]))))
	}
	return grown, shrunk
}

const someTags = `{ edited = "yes" }`

// unrelated returns edits for a report that says only that something was updated. In a cloud it changes the tags, and otherwise each of
// the resource's first arguments.
func (d *drafter) unrelated() []edit {
	c := d.config()
	if !report.IsCloud(d.Provider) {
		var edits []edit
		for _, s := range c.sites(d.Symptom.Address) {
			if s.owner == d.Symptom.Address && !s.IsBlock() && len(edits) < 3 && c.varied(s) != c {
				edits = append(edits, edit{before: c, after: c.varied(s), weight: unrelatedEdit, guessed: true,
					note: fmt.Sprintf("The report does not say what was changed, so the edit gives `%s` a made-up value.", s.path)})
			}
		}
		return edits
	}
	return []edit{{before: c, after: c.set(d.Symptom.Address, "tags", someTags), weight: unrelatedEdit, guessed: true,
		note: "The report does not say what was changed, so the edit changes the tags."}}
}
