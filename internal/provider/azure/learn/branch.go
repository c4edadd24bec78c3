package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
)

const (
	// maxConditions bounds what the conditions of one fact ask about.
	maxConditions = 3
	// tiny keeps rounding from deciding a comparison of weights.
	tiny = 1e-6
)

// test is a condition that a field may depend on, as HCL with its opposite.
type test struct {
	holds, fails string
	// cost is how many recordings' worth of mistakes it must put right. Among many tests some fit by luck, so the less
	// likely causes cost more.
	cost float64
}

// branch holds the sightings of a field for which some conditions hold.
type branch struct {
	conditions []string
	sightings  []sighting
}

// branches divides sightings by the tests that best tell their values apart.
func branches(all []sighting, conditions []string) []branch {
	var best test
	var sides [2][]sighting
	gain, before := tiny, mistakes(all)
	for _, t := range candidates(all) {
		if before-t.cost < gain || len(subjects(append(slices.Clip(conditions), t.holds))) > maxConditions {
			continue
		}
		var split [2][]sighting
		for _, s := range all {
			side := one(!s.passes(t))
			split[side] = append(split[side], s)
		}
		if saved := before - mistakes(split[0]) - mistakes(split[1]) - t.cost; saved > gain+tiny {
			best, sides, gain = t, split, saved
		}
	}
	if best.holds == "" {
		return []branch{{conditions, all}}
	}
	return slices.Concat(branches(sides[0], append(slices.Clip(conditions), best.holds)),
		branches(sides[1], append(slices.Clip(conditions), best.fails)))
}

// subjects returns what the conditions ask about. To compare one field with several values is one question.
func subjects(conditions []string) (asked []string) {
	for _, condition := range conditions {
		field, _, compared := strings.Cut(condition, ", null)")
		if !compared || !slices.Contains(asked, field) {
			asked = append(asked, field)
		}
	}
	return asked
}

// likeliest returns the expression that fits most of the sightings, and their weight.
func likeliest(all []sighting) (best string, most float64) {
	weights := map[string]float64{}
	for _, s := range all {
		for _, expression := range s.fits {
			weights[expression] += s.weight
		}
	}
	for _, s := range all {
		for _, expression := range s.fits {
			if weights[expression] > most+tiny {
				best, most = expression, weights[expression]
			}
		}
	}
	return best, most
}

// mistakes weighs what one answer for all of the sightings would get wrong: first whether the field is there, then its value.
func mistakes(all []sighting) float64 {
	var present, missing float64
	weights := map[string]float64{}
	for _, s := range all {
		if slices.Contains(s.fits, absent) {
			missing += s.weight
			continue
		}
		present += s.weight
		for _, expression := range s.fits {
			weights[expression] += s.weight
		}
		weights[""] += s.weight * float64(one(len(s.fits) == 0))
	}
	most := 0.0
	for _, weight := range weights {
		most = max(most, weight)
	}
	return min(present, missing) + present - most
}

// candidates returns the tests that some of the sightings pass, the cheapest first.
func candidates(all []sighting) []test {
	if mistakes(all) < tiny {
		return nil
	}
	found := map[test]bool{}
	for _, s := range all {
		maps.Copy(found, s.passed())
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b test) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), len(a.holds)-len(b.holds), strings.Compare(a.holds, b.holds))
	})
}

func (e *example) passes(t test) bool {
	if strings.HasPrefix(t.holds, "version") {
		return since(e.APIVersion).holds >= t.holds
	}
	return e.passed()[t]
}

func since(apiVersion string) test {
	date := fmt.Sprintf("%08d", rules.Version(apiVersion))
	return test{"version >= " + date, "version < " + date, 0.5}
}

// passed returns the tests that come of an example: its API version, which fields it has, and their plain values.
func (e *example) passed() map[test]bool {
	if e.tests != nil {
		return e.tests
	}
	e.tests = map[test]bool{since(e.APIVersion): true}
	e.settings(func(path string, value any) {
		cost := 1.5
		if path == "kind" || strings.Contains(path, "sku") {
			cost = 0.9
		}
		e.tests[test{"can(self." + path + ")", "!can(self." + path + ")", cost}] = true
		word, isText := value.(string)
		_, isFlag := value.(bool)
		if isFlag || isText && path != "location" && e.textExpression(path, word) == text(word) {
			field := "try(self." + path + ", null)"
			e.tests[test{field + " == " + text(value), field + " != " + text(value), cost}] = true
		}
	})
	return e.tests
}

// settings visits the stored object's fields outside of lists.
func (e *example) settings(visit func(path string, value any)) {
	var walk func(prefix string, fields map[string]any)
	walk = func(prefix string, fields map[string]any) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			// What a client sends back of an earlier read tells an update from a creation, and they must read alike.
			echoed := slices.Contains([]string{"id", "name", "type", "etag", "properties.provisioningState"}, prefix+name)
			if fields[name] != nil && e.isField(name) && !theirs.MatchString(name) && !echoed {
				visit(prefix+name, fields[name])
				walk(prefix+name+".", object(fields[name]))
			}
		}
	}
	walk("", e.Scope.Self)
}
