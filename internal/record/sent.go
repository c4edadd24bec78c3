package record

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
)

// Difference is one write that two runs did not send alike. Before or After is
// nil where only the other run sent it.
type Difference struct {
	Before, After *Exchange
	// Fields are the places in which two bodies differ.
	Fields []FieldChange
}

// FieldChange is one place in a request's body. Values are JSON, and "" means absent.
type FieldChange struct {
	Path, Before, After string
}

// Either returns the request of whichever run sent it.
func (d Difference) Either() Exchange { return *cmp.Or(d.After, d.Before) }

// SentDiff compares what two runs of a step asked the cloud to change. Writes are
// paired by target and turn, since an engine sends independent ones in any order.
func SentDiff(before, after Step) []Difference {
	unpaired := writes(before)
	var differences []Difference
	for _, sent := range writes(after) {
		i := slices.IndexFunc(unpaired, func(e *Exchange) bool { return e.subject() == sent.subject() })
		if i < 0 {
			differences = append(differences, Difference{After: sent})
			continue
		}
		d := Difference{Before: unpaired[i], After: sent, Fields: BodyDiff(unpaired[i].Request, sent.Request)}
		if was, is := unpaired[i].mask(), sent.mask(); was != is {
			d.Fields = append(d.Fields, FieldChange{Path: "?updateMask", Before: was, After: is})
		}
		unpaired = slices.Delete(unpaired, i, i+1)
		if len(d.Fields) > 0 || d.Before.Method != sent.Method {
			differences = append(differences, d)
		}
	}
	for _, sent := range unpaired {
		differences = append(differences, Difference{Before: sent})
	}
	return differences
}

// mask returns the fields to which the query limits an update, sorted and quoted, or "".
func (e Exchange) mask() string {
	u, err := url.Parse(e.URL)
	if err != nil || !u.Query().Has("updateMask") {
		return ""
	}
	return strconv.Quote(strings.Join(slices.Sorted(strings.SplitSeq(u.Query().Get("updateMask"), ",")), ","))
}

func writes(step Step) (sent []*Exchange) {
	for i, exchange := range step.Traffic {
		if exchange.Writes() {
			sent = append(sent, &step.Traffic[i])
		}
	}
	return sent
}

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// subject is alike for one write in two runs, though providers draw random names,
// and move between PUT and PATCH.
func (e Exchange) subject() string {
	return fmt.Sprint(e.Method == http.MethodDelete, uuid.ReplaceAllString(strings.ToLower(e.Target()), "_"))
}

// BodyDiff returns the places in which two bodies differ, sorted by path. Bodies
// that are not JSON are compared whole, at the path "". The order of a list of objects is no difference.
func BodyDiff(before, after string) []FieldChange {
	was, is := leaves(before, after)
	all := maps.Clone(was)
	maps.Copy(all, is)
	var changes []FieldChange
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if was[path] != is[path] {
			changes = append(changes, FieldChange{Path: path, Before: was[path], After: is[path]})
		}
	}
	// An empty object or list that the other side has filled is told by what fills it.
	return slices.DeleteFunc(changes, func(c FieldChange) bool {
		return (c.Before+c.After == "{}" || c.Before+c.After == "[]") &&
			slices.ContainsFunc(slices.Collect(maps.Keys(all)), func(other string) bool {
				return strings.HasPrefix(other, c.Path+".")
			})
	})
}

func leaves(before, after string) (was, is map[string]string) {
	first, _ := decodeBody(before)
	of := func(body string) map[string]string {
		found := map[string]string{}
		if value, ok := decodeBody(body); ok {
			align(first, value)
			collect(found, "", value)
		} else if body != "" {
			found[""] = body
		}
		return found
	}
	return of(before), of(after)
}

// align moves each object in a value's lists to where the model has an equal one.
// Providers fill many lists from a map, and so in an order of chance.
func align(model, value any) {
	switch value := value.(type) {
	case map[string]any:
		fields, _ := model.(map[string]any)
		for name, item := range value {
			align(fields[name], item)
		}
	case []any:
		items, _ := model.([]any)
		settled := make([]bool, len(value))
		for i, want := range items[:min(len(items), len(value))] {
			_, isObject := want.(map[string]any)
			for j := 0; j < len(value) && isObject && !settled[i]; j++ {
				if at := (i + j) % len(value); !settled[at] && reflect.DeepEqual(want, value[at]) {
					value[i], value[at], settled[i] = value[at], value[i], true
				}
			}
		}
		for i, want := range items[:min(len(items), len(value))] {
			align(want, value[i])
		}
	}
}

func decodeBody(body string) (value any, ok bool) {
	err := DecodeJSON([]byte(body), &value)
	return value, err == nil
}

func collect(found map[string]string, path string, value any) {
	inner := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		inner = value
	case []any:
		for i, item := range value {
			inner[fmt.Sprint(i)] = item
		}
	}
	for name, item := range inner {
		collect(found, strings.TrimPrefix(path+"."+name, "."), item)
	}
	if len(inner) == 0 && (path != "" || !isContainer(value)) {
		found[path] = strings.TrimSpace(prose.JSON(value, ""))
	}
}

func isContainer(value any) bool {
	_, object := value.(map[string]any)
	_, list := value.([]any)
	return object || list
}

// Pretty indents a JSON body and sorts its fields. Any other stays as it is.
func Pretty(body string) string {
	if value, ok := decodeBody(body); ok {
		return strings.TrimSpace(prose.JSON(value, "  "))
	}
	return body
}

// String says in a few words how the later body differs.
func (c FieldChange) String() string {
	switch {
	case c.Path == "":
		return "another body"
	case c.Before == "":
		return fmt.Sprintf("adds %s = %.80s", c.Path, c.After)
	case c.After == "":
		return "leaves out " + c.Path
	}
	return fmt.Sprintf("%s = %.80s, not %.80s", c.Path, c.After, c.Before)
}
