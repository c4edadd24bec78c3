package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	maxQuery = 1000
	// maxAlternatives bounds the negations, phrases and values of lists in a query, each of which is looked up apart.
	maxAlternatives = 24
)

// Qualifier is a name that narrows a search, as in name:value.
type Qualifier struct {
	Name, Example string
	// Values lists all that it takes, where that is a closed set.
	Values []string
	field  func(*store.Filter) *string
}

// Qualifiers lists every qualifier.
func Qualifiers() []Qualifier {
	return []Qualifier{
		{
			"is", "open", []string{"open", "closed", "accepted", "snoozed", "duplicate", "ruled", "changed"},
			func(f *store.Filter) *string { return &f.Mark },
		},
		{"assignee", "me", nil, func(f *store.Filter) *string { return &f.Assignee }},
		{"resource", "azurerm_key_vault", nil, func(f *store.Filter) *string { return &f.Resource }},
		{"about", "azurerm_key_vault", nil, func(f *store.Filter) *string { return &f.About }},
		{"affects", "3.74.0", nil, func(f *store.Filter) *string { return &f.Affects }},
		{"symptom", "crash", names(scenario.Kinds()...), func(f *store.Filter) *string { return &f.Symptom }},
		{"outcome", "reproduced", names(verdict.Reproduced, verdict.NotReproduced, verdict.Inconclusive, verdict.NeedsInfo,
			verdict.NeedsAssertion, verdict.NotABugReport), func(f *store.Filter) *string { return &f.Outcome }},
		{"status", "fix_verified", names(fix.Statuses()...), func(f *store.Filter) *string { return &f.Status }},
		{"queue", "needs_info", names(workflow.Queues()...), func(f *store.Filter) *string { return &f.Queue }},
		{"job", "failed", names(workflow.Queued, workflow.Running, workflow.Failed), func(f *store.Filter) *string { return &f.Work }},
		{"provider", "random", nil, func(f *store.Filter) *string { return &f.Provider }},
		{"repo", "owner/name", nil, func(f *store.Filter) *string { return &f.Repository }},
		{"label", `"good first issue"`, nil, func(f *store.Filter) *string { return &f.Label }},
		{"author", "login", nil, func(f *store.Filter) *string { return &f.Author }},
	}
}

