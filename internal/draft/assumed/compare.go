package assumed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// comparison gathers what it takes to turn our object into the reporter's.
type comparison struct {
	// about tells the fields that the symptom may depend on, and mayDrop those that may be taken away. Each takes a name.
	about, mayDrop func(string) bool
	// rewrites is set where a text may come back as quite another, and not only in another case.
	rewrites bool
	rule     scenario.CloudRule
}

func everything(string) bool { return true }

func decode(body string) (object map[string]any) {
	_ = record.DecodeJSON([]byte(body), &object) // What is no object has no fields.
	return object
}

// compare adds the differences between two bodies to the rule.
func (c *comparison) compare(ours, theirs map[string]any) {
	if lacking, _ := c.lacking("", ours, theirs, false).(map[string]any); lacking != nil {
		c.rule.Fill = lacking
	}
}

// lacking returns the part of their value that ours lacks, or nil, and notes what is dropped or replaced on the way.
func (c *comparison) lacking(path string, ours, theirs any, relevant bool) any {
	switch theirs := theirs.(type) {
	case map[string]any:
		return c.lackingFields(path, ours, theirs, relevant)
	case []any:
		own, _ := ours.([]any)
		if len(own) == 0 && len(theirs) > 0 && relevant {
			return theirs
		}
		items := make([]any, min(len(own), len(theirs)))
		for i := range items {
			items[i] = c.lacking(fmt.Sprint(path, i, "."), own[i], theirs[i], relevant)
		}
		if slices.ContainsFunc(items, func(item any) bool { return item != nil }) {
			return items
		}
	case string:
		if own, _ := ours.(string); own != "" && relevant {
			c.replace(own, theirs)
		} else if theirs != "" && relevant {
			return theirs
		}
	default:
		if ours == nil && relevant {
			return theirs
		}
	}
	return nil
}

func (c *comparison) lackingFields(path string, ours any, theirs map[string]any, relevant bool) any {
	own, _ := ours.(map[string]any)
	lacking := map[string]any{}
	for name, value := range theirs {
		if path == "" && slices.Contains([]string{"id", "name", "type", "etag", "systemData"}, name) {
			continue
		}
		// An identity is listed under its id, and the reporter's is another than ours.
		if strings.HasPrefix(name, "/") {
			for key := range own {
				c.replace(key, name)
			}
		} else if inner := c.lacking(path+name+".", own[name], value, relevant || c.about(name)); inner != nil {
			lacking[name] = inner
		}
	}
	for name, value := range own {
		if value != nil && theirs[name] == nil && (relevant || c.about(name)) && c.mayDrop(name) && !strings.ContainsAny(name, "./") {
			if c.rule.Set == nil {
				c.rule.Set = scenario.Fields{}
			}
			c.rule.Set[path+name] = nil
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	return lacking
}

func (c *comparison) replace(ours, theirs string) {
	if !c.rewrites && squash(ours) != squash(theirs) {
		theirs = recase(ours, theirs, ours)
	}
	if theirs != ours {
		if c.rule.Replace == nil {
			c.rule.Replace = map[string]string{}
		}
		c.rule.Replace[ours] = theirs
	}
}

// recase changes the letter case of our text as Azure changed the reporter's from sent to returned. Of two ids of one type,
// each segment changes alike. Any other text that is not the reporter's stays as it is.
func recase(ours, returned, sent string) string {
	own, got, was := strings.Split(ours, "/"), strings.Split(returned, "/"), strings.Split(sent, "/")
	if len(own) != len(got) || len(was) != len(got) || !strings.EqualFold(own[max(0, len(own)-2)], got[max(0, len(got)-2)]) {
		return ours
	}
	for i := range own {
		switch {
		case strings.EqualFold(own[i], got[i]):
			own[i] = got[i]
		case got[i] == was[i]:
		case got[i] == strings.ToLower(was[i]):
			own[i] = strings.ToLower(own[i])
		case got[i] == strings.ToUpper(was[i]):
			own[i] = strings.ToUpper(own[i])
		}
	}
	return strings.Join(own, "/")
}

// assume returns the scenario under the gathered rule for the object at a URL, or nil if there is no difference.
func (c *comparison) assume(sc scenario.Scenario, url string) *assumption {
	var parts []string
	needs := anyCleanVersion
	if c.rule.Fill != nil {
		parts = append(parts, "fill in "+prose.Clip(strings.TrimSpace(prose.JSON(c.rule.Fill, "")), 120))
	}
	for _, ours := range slices.Sorted(maps.Keys(c.rule.Replace)) {
		parts = append(parts, fmt.Sprintf("return %q", c.rule.Replace[ours]))
		if squash(ours) != squash(c.rule.Replace[ours]) {
			needs = laterCleanVersion
		}
	}
	if c.rule.Set != nil {
		needs = laterCleanVersion
		parts = append(parts, "leave out "+prose.Clip(strings.Join(slices.Sorted(maps.Keys(c.rule.Set)), ", "), 120))
	}
	if parts == nil {
		return nil
	}
	return &assumption{Scenario: with(sc, url, c.rule), answer: strings.Join(parts, " and "), proof: needs}
}
