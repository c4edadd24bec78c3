package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// Score counts how far the simulator's reads agree with Azure's. A field is a single value, or an empty list or object.
type Score struct {
	// Objects is the number of writes that were read back, and Whole that of those in which nothing differs.
	Objects, Whole int
	// Added is the number of fields that Azure added. The simulator has Returned of them, and Right with Azure's value.
	Added, Returned, Right int
	// Distinct and DistinctReturned are Added and Returned without the elements of lists after the first.
	Distinct, DistinctReturned int
	// Changed is the number of sent values that Azure rewrote or dropped, and Matched that of those where the simulator did the same.
	Changed, Matched int
	// Invented is the number of fields that only the simulator added, and Spoiled that of the sent values that only it changed.
	Invented, Spoiled int
}

// Add counts one sample, and returns a line for each field in which the simulator is wrong.
func (s *Score) Add(sample azure.Sample) (wrong []string) {
	sent, actual, answer := leaves(sample.Sent), leaves(sample.Real), leaves(sample.Answer)
	all := maps.Clone(sent)
	maps.Copy(all, actual)
	maps.Copy(all, answer)
	paths := slices.Sorted(maps.Keys(all))
	for i, path := range paths {
		// An empty list or object that another side has filled is told by what fills it.
		filled := i+1 < len(paths) && strings.HasPrefix(paths[i+1], path+separator)
		if !filled && !s.count(path, sent[path], actual[path], answer[path]) {
			wrong = append(wrong, fmt.Sprintf("%s: sent %.60s, real %.60s, simulated %.60s", strings.ReplaceAll(path, separator, "."),
				sent[path], actual[path], answer[path]))
		}
	}
	if s.Objects++; len(wrong) == 0 {
		s.Whole++
	}
	return wrong
}

// count takes a field's three values as JSON, or "" where it is absent, and reports whether the simulator's is right.
func (s *Score) count(path, sent, actual, answer string) bool {
	top, _, _ := strings.Cut(path, separator)
	switch {
	case top == "id" || top == "systemData" || strings.HasSuffix(strings.ToLower(path), "etag"):
		return true
	case top == "name" || top == "type": // Every object has these, so they would flatter the counts.
	case !strings.EqualFold(sent, actual) && ofChance.MatchString(actual):
		return true
	case sent == "" && actual != "":
		s.Added++
		s.Returned += one(answer != "")
		s.Right += one(answer == actual)
		if !laterElement.MatchString(path) {
			s.Distinct, s.DistinctReturned = s.Distinct+1, s.DistinctReturned+one(answer != "")
		}
	case sent == "":
		s.Invented++
	case sent != actual:
		s.Changed++
		s.Matched += one(answer == actual)
	default:
		s.Spoiled += one(answer != actual)
	}
	return answer == actual
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

const (
	guidPattern = `[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	timePattern = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\d+/\d+/\d{4} \d+:\d\d`
	ipPattern   = `\d{1,3}(\.\d{1,3}){3}`
)

// ofChance matches the JSON of a value that no simulator can know: an id, a time, an address, a key, a hash,
// or the cluster that happens to host the object.
var ofChance = regexp.MustCompile(`(?i)/subscriptions/|` + guidPattern + `|` + timePattern + `|^"` + ipPattern +
	`[",/]|[0-9a-f]{12}|waws-|\.z\d+\.|\.internal\.cloudapp\.net|^"[\w+/-]{6,}==?"$|^1[4-9]\d{8}(\d{3})?$`)

// separator joins the names of a path. It sorts before every other character, so a field's own fields follow it directly.
const separator = "\x00"

var laterElement = regexp.MustCompile(separator + `[1-9]\d*(` + separator + `|$)`)

func leaves(object map[string]any) map[string]string {
	found := map[string]string{}
	var collect func(path string, value any)
	collect = func(path string, value any) {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		for name, field := range fields {
			collect(path+separator+name, field)
		}
		for i, item := range items {
			collect(path+separator+strconv.Itoa(i), item)
		}
		if len(fields)+len(items) == 0 && value != nil {
			found[path] = text(value)
		}
	}
	for name, field := range object {
		collect(name, field)
	}
	return found
}

// text returns a value as JSON, in which 1.0 is 1.
func text(value any) string {
	if number, ok := value.(json.Number); ok && strings.Contains(number.String(), ".") {
		if f, err := number.Float64(); err == nil {
			return strconv.FormatFloat(f, 'f', -1, 64)
		}
	}
	return tree.JSON(value)
}

// String gives the shares in a line.
func (s Score) String() string {
	share := func(part, all int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(all, 1))) }
	return fmt.Sprintf("%d objects, %s whole; %d added fields, %s returned, %s with Azure's value, %s by lists' first elements; "+
		"%d rewritten or dropped values, %s matched; %d fields invented, %d values spoiled",
		s.Objects, share(s.Whole, s.Objects), s.Added, share(s.Returned, s.Added), share(s.Right, s.Added),
		share(s.DistinctReturned, s.Distinct),
		s.Changed, share(s.Matched, s.Changed), s.Invented, s.Spoiled)
}
