package verdict

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxSlip is how many letters a mistyped attribute may be off. One that is further from all may be another version's.
const maxSlip = 2

// CheckNames reports the first block that an assertion refers to and the scenario lacks, and offers the nearest.
// With a run of the scenario, it finds a mistyped attribute too.
func CheckNames(assertion string, sc scenario.Scenario, run record.Run) error {
	steps, err := hcledit.ParseSteps(sc)
	if err != nil {
		return nil // The engine will say what is wrong with the scenario.
	}
	addresses := slices.DeleteFunc(steps.All().Addresses(), func(a string) bool {
		return hcledit.IsValue(a) || strings.HasPrefix(a, "provider.")
	})
	for _, name := range namedValues(assertion) {
		parts := slices.DeleteFunc(strings.Split(subscript.ReplaceAllString(name.text, ""), "."), func(p string) bool { return p == "" })
		for len(parts) > 1 && slices.Contains([]string{"previous", afresh, "cloud"}, parts[0]) {
			parts = parts[1:]
		}
		length := min(len(parts), map[bool]int{false: 2, true: 3}[parts[0] == "data"])
		address := strings.Join(parts[:length], ".")
		if parts[0] == "disk" || len(parts) == 1 || len(addresses) == 0 {
			continue
		}
		if !slices.Contains(addresses, address) {
			return fmt.Errorf("the scenario has no %s. The nearest is %s", address, nearest(address, addresses))
		}
		if attributes := attributesOf(run, address); length < len(parts) && len(attributes) > 0 && !strings.Contains(name.text, "cloud.") {
			if other := nearest(parts[length], attributes); other != parts[length] && levenshtein.Distance(other, parts[length], nil) <= maxSlip {
				return fmt.Errorf("%s has no attribute %s. The nearest is %s", address, parts[length], other)
			}
		}
	}
	return nil
}

var subscript = regexp.MustCompile(`\[[^\]]*\]|\s`)

func nearest(name string, among []string) string {
	return slices.MinFunc(among, func(a, b string) int { return levenshtein.Distance(name, a, nil) - levenshtein.Distance(name, b, nil) })
}

func attributesOf(run record.Run, address string) []string {
	var attributes map[string]any
	for _, step := range run.Steps {
		state, _ := step.ReadState()
		for _, instance := range state.Instances(address) {
			_ = json.Unmarshal(instance.Attributes, &attributes) // What is no object has no attributes.
		}
	}
	return slices.Sorted(maps.Keys(attributes))
}
