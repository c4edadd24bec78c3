package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// reader holds a thread's parts while the facts are drawn from them.
type reader struct {
	Report
	thread thread.Thread
	lines  []line
	// sentences hold the title first, then all prose in order.
	sentences []sentence
	failures  []failure
	// emptyPlan is where a plan with no changes was pasted.
	emptyPlan *line
	// totals is what the last line of a pasted plan counts, as a change with no address.
	totals Change
	// name is the provider's bare name, and the prefix of its resource types.
	name string
	// vocabulary holds the names that the reproduction and the pasted plans use.
	vocabulary []string
}

// Read returns what a thread says. If provider is not empty, it overrides the provider that the thread names.
// Pasted secrets are replaced first, so that no fact and no scenario can hold one.
func Read(t thread.Thread, provider string) Report {
	t.Title, t.Posts = redact.Text(t.Title), slices.Clone(t.Posts)
	for i := range t.Posts {
		t.Posts[i].Text = redact.Text(t.Posts[i].Text)
	}
	r := &reader{thread: t}
	r.splitLines()
	r.Places = map[string]thread.Place{}
	r.markSections()
	r.readFailures()
	r.readPlans()
	r.readAnswers()
	r.readSnippets()
	r.readFiles()
	r.readSentences()

	r.readPulumi()
	r.readProvider(provider)
	r.assignRoles()
	r.readVersions()
	r.readResources()
	r.readNamed()
	r.readEdits()
	r.readRemarks()
	r.readVariables()
	r.readSteps()
	r.readSequence()
	r.readCircumstances()
	r.readDisk()
	r.keepProse()
	if r.NotABug = r.notABug(); r.NotABug == "" && !r.readUnrefused() {
		r.readSymptom()
	}
	if r.Symptom.Kind == scenario.WrongValue && r.Symptom.Assertion == "" {
		r.readAssertion()
	}
	return r.Report
}

// within reports whether a count is under its limit. If it is not, it records in Unread what was skipped.
func (r *reader) within(count, limit int, what string) bool {
	if count >= limit {
		r.Unread = appendNew(r.Unread, fmt.Sprintf("all past %d %s", limit, what))
	}
	return count < limit
}

// words compiles alternatives that match whole words in any letter case.
func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:` + alternatives + `)\b`)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// owns reports whether a resource type is the provider's.
func (r *reader) owns(typ string) bool { return r.name != "" && scenario.Owns(r.name, typ) }

// config returns the text of the snippets that make the reproduction.
func (r *reader) config() string {
	var text strings.Builder
	for _, s := range r.Snippets {
		if (s.Role == Reproduction || s.Role == Arguments) && text.Len() < maxSnippetBytes {
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

// declared returns the addresses that the reproduction declares.
func (r *reader) declared() []string {
	var addresses []string
	for _, s := range r.Snippets {
		if s.Role == Reproduction && len(addresses) < maxBlocks {
			addresses = appendNew(addresses, s.Blocks...)
		}
	}
	return addresses
}
