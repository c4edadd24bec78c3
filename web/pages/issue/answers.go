package issue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// answer is one of the questions on an issue's first screen.
type answer struct {
	Question, Short, Detail string
	Tone                    ui.Tone
}

// symptom returns the scenario's symptom, or with no scenario the thread's.
func (v issueView) symptom() scenario.Symptom {
	if v.Revision != nil {
		return v.Revision.Scenario.Symptom
	}
	return v.Facts.Symptom
}

// headline sums up what is known in a sentence or two.
func (v issueView) headline() ui.Look {
	top := ui.OutcomeLooks[v.Bug.Outcome]
	switch {
	case v.Original != nil:
		return ui.NewLook("A duplicate of "+v.Original.Name()+", as "+v.Bug.RuledBy+" marked it.", "link", ui.ToneNone)
	case v.Bug.Ruling != "":
		return ui.NewLook(strings.TrimSpace(fmt.Sprintf("%s, as %s ruled. %s", ui.RulingName(v.Bug.Ruling), v.Bug.RuledBy, v.Bug.RulingNote)),
			"gavel", ui.ToneNone)
	case v.Bug.Outcome == verdict.Reproduced && v.Summary.Status != fix.Unknown:
		top = ui.StatusLook(v.Summary.Status, v.Bug.Strip)
		top.Text = v.symptomInWords() + " " + v.Summary.Sentence
	case v.Bug.Outcome == "":
		top.Text = "No result yet. What stands below is read from the thread."
	case v.Bug.Outcome == verdict.NeedsAssertion && v.Shown != nil:
		top.Text = "It runs, but the report does not say which value is wrong." // the values stand below
	default:
		if lead, _ := splitLead(v.Bug.Reason); len(lead) > maxLead {
			top.Text += ". " + v.Bug.Reason
		} else {
			top.Text = v.Bug.Reason
		}
	}
	return top
}

// maxLead is the longest first sentence that is set in bold. The outcome's name leads a longer one.
const maxLead = 100

// splitLead cuts text after its first sentence.
func splitLead(text string) (lead, rest string) {
	if at := strings.Index(text, ". "); at >= 0 {
		return text[:at+1], text[at+1:]
	}
	return text, ""
}

// symptomInWords gives "Forced replacement in random_password, on length."
func (v issueView) symptomInWords() string {
	s := v.symptom()
	text := ui.SymptomName(s.Kind)
	if s.ResourceType() != "" {
		text += " in " + s.ResourceType()
	}
	if len(s.Attributes) > 0 && len(s.Attributes) <= 2 {
		text += ", on " + strings.Join(s.Attributes, " and ")
	}
	return text + "."
}

// hasAnswers is false where all four would be "unknown".
func (v issueView) hasAnswers() bool {
	return v.Summary.Status != fix.Unknown || v.Bug.Strip.Flaky() || len(v.Bug.Strip.Measured(verdict.NotAffected)) > 0
}

func (v issueView) isItReal() answer {
	a := answer{Question: "Is it real?", Short: "Can't tell", Tone: ui.ToneNone}
	affected, clean := v.Bug.Strip.Measured(verdict.Affected), v.Bug.Strip.Measured(verdict.NotAffected)
	switch {
	case len(affected) > 0:
		a.Short, a.Tone, a.Detail = "Yes", ui.ToneBad, ui.SymptomName(v.symptom().Kind)+" on "+versionList(affected)+"."
	case len(clean) > 0:
		a.Detail = "The symptom did not show on " + versionList(clean) + "."
		if v.Bug.Outcome == verdict.NotReproduced {
			a.Short = "Not reproduced"
		}
	default:
		a.Detail = "No run has a verdict."
	}
	return a
}

func versionList(versions []string) string {
	if len(versions) <= 2 {
		return strings.Join(versions, " and ")
	}
	return fmt.Sprintf("%d versions, from %s to %s", len(versions), versions[0], versions[len(versions)-1])
}

