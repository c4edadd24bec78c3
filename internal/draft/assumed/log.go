package assumed

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// fromLog assumes the last answer that a debug log has for an object of the same type as the symptom's resource.
func (s start) fromLog(context.Context) (*assumption, error) {
	symptom, last := s.Scenario.Symptom, s.Run.Steps[len(s.Run.Steps)-1]
	ours := decode(verdict.CloudObject(last, symptom.Address))
	id, _ := ours["id"].(string)
	c := comparison{mayDrop: everything, about: func(name string) bool {
		return slices.ContainsFunc(symptom.Attributes, func(path string) bool { return sameName(name, path) })
	}}
	// Any field can make a provider fail. One that we sent and the log lacks may only be missing from the reporter's configuration.
	if symptom.Kind.IsFailure() {
		c.about, c.mayDrop = everything, func(name string) bool { return !sent(s.Run, name) }
	}
	for _, e := range slices.Backward(s.bench.Report.Answers) {
		if id != "" && kindOf(e.URL) == kindOf(id) && e.Status < http.StatusMultipleChoices {
			c.compare(ours, decode(e.Response))
			return c.assume(s.Scenario, id), nil
		}
	}
	return nil, nil
}

// sameName reports whether a field of Azure's may be what a part of an attribute's path stands for.
func sameName(field, path string) bool {
	field = squash(field)
	return slices.ContainsFunc(strings.Split(path, "."), func(name string) bool {
		name = squash(strings.TrimSuffix(name, "_enabled"))
		return name == field || len(name) > 5 && strings.Contains(field, name) || len(field) > 7 && strings.Contains(name, field)
	})
}

func sent(run record.Run, field string) bool {
	return slices.ContainsFunc(run.Steps, func(step record.Step) bool {
		return slices.ContainsFunc(step.Traffic, func(e record.Exchange) bool { return strings.Contains(e.Request, `"`+field+`":`) })
	})
}

// kindOf returns the namespace and collections in an object's id or URL, without the names.
func kindOf(url string) string {
	path, _, _ := strings.Cut(strings.ToLower(url), "?")
	segments := strings.Split(path[strings.LastIndex(path, "/providers/")+1:], "/")
	for i := 3; i < len(segments); i += 2 {
		segments[i] = "*"
	}
	return strings.Join(segments, "/")
}
