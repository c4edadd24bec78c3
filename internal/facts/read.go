package facts

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// reader holds a thread's parts while the facts are drawn from them.
type reader struct {
	Facts
	thread thread.Thread
	lines  []line
	// sentences hold the title first, then all prose in order.
	sentences []sentence
	failures  []failure
	// emptyPlan is where a plan with no changes was pasted.
	emptyPlan *line
	// name is the provider's bare name, and the prefix of its resource types.
	name string
	// vocabulary holds the names that the reproduction and the pasted plans use.
	vocabulary []string
}

// Read returns what a thread says. The provider may be empty, or override the thread's word.
func Read(t thread.Thread, provider string) Facts {
	r := &reader{thread: t, lines: splitLines(t)}
	r.Places = map[string]thread.Place{}
	r.markSections()
	r.readFailures()
	r.readPlans()
	r.readSnippets()
	r.readFiles()
	r.readSentences()

	r.readPulumi()
	r.readProvider(provider)
	r.assignRoles()
	r.readVersions()
	r.readResources()
	r.readNamed()
	r.readEdits()
	r.readRemarks()
	r.readVariables()
	r.readSteps()
	r.readSequence()
	if r.NotABug = r.notABug(); r.NotABug == "" {
		r.readSymptom()
	}
	if r.Symptom.Kind == scenario.WrongValue {
		r.readAssertion()
	}
	return r.Facts
}

// words compiles alternatives that match whole words in any letter case.
func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:` + alternatives + `)\b`)
}

// tally adds up weights by key, and remembers the order of first sight so that ties are stable.
type tally struct {
	keys   []string
	weight map[string]float64
	place  map[string]thread.Place
}

func (t *tally) add(key string, weight float64, at thread.Place) {
	if t.weight == nil {
		t.weight, t.place = map[string]float64{}, map[string]thread.Place{}
	}
	if _, seen := t.weight[key]; !seen {
		t.keys, t.place[key] = append(t.keys, key), at
	}
	t.weight[key] += weight
}

// raise keeps the greatest single weight instead of the sum.
func (t *tally) raise(key string, weight float64, at thread.Place) {
	if more := weight - t.weight[key]; more > 0 {
		t.add(key, more, at)
		t.place[key] = at
	}
}

// ranked returns the keys with a positive weight, the heaviest first.
func (t *tally) ranked() []string {
	keys := slices.DeleteFunc(slices.Clone(t.keys), func(key string) bool { return t.weight[key] <= 0 })
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(t.weight[b], t.weight[a]) })
	return keys
}

func (t *tally) best() string {
	if keys := t.ranked(); len(keys) > 0 {
		return keys[0]
	}
	return ""
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
