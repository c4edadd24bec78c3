package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// echo is what came back of one value that was sent.
type echo struct {
	*example
	sent, actual, answer any
}

// rewritings learns which sent values of one type Azure drops, respells or sorts. A wrong rule here would look like drift,
// so one has no conditions, and nearly every recording must agree with it.
func rewritings(examples []*example, least int) (facts []fact) {
	echoes, returned := map[string][]echo{}, map[string]bool{}
	for _, e := range examples {
		for _, p := range e.places() {
			for name := range p.actual {
				returned[p.path+name] = true
			}
			for name, sent := range p.sent {
				if e.isField(name) && p.stored[name] != nil && p.path+name != "properties" {
					echoes[p.path+name] = append(echoes[p.path+name], echo{e, sent, p.actual[name], p.answer[name]})
				}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(echoes)) {
		all := echoes[path]
		if !slices.ContainsFunc(all, func(e echo) bool { return !alike(e.actual, e.answer) }) {
			continue
		}
		f := fact{effect: rulebook.Rewrites, path: path}
		if f.value, f.seen = general(all, least, !returned[path] && mayHide(path, all, least)); f.value == "" {
			f.value, f.seen = table(path, all, least)
		}
		if f.value != "" {
			facts = append(facts, f)
		}
	}
	return facts
}

// alike compares two values of a field. Objects count as alike, and so do lists of them in the same order: their fields are
// compared on their own.
func alike(a, b any) bool { return outline(a) == outline(b) }

func outline(value any) string {
	items, _ := value.([]any)
	switch {
	case object(value) != nil:
		return "{}"
	case len(items) > 0 && object(items[0]) != nil:
		var names []any
		for _, item := range items {
			names = append(names, object(item)["name"])
		}
		return text(names)
	}
	return text(value)
}

// mayHide reports whether there is evidence enough that a field never comes back. Azure also drops a single value that is the
// default, and a field that does not apply.
func mayHide(path string, all []echo, least int) bool {
	if IsSecret(path) {
		return true
	}
	var seen []*example
	for _, e := range all {
		seen = append(seen, e.example)
	}
	word, isText := all[0].sent.(string)
	oneWord := isText && all[0].isWording(word) && !slices.ContainsFunc(all, func(e echo) bool { return text(e.sent) != text(word) })
	return !oneWord && recordingsOf(seen) >= 2*least-1 && (path != "location" || strings.Count(all[0].Type, "/") > 1)
}

// general returns the way of rewriting that explains the field, whatever is sent.
func general(all []echo, least int, hidden bool) (string, []*example) {
	for _, how := range azure.Rewritings {
		var shown, against []*example
		for _, e := range all {
			want, _ := azure.Rewrite(how, e.sent) // It fails only for an unknown way.
			switch {
			case !alike(want, e.actual):
				against = append(against, e.example)
			// That an empty value is dropped does not show that others are.
			case !alike(want, e.sent) && !tree.IsZero(e.sent):
				shown = append(shown, e.example)
			}
		}
		if agreed(shown, against, least) && (how != "hidden" || hidden) {
			return hcledit.Quote(how), shown
		}
	}
	return "", nil
}

func agreed(shown, against []*example, least int) bool {
	return recordingsOf(shown) >= least && recordingsOf(shown) >= 9*recordingsOf(against)
}

// table returns the replacements of single values: one that is dropped, an empty text that is filled in, or a word that is respelt.
// An empty table says that Azure keeps what the API's description would have it change.
func table(path string, all []echo, least int) (string, []*example) {
	bySent := map[string][]echo{}
	var kept []*example
	for _, e := range all {
		word, isText := e.sent.(string)
		if tree.IsZero(e.sent) || isText && e.expression(path, word) == text(word) {
			bySent[text(e.sent)] = append(bySent[text(e.sent)], e)
		}
		if alike(e.sent, e.actual) && !alike(e.sent, e.answer) {
			kept = append(kept, e.example)
		}
	}
	var entries []string
	var seen []*example
	for _, sent := range slices.Sorted(maps.Keys(bySent)) {
		if value, shown := replacement(path, bySent[sent], least); value != "" {
			entries, seen = append(entries, hcledit.Quote(sent)+" = "+value), append(seen, shown...)
		}
	}
	if len(entries)+len(kept) == 0 {
		return "", nil
	}
	return whole("{", entries, "}"), append(seen, kept...)
}

// replacement returns what comes back in place of one value, if the recordings agree on it.
func replacement(path string, all []echo, least int) (string, []*example) {
	byResult := map[string][]*example{}
	for _, e := range all {
		// Any other change may depend on the moment or on other fields.
		respelt := rules.RegionCode(text(e.sent)) == rules.RegionCode(text(e.actual))
		blank := e.actual == nil || e.sent == ""
		result := ""
		if !alike(e.sent, e.actual) && (respelt || blank) {
			result = e.expression(path, e.actual)
		}
		byResult[result] = append(byResult[result], e.example)
	}
	for result, shown := range byResult {
		others := maps.Clone(byResult)
		delete(others, result)
		if result != "" && agreed(shown, slices.Concat(slices.Collect(maps.Values(others))...), least) {
			return result, shown
		}
	}
	return "", nil
}
