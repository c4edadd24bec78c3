package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

// example is a sample with what learning needs to know of it.
type example struct {
	azure.Sample
	recording int
	source    string
	// names are those of all objects in its recording, in lower case. No rule may hold one.
	names      []string
	vocabulary *vocabulary
	// These keep the results of passed, ownNames and copies.
	own    []ownName
	copied map[string][]string
	tests  map[test]bool
}

// fact is one entry of an effect, with the condition under which it holds and the examples that show it.
type fact struct {
	when        string
	effect      rulebook.Effect
	path, value string
	seen        []*example
}

// Rules returns the text of rules for what the simulator got wrong in the recordings, by namespace.
// Each fact that could do harm must have been seen in at least that many recordings.
func Rules(recordings []Recording, least int) map[string]string {
	byType, words := map[string][]*example{}, &vocabulary{least: least, seen: map[string][]int{}}
	for i, r := range recordings {
		names := namesIn(r.Samples)
		for _, s := range withChildren(r.Samples) {
			if learnable(s) {
				e := &example{Sample: s, recording: i, source: r.Source, names: names, vocabulary: words}
				byType[s.Type] = append(byType[s.Type], e)
				words.add(e)
			}
		}
	}
	namespaces := map[string]string{}
	for _, resourceType := range slices.Sorted(maps.Keys(byType)) {
		all := byType[resourceType]
		taken := slices.DeleteFunc(slices.Clone(all), func(e *example) bool { return e.Refused != 0 || e.Scope.Self == nil })
		facts := slices.Concat(additions(taken, least), rewritings(taken, least), refusals(all, least))
		if namespace, _, _ := strings.Cut(resourceType, "/"); len(facts) > 0 {
			namespaces[namespace] += write(resourceType, facts)
		}
	}
	return namespaces
}

// learnable leaves out resource groups and deployments, whose content is their author's, and a type that is not one of Azure's.
func learnable(s azure.Sample) bool {
	return Counts(s.Type) && typeName.MatchString(s.Type)
}

// Counts reports whether a type's objects are scored and learned from.
func Counts(resourceType string) bool {
	return !strings.HasPrefix(resourceType, "microsoft.resources/")
}

func withChildren(samples []azure.Sample) (all []azure.Sample) {
	for _, s := range samples {
		all = append(all, s)
		for _, list := range slices.Sorted(maps.Keys(s.Inline)) {
			all = append(all, withChildren(s.Inline[list])...)
		}
	}
	return all
}

// write makes one rule of the facts that have the same condition.
func write(resourceType string, facts []fact) string {
	groups := map[string][]fact{}
	for _, f := range facts {
		groups[f.when] = append(groups[f.when], f)
	}
	namespace, kinds, _ := strings.Cut(resourceType, "/")
	var out strings.Builder
	for _, when := range slices.Sorted(maps.Keys(groups)) {
		body := fmt.Sprintf("source = %s\non = \"%s/%s/*\"\n", hcledit.Quote(source(groups[when])), namespace,
			strings.ReplaceAll(kinds, "/", "/*/"))
		if when != "" {
			body += "when = " + when + "\n"
		}
		for _, effect := range []rulebook.Effect{rulebook.Adds, rulebook.Rewrites, rulebook.Refuse} {
			var entries string
			for _, f := range groups[when] {
				if f.effect == effect {
					entries += hcledit.Quote(f.path) + " = " + f.value + "\n"
				}
			}
			if entries != "" {
				body += fmt.Sprintf("%s = {\n%s}\n", effect, entries)
			}
		}
		// A name that follows from the content differs from those of the rules that were learned from other traffic.
		fmt.Fprintf(&out, "rule \"learned %s %.6s\" {\n%s}\n\n", resourceType, backend.Digest([]byte(body)), body)
	}
	return string(hclwrite.Format([]byte(out.String())))
}

// source says what a rule's facts were seen in, how often the rarest was, and on which API versions.
func source(facts []fact) string {
	var sources, versions []string
	for _, f := range facts {
		for _, e := range f.seen {
			sources, versions = append(sources, e.source), append(versions, fmt.Sprintf("%.10s", e.APIVersion))
		}
	}
	rarest := slices.MinFunc(facts, func(a, b fact) int { return cmp.Compare(len(a.seen), len(b.seen)) }).seen
	versions = slices.Compact([]string{slices.Min(versions), slices.Max(versions)})
	return fmt.Sprintf("Seen in %s: each fact in at least %s of %s, on API version %s",
		strings.Join(slices.Compact(slices.Sorted(slices.Values(sources))), ", "), english.Plural(len(rarest), "write", ""),
		english.Plural(recordingsOf(rarest), "recording", ""), strings.Join(versions, " to "))
}

func recordingsOf(examples []*example) int {
	seen := map[int]bool{}
	for _, e := range examples {
		seen[e.recording] = true
	}
	return len(seen)
}
