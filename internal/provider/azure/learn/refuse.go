package learn

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// cause is what may have made Azure refuse a write: a field's value, or any change to the field.
type cause struct{ path, value string }

// circumstantial matches an error that says that the same write may be taken elsewhere, later, or with other settings.
var circumstantial = regexp.MustCompile(`(?i)\b(subscription|region|location|quota|policy|exists?|use|when|with|without|while|unless|` +
	`if|only|until|for (a|the|this)|requires?|feature)\b`)

// refusals learns the writes of one type that Azure refuses. An error must name one field, for which Azure took no such
// value or change in any recording. Any other refusal may have a cause that the traffic does not show.
func refusals(examples []*example, least int) (facts []fact) {
	if !slices.ContainsFunc(examples, func(e *example) bool { return e.Refused == http.StatusBadRequest }) {
		return nil
	}
	taken, refused := map[cause]bool{}, map[cause][]*example{}
	for _, e := range examples {
		if e.Refused == 0 {
			for _, c := range e.causes() {
				taken[c] = true
			}
		}
	}
	for _, e := range examples {
		code, message := e.refusal()
		if e.Refused != http.StatusBadRequest || !fieldName.MatchString(code) || circumstantial.MatchString(message) {
			continue
		}
		words := strings.ToLower(code) + " " + rules.RegionCode(message)
		named := slices.DeleteFunc(e.causes(), func(c cause) bool {
			name := strings.ToLower(c.path[strings.LastIndex(c.path, ".")+1:])
			return taken[c] || len(name) < 5 || !strings.Contains(words, name) || !c.fits(code+" "+message)
		})
		if len(named) == 1 {
			refused[named[0]] = append(refused[named[0]], e)
		}
	}
	for _, c := range slices.SortedFunc(maps.Keys(refused), func(a, b cause) int { return strings.Compare(a.path+a.value, b.path+b.value) }) {
		if recordingsOf(refused[c]) >= least {
			facts = append(facts, c.facts(refused[c])...)
		}
	}
	return facts
}

var (
	unchangeable = regexp.MustCompile(`(?i)chang|immutable|modif`)
	invalid      = regexp.MustCompile(`(?i)invalid|not (a )?valid|empty`)
)

// fits reports whether an error says that the change is not allowed, or that this very value is not.
func (c cause) fits(said string) bool {
	if c.value == "" {
		return unchangeable.MatchString(said)
	}
	return invalid.MatchString(said) && strings.Contains(said, strings.Trim(c.value, `"[]{}`))
}

func (c cause) facts(seen []*example) []fact {
	when := fmt.Sprintf("jsonencode(self.%s) == %s", c.path, hcledit.Quote(c.value))
	if c.value == "" {
		when = fmt.Sprintf("lower(jsonencode(self.%[1]s)) != lower(jsonencode(old.%[1]s))", c.path)
	}
	code, message := seen[0].refusal()
	words := strings.Fields(message)
	for i, word := range words {
		bare := strings.Trim(word, `'"().,:;`)
		if isPath := strings.HasSuffix(strings.ToLower("."+c.path), "."+strings.ToLower(bare)); !isPath && !seen[0].isWording(bare) {
			words[i] = strings.Replace(word, bare, "…", 1)
		}
	}
	return []fact{
		{when, rulebook.Refuse, "code", hcledit.Quote(code), seen},
		{when, rulebook.Refuse, "message", hcledit.Quote(strings.Join(words, " ")), seen},
	}
}

func (e *example) refusal() (code, message string) {
	fields := e.Real
	if inner := object(fields["error"]); inner != nil {
		fields = inner
	}
	code, _ = cmp.Or(fields["code"], fields["Code"]).(string)
	message, _ = cmp.Or(fields["message"], fields["Message"]).(string)
	return code, message
}

// causes returns a write's plain values and its changes, outside of lists.
func (e *example) causes() (all []cause) {
	var walk func(prefix string, sent, before map[string]any)
	walk = func(prefix string, sent, before map[string]any) {
		for name, value := range sent {
			path := prefix + name
			word, isText := value.(string)
			switch {
			case !e.isField(name) || theirs.MatchString(name):
				continue
			case len(object(value)) > 0:
				walk(path+".", object(value), object(before[name]))
				continue
			case tree.IsZero(value) && value != false, isText && e.textExpression(path, word) == text(word):
				all = append(all, cause{path, text(value)})
			}
			if before[name] != nil && !strings.EqualFold(text(before[name]), text(value)) {
				all = append(all, cause{path: path})
			}
		}
	}
	walk("", e.Sent, e.Before)
	return all
}
