package report

import (
	"cmp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/thread"
)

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

// raise lifts a key's weight to at least the given one, where add would sum them.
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
