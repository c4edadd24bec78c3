package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

// absent is the expression for a field that Azure does not return.
const absent = "null"

// sighting is what Azure had in one field that no client or written rule had set.
type sighting struct {
	*example
	// fits holds the expressions that give Azure's value, the plainest first.
	fits []string
	// right is set where the simulator has that value already.
	right bool
	// madeUp is set where the simulator has some value, as it has for the fields that the API calls read-only.
	madeUp bool
	// inSent is set where the object that holds the field was sent, and not added too.
	inSent bool
	// weight makes each recording count once, however often it writes the field.
	weight float64
}

// A placed is one place in one example.
type placed struct {
	*example
	place
}

// additions learns the defaults and computed fields of one type, and which made-up fields Azure does not have.
func additions(examples []*example, least int) (facts []fact) {
	holders, open := map[string][]placed{}, map[[2]string]bool{}
	for _, e := range examples {
		for _, p := range e.places() {
			holders[p.path] = append(holders[p.path], placed{e, p})
			for _, name := range slices.Concat(slices.Collect(maps.Keys(p.actual)), slices.Collect(maps.Keys(p.answer))) {
				if p.isOpen(name) && e.isField(name) && !strings.EqualFold(name, "etag") && name != "systemData" {
					open[[2]string{p.path, name}] = true
				}
			}
		}
	}
	sent := sentPaths(holders)
	innerFirst := func(a, b [2]string) int { return strings.Compare(b[0]+b[1], a[0]+a[1]) }
	for _, field := range slices.SortedFunc(maps.Keys(open), innerFirst) {
		path, name := field[0]+field[1], field[1]
		// Fields are added only to an object that is there by then, so a made-up one will not do.
		needed := slices.ContainsFunc(facts, func(f fact) bool { return strings.HasPrefix(f.path, path+".") })
		var all []sighting
		for _, h := range holders[field[0]] {
			if h.isOpen(name) && !h.mayBeKept(path) {
				s := h.sight(path, h.actual[name], h.answer[name], !sent[path])
				// The simulator spells a type as the client's URL does, so it is right only by luck.
				s.right = s.right && (!needed || h.actual[name] == nil) && path != "type"
				s.madeUp, s.inSent = h.answer[name] != nil, h.stored != nil
				all = append(all, s)
			}
		}
		// Once it is sure that Azure has a field which no client sets, one recording will do for its value.
		enough := least
		if !sent[path] && recordingsWith(all) >= least {
			enough = 1
		}
		for _, b := range branches(weigh(all), nil) {
			if f, ok := b.fact(path, enough); ok {
				facts = append(facts, f)
			}
		}
	}
	slices.Reverse(facts)
	return facts
}

func sentPaths(holders map[string][]placed) map[string]bool {
	sent := map[string]bool{}
	for path, all := range holders {
		for _, h := range all {
			for name := range h.sent {
				sent[path+name] = true
			}
		}
	}
	return sent
}

func recordingsWith(all []sighting) int {
	var seen []*example
	for _, s := range all {
		if !slices.Contains(s.fits, absent) {
			seen = append(seen, s.example)
		}
	}
	return recordingsOf(seen)
}

// sight notes one value of a field. azures is set if no client was seen to send the field.
func (e *example) sight(path string, actual, answer any, azures bool) sighting {
	switch {
	case actual == nil:
		return sighting{example: e, fits: []string{absent}, right: answer == nil}
	case object(actual) != nil && !isTable(object(actual)):
		return sighting{example: e, fits: []string{"{}"}, right: answer != nil} // Its fields are learned one by one.
	}
	value := text(actual)
	_, isList := actual.([]any)
	s := sighting{example: e, right: value == text(answer) || answer != nil && !isList && ofChance.MatchString(value)}
	if expression := e.expression(path, actual); expression != "" {
		s.fits = append(s.fits, expression)
	}
	for _, other := range e.copies()[value] {
		s.fits = append(s.fits, "try(self."+other+", null)")
	}
	if len(s.fits) == 0 && (answer == nil || isList && text(answer) == "[]") {
		if expression := e.standIn(path, actual, azures); expression != "" {
			s.fits = append(s.fits, expression)
		}
	}
	return s
}