func names[T ~string](values ...T) []string {
	var all []string
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

// several are the qualifiers of which one issue can have several values, so that giving one twice asks for both.
var several = []string{"is", "label", "resource", "affects"}

var (
	term = regexp.MustCompile(`(?:[^\s"]|"[^"]*"?)+`)
	// A pasted "Error: …", URL, ARN or "main.tf:12" is text, and no qualifier.
	qualified = regexp.MustCompile(`^([a-z]+):((?:"[^"]*"?|[^/:"])(?:"[^"]*"?|[^:"])*)$`)
	listItem  = regexp.MustCompile(`"[^"]*"?|[^,"]+`)
	numbered  = regexp.MustCompile(`^#(\d{1,9})$`)
	negated   = regexp.MustCompile(`^-([\pL"#].*)$`)
)

// query is a search's text as it was read.
type query struct {
	store.Filter
	conditions []store.Condition
	// reader is who assignee:me stands for.
	reader string
	words  []string
	// named holds the place in conditions of each qualifier whose values are alternatives.
	named map[string]int
}

func parseQuery(text, reader string) (query, error) {
	q := query{reader: strings.ToLower(reader), named: map[string]int{}}
	if len(text) > maxQuery {
		return q, triage.Refuse("The search is longer than the limit of %d characters.", maxQuery)
	}
	for _, one := range term.FindAllString(strings.ToLower(thread.Clean(text)), -1) {
		if err := q.add(one); err != nil {
			return q, err
		}
	}
	if q.Words = store.WordsQuery(strings.Join(q.words, " ")); q.Words == "" && len(q.words) > 0 {
		q.conditions = append(q.conditions, store.Condition{}) // No issue has what is no word.
	}
	// What the filter can hold by itself needs no condition, and may be counted from the tallies.
	alternatives := 0
	q.conditions = slices.DeleteFunc(q.conditions, func(c store.Condition) bool {
		absorbed := !c.Not && len(c.Any) == 1 && q.absorb(c.Any[0])
		if !absorbed {
			alternatives += len(c.Any)
		}
		return absorbed
	})
	if alternatives > maxAlternatives {
		return q, triage.Refuse("The search has more than %d negations, phrases and further values.", maxAlternatives)
	}
	return q, nil
}

func (q *query) add(text string) error {
	c := store.Condition{Not: negated.MatchString(text)}
	if c.Not {
		text = text[1:]
	}
	if m := qualified.FindStringSubmatch(text); m != nil {
		return q.qualify(c, m[1], listItem.FindAllString(m[2], -1))
	}
	f := store.Filter{Words: store.WordsQuery(text)}
	if strings.HasPrefix(text, `"`) {
		f.Phrase = store.PhrasePattern(text)
	}
	if m := numbered.FindStringSubmatch(text); m != nil {
		number, _ := strconv.ParseInt(m[1], 10, 32)
		f = store.Filter{Number: int32(number)}
	} else if !c.Not && f.Phrase == "" {
		q.words = append(q.words, text)
		return nil
	}
	if f.Words != "" || f.Number != 0 {
		c.Any = []store.Filter{f}
	}
	q.conditions = append(q.conditions, c)
	return nil
}

func (q *query) qualify(c store.Condition, name string, values []string) error {
	var known []string
	for _, qualifier := range Qualifiers() {
		known = append(known, qualifier.Name)
	}
	at := slices.Index(known, name)
	if at < 0 {
		return triage.Refuse("There is no qualifier %s:. There are %s. To search for the text itself, put it in quotes.",
			name, strings.Join(known, ", "))
	}
	for _, value := range values {
		f, err := Qualifiers()[at].filter(strings.Trim(value, `"`), q.reader)
		if err != nil {
			return err
		}
		c.Any = append(c.Any, f)
	}
	if !c.Not && !slices.Contains(several, name) {
		if earlier, given := q.named[name]; given {
			q.conditions[earlier].Any = append(q.conditions[earlier].Any, c.Any...)
			return nil
		}
		q.named[name] = len(q.conditions)
	}
	q.conditions = append(q.conditions, c)
	return nil
}

// filter returns the filter that has only this qualifier, with one value.
func (q Qualifier) filter(value, reader string) (f store.Filter, err error) {
	switch {
	case value == "":
		return f, triage.Refuse("%s: needs a value.", q.Name)
	case q.Name == "affects":
		if value, err = version.Parse(value); err != nil {
			return f, triage.Refuse("affects: takes a version, and %v.", err)
		}
	case q.Name == "assignee" && (value == "me" || value == "@me"):
		if value = reader; value == "" {
			return f, triage.Refuse("assignee:me needs sign-in.")
		}
	case q.Values != nil:
		if value = strings.NewReplacer("-", "_", " ", "_").Replace(value); !slices.Contains(q.Values, value) {
			return f, triage.Refuse("%s: does not take %q. It takes %s.", q.Name, value, strings.Join(q.Values, ", "))
		}
	}
	if q.Name == "is" && (value == "open" || value == "closed") {
		f.State = value
	} else {
		*q.field(&f) = value
	}
	return f, nil
}

// absorb moves the one field of a filter into the query's own, and reports whether that was free.
func (q *query) absorb(f store.Filter) bool {
	pairs := [][2]*string{{&q.State, &f.State}}
	for _, qualifier := range Qualifiers() {
		pairs = append(pairs, [2]*string{qualifier.field(&q.Filter), qualifier.field(&f)})
	}
	for _, pair := range pairs {
		if *pair[0] == "" && *pair[1] != "" {
			*pair[0] = *pair[1]
			return true
		}
	}
	return false
}

// Narrow returns a query in which a qualifier has just this value.
func Narrow(text, name, value string) string {
	terms := slices.DeleteFunc(term.FindAllString(text, -1), func(one string) bool {
		return strings.HasPrefix(strings.ToLower(one), name+":")
	})
	return strings.Join(append(terms, name+":"+value), " ")
}
