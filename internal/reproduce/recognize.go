package reproduce

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// faultsOf locates the errors that ended a run.
func faultsOf(sc scenario.Scenario, run record.Run) []repair.Fault {
	at, c, failed := failure(run)
	if !failed {
		return nil
	}
	renames := sc.Steps[at].VariantFor(run.Steps[at].ProviderVersion).Renames
	var faults []repair.Fault
	for _, d := range c.Errors() {
		faults = append(faults, repair.Locate(d, run.Steps[at].Files, renames))
	}
	return faults
}

// recognize corrects a verdict on an error with what only repair and the report's prose can tell.
func (j *job) recognize(a *trial, work *repair.Work, faults []repair.Fault) {
	symptom := a.ported.Symptom
	a.invented = false
	if symptom.Kind != scenario.Error {
		return
	}
	if a.shown() {
		if !slices.ContainsFunc(faults, func(f repair.Fault) bool {
			return verdict.SameError(symptom.Signature, f.Diagnostic) && !work.Invented(f)
		}) {
			a.judged.Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: "The reported error comes from a value that was made up, which proves nothing."}
			a.invented = true
		}
		return
	}
	if j.relocate(a, work, faults) {
		return
	}
	_, c, _ := failure(a.judged.Run)
	if symptom.Signature != "" || c.Panic != "" || (a.judged.Run.Evidence == record.Simulated && c.Phase != record.PhasePlan) {
		return
	}
	for _, f := range faults {
		if verdict.IsProviders(f.Diagnostic) && !work.Invented(f) && j.describes(f) {
			retold := a.ported.Clone()
			retold.Symptom.Signature = scenario.ErrorSignature(f.Summary, f.Detail)
			if v := verdict.Judge(retold, a.judged.Run); v.Kind == verdict.Affected {
				a.ported, a.judged.Verdict = retold, v
				a.assumptions = append(a.assumptions, scenario.Assumption{Stage: scenario.Repaired, Text: "The report pastes no error; this one fits its words: " + prose.Sentence(f.Summary)})
				return
			}
		}
	}
}

// relocate moves the symptom to the resource that raises its error, where the paste names none and reading had to guess.
func (j *job) relocate(a *trial, work *repair.Work, faults []repair.Fault) bool {
	signature := a.ported.Symptom.Signature
	for _, pasted := range j.facts.Pasted {
		if slices.ContainsFunc(tfoutput.Diagnostics(pasted.Text), func(d record.Diagnostic) bool { return d.Address != "" && verdict.SameError(signature, d) }) {
			return false
		}
	}
	for _, f := range faults {
		own := hcledit.ProviderName(scenario.ResourceType(f.Block)) == scenario.ProviderName(a.ported.Provider)
		moved := a.ported.Clone()
		moved.Symptom.Address = f.Block
		if v := verdict.Judge(moved, a.judged.Run); own && !work.Invented(f) && verdict.SameError(signature, f.Diagnostic) && v.Kind == verdict.Affected {
			a.ported, a.judged.Verdict = moved, v
			return true
		}
	}
	return false
}

var longWord = regexp.MustCompile(`[a-z][a-z_]{4,}`)

// describes reports whether the report's prose tells of this error: it has half
// of the error's longer words, or a third and the argument that it is about.
func (j *job) describes(f repair.Fault) bool {
	said := strings.ToLower(j.text)
	for _, snippet := range j.facts.Snippets {
		said = strings.ReplaceAll(said, strings.ToLower(snippet.Text), "")
	}
	words := slices.Compact(slices.Sorted(slices.Values(longWord.FindAllString(strings.ToLower(scenario.Normalize(f.Summary+" "+f.Detail)), -1))))
	found := 0
	for _, w := range words {
		if strings.Contains(said, w[:max(5, len(w)-3)]) { // whatever its ending
			found++
		}
	}
	named := f.Path != "" && scenario.Symptom{Attributes: slices.Concat(j.facts.Named, j.facts.Symptom.Attributes)}.Names(f.Path)
	return found >= 2 && (2*found >= len(words) || (named && 3*found >= len(words)))
}
