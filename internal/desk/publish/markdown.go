package publish

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// These keep a comment well under GitHub's 65,536 characters.
const (
	maxConfig = 40_000
	maxProse  = 2000
	maxRows   = 30
)

var languages = map[string]string{".tf": "hcl", ".json": "json"}

var evidenceWords = []struct {
	evidence record.Evidence
	words    string
}{
	{record.Local, "the real provider, which needs no cloud"},
	{record.Server, "the real provider against a real, empty server"},
	{record.Offline, "the real provider, with no network and no service to talk to"},
	{record.Simulated, "the real provider against a simulated cloud, and no real account"},
	{record.Live, "a maintainer's record from a real account"},
}

// Reply is Markdown for a maintainer to paste into an issue: what write-back would say, less its requests.
func Reply(d triage.Detail) string {
	if !hasResult(d) {
		return plain(d.Bug.Reason)
	}
	return result(d, Call{})
}

// AnswerTo words a case that no desk holds. worthTelling says whether write-back would post it.
func AnswerTo(c conclude.Case) (text string, worthTelling bool) {
	end := conclude.Conclude(c)
	d := triage.Detail{Summary: end.Fix}
	d.Bug = store.Bug{Outcome: end.Outcome, Reason: end.Reason, Strip: end.Versions, Search: c.Search}
	if c.Candidate != nil {
		d.Revision = &store.Revision{Candidate: *c.Candidate}
	}
	return Reply(d), hasResult(d)
}

// hasResult reports whether there is anything worth telling a reporter.
func hasResult(d triage.Detail) bool {
	return d.Bug.Outcome == verdict.Reproduced || d.Bug.Outcome == verdict.NotReproduced || question(d) != ""
}

// result words a bug's outcome, with its versions and its config.
func result(d triage.Detail, call Call) string {
	if d.Bug.Outcome == verdict.NeedsInfo {
		return "**This report cannot be run yet.** " + cmp.Or(call.Text, plain(d.Bug.Reason))
	}
	if d.Bug.Outcome == verdict.Inconclusive {
		return "**More is needed to reproduce this.** " + cmp.Or(call.Text, plain(question(d)))
	}
	head := "**Not reproduced.** " + plain(d.Bug.Reason)
	if d.Bug.Outcome == verdict.Reproduced {
		head = "**Reproduced.** " + plain(d.Summary.Sentence)
	}
	if head = cmp.Or(call.Text, head); d.Summary.Introduced != "" {
		head += " It was introduced " + d.Summary.Introduced + "."
	}
	parts := []string{head, versions(d.Bug.Strip)}
	if d.Revision != nil {
		parts = append(parts, config(*d.Revision))
	}
	return strings.Join(parts, "\n\n")
}

// versions lists the measured versions, a row for each run of equal verdicts.
func versions(strip verdict.Strip) string {
	var labels []string
	var groups [][]string
	var evidence []string
	for _, cell := range strip {
		if label := cell.Label(); cell.Measured {
			if cell.Assumed {
				label += ", assuming the reported response of the cloud"
			}
			if len(labels) == 0 || labels[len(labels)-1] != label {
				labels, groups = append(labels, label), append(groups, nil)
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], cell.Version)
		}
	}
	for _, e := range evidenceWords {
		if slices.ContainsFunc(strip, func(c verdict.Cell) bool { return c.Measured && c.Evidence == e.evidence }) {
			evidence = append(evidence, e.words)
		}
	}
	rows := []string{"| Versions run | Verdict |", "| --- | --- |"}
	for i := max(len(labels)-maxRows, 0); i < len(labels); i++ {
		named := strings.Join(groups[i], ", ")
		if n := len(groups[i]); n > 8 {
			named = fmt.Sprintf("%d from %s to %s", n, groups[i][0], groups[i][n-1])
		}
		rows = append(rows, "| "+named+" | "+labels[i]+" |")
	}
	return strings.Join(rows, "\n") + "\n\nEvidence: " + strings.Join(evidence, "; ") + "."
}

func config(r store.Revision) string {
	parts, title := []string{}, "### Configuration"
	if r.Minimal {
		title = "### Minimal configuration"
	}
	if r.Origin.By == scenario.ByModel {
		parts = append(parts, plain(r.Origin.From))
	}
	var before map[string]string
	for n, step := range r.Scenario.Steps {
		parts = append(parts, fmt.Sprintf("%d. %s", n+1, plain(describe(step))))
		for _, name := range slices.Sorted(maps.Keys(step.Files)) {
			if content, had := before[name]; !had || content != step.Files[name] {
				if name != scenario.MainFile {
					parts = append(parts, plain(name))
				}
				parts = append(parts, thread.Fenced(step.Files[name], languages[path.Ext(name)]))
			}
		}
		before = step.Files
	}
	if assertion := r.Scenario.Symptom.Assertion; assertion != "" {
		parts = append(parts, "On a healthy version this holds:", thread.Fenced(assertion, "hcl"))
	}
	text := strings.Join(parts, "\n\n")
	if len(text) > maxConfig {
		text = "It is too long for a comment: the desk has it."
	}
	return title + "\n\n" + text
}

func describe(step scenario.Step) string {
	text := "Run " + string(step.Action)
	if step.Action == scenario.Cloud || step.Outside {
		text = "Change the object outside Terraform"
	}
	if step.Outside {
		text += ", as `" + string(step.Action) + "` would"
	}
	for _, target := range step.Imports {
		text += fmt.Sprintf(" of `%s` from `%s`", target.Address, target.ID)
	}
	if step.ProviderVersion != "" {
		text += " on " + string(step.ProviderVersion)
	}
	if step.NoRefresh {
		text += ", with no refresh"
	}
	return text + "."
}

// A backslash does not stop a mention, a reference or a bare link, which GitHub
// finds after rendering. An invisible word joiner does.
var inert = strings.NewReplacer(
	"@", "@\u2060", "#", "\\#\u2060", "://", ":\u2060//", "www.", "www\u2060.", "GH-",
	"GH\u2060-", "gh-", "gh\u2060-", "Gh-", "Gh\u2060-", "gH-", "gH\u2060-",
	"\\", "\\\\", "`", "\\`", "*", "\\*", "_", "\\_", "[", "\\[", "]", "\\]", "|",
	"\\|", "~", "\\~", "$", "\\$", "<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// plain makes one line of text that mentions nobody and links nothing. It keeps `code`.
func plain(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxProse {
		text = strings.ToValidUTF8(text[:maxProse], "") + "…"
	}
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return inert.Replace(text)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = inert.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
