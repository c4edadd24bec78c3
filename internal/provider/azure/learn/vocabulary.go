package learn

import (
	"regexp"
	"slices"
	"strings"
)

// vocabulary knows which texts several recordings have. One that a single recording has may be a name or an id, whatever its form.
type vocabulary struct {
	least int
	// seen holds the first recordings of each text, with § for its object's own names.
	seen map[string][]int
}

func (v *vocabulary) add(e *example) {
	for _, object := range []map[string]any{e.Sent, e.Real} {
		for _, value := range leaves(object) {
			rest, _ := e.withoutOwnNames(strings.Trim(value, `"`))
			if seen := v.seen[rest]; len(seen) < v.least && !slices.Contains(seen, e.recording) {
				v.seen[rest] = append(seen, e.recording)
			}
		}
	}
}

// apiPath matches a resource type, or a route of a service.
var apiPath = regexp.MustCompile(`^[A-Za-z.]+(/[A-Za-z*{}]+)+$`)

func (v *vocabulary) has(text string) bool {
	return v.least < 2 || len(v.seen[text]) >= v.least || apiPath.MatchString(text)
}
