package reported

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// proseEdits returns the edits that the reporter describes in prose. If there are several, it adds one that makes them all together.
func (d *drafter) proseEdits() []edit {
	var edits []edit
	together := edit{before: d.config(), after: d.config()}
	for _, told := range d.Edits {
		// An unexpected update's own attribute is changed by the provider, so a sentence about it is no edit unless it gives the old value.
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

func (d *drafter) carryOut(told report.Edit, c config) edit {
	e := edit{before: c, after: c, weight: toldInProse}
	s, written := c.find(d.Symptom.Address, told.Name)
	if byVariable := variableEdit(told, c); (!written || d.Variables[told.Name] != "") && byVariable.before != byVariable.after {
		return byVariable
	}
	if !written {
		s, written = d.unwritten(told.Name, c)
	}
	now, isBlock := s.Expr, written && s.IsBlock()
	set := func(value string) config { return c.set(s.owner, s.path, value) }
	if (!written || c.varied(s) == c) && told.Name == "tags" && told.Verb != report.Remove && told.To == "" {
		told.To = someTags
	}
	grown, shrunk := c.resized(s)
	// An argument that takes over the value of one that the edit removes was itself added by the edit.
	takesOver := slices.ContainsFunc(d.Edits, func(e report.Edit) bool { return e.Verb == report.Remove && e.From == told.To })
	switch {
	case told.Inside && told.Verb == report.Add && grown != c:
		e.after, e.guessed, e.note = grown, true, fmt.Sprintf("The edit adds a made-up element to `%s`.", s.path)
		if d.Symptom.Kind == scenario.WrongValue || shrunk != c && !strings.HasPrefix(now, "{") && strings.Contains(now, ",") {
			e.before, e.after, e.note = shrunk, c, fmt.Sprintf("The last element of `%s` was taken for the one that the edit adds.", s.path)
		}
	case told.Inside && told.Verb == report.Remove && shrunk != c:
		e.after, e.note = shrunk, fmt.Sprintf("The edit removes the last element of `%s`.", s.path)
	case told.From != "" && told.To != "" && !isBlock:
		e.before, e.after, e.weight = set(told.From), set(told.To), spelledOut
		e.note = fmt.Sprintf("`%s` goes from `%s` to `%s`, as the report says.", s.path, excerpt(told.From), excerpt(told.To))
	case told.Verb == report.Remove && written:
		e.after, e.note = c.remove(s.Node), fmt.Sprintf("The edit removes `%s`, as the report says.", s.path)
	case told.Verb == report.Remove:
		e.before, e.note = set(told.From), fmt.Sprintf("`%s = %s` was put back for the step before its removal.", s.path, excerpt(told.From))
	case told.From != "" && told.From != now && !isBlock && written:
		e.before, e.note = set(told.From), fmt.Sprintf("`%s` is `%s` before the edit, as the report says.", s.path, excerpt(told.From))
	case told.To != "" && told.To != now && !isBlock && (written || strings.Contains(told.Name, "_") || told.Verb == report.Add ||
		told.Name == "tags" || d.Settings[told.Name] != ""):
		e.after, e.note = set(told.To), fmt.Sprintf("The edit sets `%s` to `%s`, as the report says.", s.path, excerpt(told.To))
	case written && (told.Verb == report.Add || told.To != "" && (takesOver || isBlock)):
		e.before, e.note = c.remove(s.Node), fmt.Sprintf("The configuration was taken for the form after `%s` was added.", s.path)
	case written:
		other := c.varied(s)
		e.weight, e.guessed = ownValue, !slices.Contains([]string{"true", "false"}, now)
		e.note = fmt.Sprintf("The report says that `%s` changes but not between which values, so a value near the one shown was made up.", s.path)
		// An assertion or a named new value describes the configuration as shown, so the made-up value then goes before the edit.
		if e.after = other; told.To != "" || d.Symptom.Kind == scenario.WrongValue {
			e.before, e.after = other, c
		}
	}
	return e
}

// variableEdit writes out a variable that the report says goes from one value to another.
func variableEdit(told report.Edit, c config) edit {
	if told.From == "" || told.To == "" {
		return edit{}
	}
	variable := regexp.MustCompile(`\bvar\.` + regexp.QuoteMeta(told.Name) + `\b`)
	with := func(value string) config {
		return c.splice(0, len(c), variable.ReplaceAllLiteralString(string(c), value))
	}
	note := fmt.Sprintf("`var.%s` goes from `%s` to `%s`, as the report says.", told.Name, excerpt(told.From), excerpt(told.To))
	return edit{before: with(told.From), after: with(told.To), weight: spelledOut, note: note}
}

// unwritten returns the place of a name that is no argument of the configuration: a variable's default, or else a new argument.
func (d *drafter) unwritten(name string, c config) (s site, written bool) {
	if s, found := c.find("var."+name, "default"); found && s.owner == "var."+name {
		return s, true
	}
	return site{d.Symptom.Address, name, &hcledit.Node{}}, false
}