func (v issueView) sinceWhen() answer {
	a := answer{Question: "Since when?", Short: "Unknown", Tone: ui.ToneNone}
	affected, b := v.Bug.Strip.Measured(verdict.Affected), v.Summary.Boundaries
	switch {
	case v.Summary.IntroducedExactly:
		a.Short, a.Detail = b.IntroducedIn, "A regression: "+b.IntroducedAfter+" is not affected."
	case v.Summary.Introduced != "":
		a.Short, a.Detail = b.IntroducedIn+" at the latest", "A regression, introduced "+v.Summary.Introduced+"."
	case len(affected) > 0:
		a.Short, a.Detail = affected[0]+" or earlier", "No older version is known to be free of it."
	case v.Bug.ReportedVersion != "":
		a.Detail = "Reported on " + v.Bug.ReportedVersion + "."
	}
	return a
}

func (v issueView) isItFixed() answer {
	s, affected := v.Summary, v.Bug.Strip.Measured(verdict.Affected)
	a := answer{Question: "Is it fixed?", Short: "Unknown", Detail: "No fix is measured or claimed.", Tone: ui.StatusLooks[s.Status].Tone}
	newest := ""
	if len(affected) > 0 {
		newest = affected[len(affected)-1]
	}
	switch s.Status {
	case fix.Regressed:
		a.Short, a.Detail = "Broken again", "It was fixed, and came back "+s.Regressed+"."
	case fix.Contradicted:
		a.Short, a.Detail = "Not as claimed", "Said to be fixed in "+s.Claimed+", but "+newest+" is affected."
	case fix.Verified:
		a.Short, a.Detail = ui.FixedWords(s.Boundaries.FixedIn, v.Bug.FixedExactly, s.Evidence),
			"The last bad version that was run is "+s.Boundaries.FixedAfter+"."
		if cell, _ := v.Bug.Strip.Cell(s.Boundaries.FixedIn); cell.Instead != "" {
			a.Tone, a.Detail = ui.ToneWarn, "That version has another symptom in its place: "+strings.ToLower(ui.SymptomName(cell.Instead))+"."
		}
	case fix.Claimed:
		a.Short, a.Detail = "Claimed in "+s.Claimed, "That is somebody's word, and no run has verified it."
	case fix.Pending:
		a.Short, a.Detail = "Fix pending", "A fix is said to be on its way, and is not released."
		if s.FixedOnBranch != "" {
			a.Short, a.Detail = "Fixed on "+s.FixedOnBranch, "Measured there. No release is known to have the fix."
		}
	case fix.Affected:
		a.Short, a.Detail = "Not fixed", "No later version than "+newest+" has run clean."
	case fix.Unknown:
	}
	return a
}

func (v issueView) howSure() answer {
	a := answer{Question: "How sure?", Short: "No evidence", Detail: "Nothing that was run has a verdict.", Tone: ui.ToneNone}
	var evidence []record.Evidence
	assumed, server := false, ""
	for _, cell := range v.Bug.Strip {
		if cell.Measured && cell.Kind != verdict.Untestable {
			evidence, assumed = append(evidence, cell.Evidence), assumed || cell.Assumed
			server = cmp.Or(cell.Server, server)
		}
	}
	runs := ui.Counted(len(v.Runs), "run") + " on " + ui.Counted(len(v.runVersions()), "version") + v.repeats() + "."
	switch {
	case v.Bug.Strip.Flaky():
		a.Short, a.Detail, a.Tone = "Flaky", "Attempts on one version disagreed, so no boundary is drawn.", ui.ToneWarn
	case assumed:
		a.Short, a.Detail, a.Tone = "Simulated", "It assumes the cloud's response as it was reported. "+runs, ui.ToneWarn
	case server != "" && slices.Contains(evidence, record.Simulated):
		a.Short, a.Detail = "Simulated", "Real provider builds and a real "+server+", with a part behind it simulated. "+runs
	case server != "":
		a.Short, a.Detail = "Measured", runs+" Real builds against a real "+server+"."
	case slices.Contains(evidence, record.Simulated) && v.Summary.Evidence != record.Live:
		a.Short, a.Detail = "Simulated", "Real provider builds, against a simulated cloud. "+runs
	case slices.Contains(evidence, record.Live):
		a.Short, a.Detail = "Measured live", "Recorded by a maintainer on a real account. "+runs
	case len(evidence) > 0:
		a.Short, a.Detail = "Measured", runs+" Real builds, nothing simulated."
	case v.Summary.Status != fix.Unknown:
		a.Short, a.Detail = "Claims only", "This rests on what people wrote."
	}
	return a
}

