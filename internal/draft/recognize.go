package draft

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Faults locates the errors that ended a run.
func Faults(sc scenario.Scenario, run record.Run) []repair.Fault {
	at, c, failed := run.Failure()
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

// recognize corrects a verdict with what only repair and the report's prose can tell.
func (a *Attempt) recognize(r report.Report, work *repair.Work, faults []repair.Fault) {
	symptom := a.Ported.Symptom
	switch {
	case symptom.Assertion == scenario.Refused && a.Shown() && !a.keepsTheirValue(r, work):
		a.Caveats.Add(scenario.Unconfirmed, "The value that should be refused may be among those that had to be made up or left out.")
	case symptom.Kind == scenario.WrongValue && a.Run.Through() && !a.Shown() && (symptom.Assertion == "" || r.AssertionIsRead()):
		a.assertOnDisk(r.Disk)
	}
	if symptom.Kind != scenario.Error {
		return
	}
	// An error about a value that repair made up is not the reporter's.
	theirs := slices.DeleteFunc(slices.Clone(faults), work.Invented)
	same := slices.DeleteFunc(slices.Clone(theirs), func(f repair.Fault) bool { return !verdict.SameError(symptom.Signature, f.Diagnostic) })
	_, c, _ := a.Run.Failure()
	switch {
	case a.Verdict.Kind == verdict.Affected && len(same) == 0:
		a.Caveats.Add(scenario.InventedError, "The reported error comes from a value that was made up, which proves nothing.")
	case a.Verdict.Kind == verdict.Affected:
	case symptom.Signature != "":
		a.relocate(r, same)
	case c.Panic == "" && (a.Run.Evidence != record.Simulated || c.Phase == record.PhasePlan):
		a.takeSignature(r, theirs)
	}
	if a.Shown() && a.lacksTheirObject(faults) {
		a.Caveats.Add(scenario.InventedError, "The error is about an object that the reporter's server may have had, and this one never had.")
	}
}

// lacksTheirObject reports whether the first step failed on something that an empty server does not have, as any version would.
func (a *Attempt) lacksTheirObject(faults []repair.Fault) bool {
	file, err := hcledit.ParseFiles(a.Run.Steps[0].Files)
	return err == nil && len(a.Run.Steps) == 1 &&
		slices.ContainsFunc(a.Run.Steps[0].Traffic, func(e record.Exchange) bool { return e.Status == http.StatusNotFound }) &&
		slices.ContainsFunc(faults, func(f repair.Fault) bool { return provider.Of(a.Ported.Provider).Borrowed(file, f.Block) })
}

// keepsTheirValue reports whether the resource still has the values that the reporter gave it, or at least one that the report names.
func (a *Attempt) keepsTheirValue(r report.Report, work *repair.Work) bool {
	has := func(kind scenario.CaveatKind) bool {
		return slices.ContainsFunc(a.Caveats, func(c scenario.Caveat) bool { return c.Kind == kind })
	}
	steps, _ := hcledit.ParseSteps(a.Scenario) // It has run.
	subject := steps.Find(a.Scenario.Symptom.Address)
	return subject != nil && !has(scenario.Weakened) && (!has(scenario.MadeUp) ||
		slices.ContainsFunc(subject.Inside(), func(p hcledit.Place) bool {
			return slices.Contains(r.Named, p.Node.Name) && !work.Invented(repair.Fault{Block: subject.Address(), Path: p.Path})
		}))
}

// restate gives the attempt another symptom if its run shows that one, and reports whether it does.
func (a *Attempt) restate(change func(*scenario.Symptom)) bool {
	restated := a.Ported.Clone()
	change(&restated.Symptom)
	v := verdict.Judge(restated, a.Run)
	if v.Kind == verdict.Affected {
		a.Ported, a.Verdict = restated, v
	}
	return v.Kind == verdict.Affected
}

// relocate moves the symptom to the resource that raises its error, where the paste names none and reading had to guess.
func (a *Attempt) relocate(r report.Report, same []repair.Fault) {
	located := func(d record.Diagnostic) bool {
		return d.Address != "" && verdict.SameError(a.Ported.Symptom.Signature, d)
	}
	if slices.ContainsFunc(r.Pasted, func(p report.Pasted) bool { return slices.ContainsFunc(tfoutput.Diagnostics(p.Text), located) }) {
		return
	}
	for _, f := range same {
		if scenario.Owns(a.Ported.Provider, scenario.ResourceType(f.Block)) && a.restate(func(s *scenario.Symptom) { s.Address = f.Block }) {
			return
		}
	}
}

// takeSignature gives a report that pastes no error the one that fits its words.
func (a *Attempt) takeSignature(r report.Report, faults []repair.Fault) {
	for _, f := range faults {
		if verdict.IsProviders(f.Diagnostic) && Describes(r, f) && a.restate(func(s *scenario.Symptom) { s.Signature = SignatureOf(r, f) }) {
			a.Assume(scenario.Repaired.Note("The report pastes no error; this one fits its words: %s", prose.Sentence(f.Summary)))
			return
		}
	}
}

// SignatureOf returns a fault's signature. Where the report quotes one part of it, that part alone is the
// signature: another version may print the reporter's very words and wrap them otherwise.
func SignatureOf(r report.Report, f repair.Fault) string {
	said := scenario.Normalize(strings.Join(r.Prose, " "))
	for _, part := range []string{f.Detail, f.Summary} {
		if words := strings.TrimRight(scenario.Normalize(part), "."); strings.Count(words, " ") > 2 && strings.Contains(said, words) {
			return scenario.ErrorSignature(part, "")
		}
	}
	return scenario.ErrorSignature(f.Summary, f.Detail)
}

var longWord = regexp.MustCompile(`[a-z][a-z_]{4,}`)

// Describes reports whether the report's prose tells of this error: it has half
// of the error's longer words, or a third and the argument that it is about.
func Describes(r report.Report, f repair.Fault) bool {
	said := strings.ToLower(strings.Join(r.Prose, "\n"))
	words := longWord.FindAllString(strings.ToLower(scenario.Normalize(f.Summary+" "+f.Detail)), -1)
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	found := 0
	for _, w := range words {
		if stem := w[:max(5, len(w)-3)]; strings.Contains(said, stem) {
			found++
		}
	}
	named := f.Path != "" && scenario.Symptom{Attributes: slices.Concat(r.Named, r.Symptom.Attributes)}.Names(f.Path)
	return found >= 2 && (2*found >= len(words) || (named && 3*found >= len(words)))
}
