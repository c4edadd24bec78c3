package reduce

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// site is one argument or nested block, with its place in each step that has it.
type site struct {
	key    string
	places []hcledit.Place
}

// sites matches up the arguments and blocks of all steps, parents first. Repeated blocks are matched by position or, if the steps have
// different numbers of them, by their text.
func (s state) sites() []site {
	counts := map[string][]int{}
	for i, file := range s.steps {
		for _, p := range file.Places() {
			key := p.Top.Address() + "." + p.Path
			if counts[key] == nil {
				counts[key] = make([]int, len(s.steps))
			}
			counts[key][i]++
		}
	}
	var sites []site
	index := map[string]int{}
	for _, file := range s.steps {
		keys, seen := map[*hcledit.Node]string{}, map[string]int{}
		for _, p := range file.Places() {
			if p.Top.Type() == "" && p.Top.Name != "provider" {
				continue
			}
			key := p.Top.Address()
			if p.Parent != p.Top {
				key = keys[p.Parent]
			}
			key += "." + p.Node.Key()
			if n := counts[p.Top.Address()+"."+p.Path]; p.Node.IsBlock() && slices.Max(n) > 1 && slices.Min(n) != slices.Max(n) {
				key += " " + p.Node.String()
			}
			seen[key]++
			key += fmt.Sprint("#", seen[key])
			keys[p.Node], keys[p.Node.Content()] = key, key
			if _, known := index[key]; !known {
				index[key] = len(sites)
				sites = append(sites, site{key: key})
			}
			sites[index[key]].places = append(sites[index[key]].places, p)
		}
	}
	return sites
}

// at makes a cut that changes one site in every step.
func at(key, name string, position int, change func(hcledit.Place)) cut {
	return cut{key: key, name: name, change: func(s *state) {
		for _, p := range s.lined[position].places {
			change(p)
		}
	}}
}

func (r *Reduction) pinned(p hcledit.Place) bool {
	symptom := r.now.sc.Symptom
	if r.in.Fixed != nil && r.in.Fixed(p) {
		return true
	}
	for _, ref := range hcledit.Refs(symptom.Assertion) {
		if strings.HasSuffix(ref.Text, p.Top.Address()+"."+p.Path) {
			return true
		}
	}
	named := scenario.Symptom{Attributes: slices.Concat(symptom.Attributes, r.in.Named)}
	return (symptom.Address == "" || p.Top.Type() == symptom.ResourceType()) && !p.IsMeta() && named.Names(p.Path)
}

// arguments returns a cut for each optional argument and nested block that is not pinned.
func (r *Reduction) arguments() []cut {
	var cuts []cut
	for i, s := range r.now.sites() {
		p := s.places[0]
		field := hcledit.Lookup(r.in.Schemas.Of(p.Top), p.Path)
		repeats := p.Parent.Name == "dynamic" || p.Path == "count" || p.Path == "for_each" || p.Path == "alias"
		required := field.Required() && (field.Attribute != nil || alone(p))
		if !repeats && !required && !r.pinned(p) {
			cuts = append(cuts, at("argument "+s.key, p.Top.Address()+"."+p.Path, i, hcledit.Place.Cut))
		}
	}
	return cuts
}

func alone(p hcledit.Place) bool {
	return !slices.ContainsFunc(p.Parent.Body, func(c *hcledit.Node) bool { return c != p.Node && c.Key() == p.Node.Key() })
}

// maxElements limits how many elements of one collection are tried for removal.
const maxElements = 64

// elements returns a cut for each element of each list and map.
func (r *Reduction) elements() []cut {
	var cuts []cut
	for i, s := range r.now.sites() {
		var ids []string
		for _, p := range s.places {
			elements, _ := hcledit.Elements(p.Node.Expr)
			for _, element := range elements[:min(len(elements), maxElements)] {
				if id := elementID(p.Node.Expr, element); !slices.Contains(ids, id) {
					ids = append(ids, id)
				}
			}
		}
		first := s.places[0]
		for _, id := range ids {
			// A map's key can be the symptom's attribute.
			if slices.Contains(r.now.sc.Symptom.Attributes, first.Path+"."+id) {
				continue
			}
			cuts = append(cuts, at("element "+s.key+" "+id, first.Top.Address()+"."+first.Path, i, func(p hcledit.Place) {
				expr := p.Node.Expr
				if elements, join := hcledit.Elements(expr); join != nil {
					p.Node.Expr = join(slices.DeleteFunc(elements, func(e string) bool { return elementID(expr, e) == id }))
				}
			}))
		}
	}
	return cuts
}

// elementID identifies an element across steps: by its key in a map, and by its text in a list.
func elementID(collection, element string) string {
	if key, _, found := strings.Cut(element, " = "); found && strings.HasPrefix(collection, "{") {
		return strings.Trim(key, `"`)
	}
	return element
}