// repeats says that each boundary ran twice only where the stored runs show it.
func (v issueView) repeats() string {
	b := v.Summary.Boundaries
	ends := slices.DeleteFunc([]string{b.IntroducedIn, b.FixedIn}, func(end string) bool { return end == "" })
	if len(ends) == 0 || slices.ContainsFunc(ends, func(end string) bool { return len(v.attempts(end)) < 2 }) {
		return ""
	}
	return ", each boundary twice"
}

func (v issueView) exampleVersion() string { return cmp.Or(v.Bug.ReportedVersion, "1.2.3") }

// assertion is the scenario's, or one that a maintainer has given and that no draft has taken up yet.
func (v issueView) assertion() string {
	if v.Revision != nil && v.Revision.Author != "" {
		return v.symptom().Assertion
	}
	return cmp.Or(v.Bug.Assertion, v.symptom().Assertion)
}

func (v issueView) exampleAssertion() string {
	address := v.symptom().Address
	if !strings.Contains(address, ".") {
		address = cmp.Or(address, "type") + ".name"
	}
	return address + `.attribute == "the right value"`
}

var nextSteps = map[workflow.Queue]string{
	workflow.QueueNew:            "This report has not been run.",
	workflow.QueueRegressed:      "Reopen the issue, and look at what changed in the release that broke it again.",
	workflow.QueueStillFailing:   "Tell the fix's author that this scenario still fails, and keep the issue open.",
	workflow.QueueReproduced:     "Write a fix, and try your build on this scenario with `reprodesk run --provider-binary`.",
	workflow.QueueReadyToClose:   "Close the issue, and tell the reporter which release to take.",
	workflow.QueueNeedsInfo:      "Ask the reporter for what is missing. An answer in the thread is run by itself.",
	workflow.QueueNeedsAssertion: "Say what holds on a healthy build, as an HCL condition over the state.",
	workflow.QueueInconclusive:   "Read the output below. Correct the scenario, or run it on a real account and upload the record.",
	workflow.QueueNotReproduced:  "Ask the reporter what differs from the config below.",
	workflow.QueueRuled:          "Nothing. New releases do not run it.",
}

// whatNext returns the next step for a maintainer, or "".
func (v issueView) whatNext() string {
	if v.Bug.Outcome == "" && v.Bug.Work != workflow.Idle {
		return ""
	}
	if v.Bug.Queue == workflow.QueueReproduced {
		switch v.Summary.Status {
		case fix.Verified:
			if release, replaced := ui.ReplacedIn(v.Bug.Strip); replaced {
				return "Read what " + release + " does instead. If that is meant, close the issue."
			}
			return "Confirm the fix on a real account, or in the changelog, before you close the issue."
		case fix.Claimed, fix.Pending:
			return "Wait for a build with the fix: each new release runs this scenario by itself."
		case fix.Regressed, fix.Contradicted, fix.Affected, fix.Unknown:
		}
	}
	if v.Bug.Queue == workflow.QueueInconclusive && len(v.Runs) == 0 {
		return "Nothing could be run. Put right what is named above, and choose Run."
	}
	return nextSteps[v.Bug.Queue]
}