// mayBeKept reports whether an earlier write set a path, so that its value need not be Azure's own.
func (e *example) mayBeKept(path string) bool {
	var value any = e.Earlier
	for name := range strings.SplitSeq(path, ".") {
		value = object(value)[strings.TrimSuffix(name, "[]")]
		if items, _ := value.([]any); len(items) > 0 && strings.HasSuffix(name, "[]") {
			value = items[0]
		}
	}
	return value != nil && path != "name" && path != "type"
}

// isOpen reports whether `adds` can decide a field.
func (p place) isOpen(name string) bool {
	_, set := p.stored[name]
	return !set || p.path == "" && (name == "name" || name == "type")
}

// copies returns the paths of the object's own texts and numbers, by their JSON. Azure repeats some under other names.
func (e *example) copies() map[string][]string {
	if e.copied == nil {
		e.copied = map[string][]string{}
		e.settings(func(path string, value any) {
			_, isText := value.(string)
			_, isNumber := value.(json.Number)
			if (isText || isNumber) && !slices.Contains([]string{`""`, "0", "1"}, text(value)) && !IsSecret(path) {
				e.copied[text(value)] = append(e.copied[text(value)], path)
			}
		})
	}
	return e.copied
}

func weigh(all []sighting) []sighting {
	counts := map[int]float64{}
	for _, s := range all {
		counts[s.recording]++
	}
	for i := range all {
		all[i].weight = 1 / counts[all[i].recording]
	}
	return all
}

func isMadeUp(s sighting) bool { return s.madeUp }

// fact returns what a branch's sightings agree on, if that is better than what the simulator answers without it.
func (b branch) fact(path string, least int) (fact, bool) {
	best, weight := likeliest(b.sightings)
	var all, right, missing float64
	var seen []*example
	newest := 0
	for _, s := range b.sightings {
		all += s.weight
		right += s.weight * float64(one(s.right))
		missing += s.weight * float64(one(slices.Contains(s.fits, absent)))
		if slices.Contains(s.fits, best) {
			seen, newest = append(seen, s.example), max(newest, rules.Version(s.APIVersion))
		}
	}
	conditions := b.conditions
	if best == absent {
		if path == "name" || path == "type" {
			return fact{}, false
		}
		// The made-up field may be newer than these recordings, and a provider may need it.
		if !slices.ContainsFunc(conditions, func(c string) bool { return strings.HasPrefix(c, "version <") }) {
			conditions = append(slices.Clip(conditions), fmt.Sprint("version <= ", newest))
		}
		missing = all - missing
	}
	// A value in a field that clients can set looks like drift where Azure would not add it, so it needs more agreement.
	tolerated := all / 4
	harmless := slices.Contains([]string{absent, `""`, "[]", "{}", "false", "0"}, best) || slices.ContainsFunc(b.sightings, isMadeUp)
	if harmless && best != absent && len(b.conditions) == 0 && missing < tiny {
		least = 1
	}
	if !harmless {
		tolerated = all / 20
		// What Azure puts in an object of its own it need not put in one that the client sends.
		holder := path[:max(0, strings.LastIndex(path, "."))]
		inSent := slices.ContainsFunc(b.sightings, func(s sighting) bool { return s.inSent })
		if !inSent && !strings.Contains(holder, "[]") && holder != "properties" {
			conditions = append(slices.Clip(conditions), "!can(self."+holder+")")
		}
	}
	f := fact{when: strings.Join(conditions, " && "), effect: rulebook.Adds, path: path, value: best, seen: seen}
	// A field that is always there gets its likeliest value, however rare that is.
	return f, recordingsOf(seen) >= least && weight > right+tiny && missing <= tolerated && (weight >= all/3 || missing < tiny)
}
