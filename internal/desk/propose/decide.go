package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// trial is a proposal that has run, beside its issue.
type trial struct {
	issue triage.Detail
	// maintainers is set where a maintainer wrote or adopted the issue's scenario.
	maintainers bool

	scenario scenario.Scenario
	measured verdict.Strip
}

// edges returns the versions at both ends of each stretch of like verdicts: those
// on which the fix status rests. A strip that does not show the bug has none.
func edges(strip verdict.Strip) []string {
	if len(strip.Measured(verdict.Affected)) == 0 {
		return nil
	}
	judged := slices.DeleteFunc(strip.Sorted(), func(c verdict.Cell) bool { return !c.Measured || c.Kind == verdict.Untestable })
	var versions []string
	for i, c := range judged {
		if i == 0 || i == len(judged)-1 || judged[i-1].Kind != c.Kind || judged[i+1].Kind != c.Kind {
			versions = append(versions, c.Version)
		}
	}
	return versions
}

func (t trial) decide() (workflow.ProposalState, string) {
	affected := t.measured.Measured(verdict.Affected)
	if len(affected) == 0 {
		return workflow.ProposalRejected, strings.TrimSpace("No version shows the symptom. " + t.instead())
	}
	shows := "It shows the symptom on " + strings.Join(affected, ", ")
	if doubt := t.doubt(); doubt != "" {
		return workflow.ProposalHeld, shows + ", but " + doubt + ". A maintainer can adopt it."
	}
	return workflow.ProposalAdopted, shows + ", and is now the issue's scenario."
}

// instead says what happened on the version where the bug was to be expected.
func (t trial) instead() string {
	if len(t.measured) == 0 {
		return ""
	}
	cell := t.measured[0]
	for _, v := range append(t.issue.Bug.Strip.Measured(verdict.Affected), t.issue.Bug.ReportedVersion) {
		if c, _ := t.measured.Cell(v); c.Measured {
			cell = c
		}
	}
	return fmt.Sprintf("%s is %s: %s", cell.Version, cell.Label(), cell.Reason)
}

// doubt says why a scenario that shows its symptom may not be this bug, or no gain.
// Its author chose the configuration, and could have made it show almost anything.
func (t trial) doubt() string {
	d, symptom := t.issue, t.scenario.Symptom
	failure := symptom.Kind == scenario.Error || symptom.Kind == scenario.Crash
	switch {
	case t.scenario.Provider != d.Bug.Provider || !sameSymptom(symptom, symptomOf(d)):
		return "that is not the symptom that the issue has"
	case failure && symptom.Signature == "":
		return "the report quotes no message to compare it with"
	case len(t.scenario.CloudRules) > 0:
		return "it tells the simulated cloud what to answer"
	case t.measured.Flaky():
		return "attempts on one version disagreed"
	case d.Bug.Ruling != "":
		return "a maintainer has ruled on the issue"
	case t.maintainers:
		return "the issue's scenario is a maintainer's"
	}
	known := edges(d.Bug.Strip)
	for _, v := range known {
		theirs, _ := d.Bug.Strip.Cell(v)
		if ours, _ := t.measured.Cell(v); !ours.Measured || ours.Kind != theirs.Kind {
			return fmt.Sprintf("it does not bear out that %s is %s", v, theirs.Label())
		}
	}
	// A wrong configuration can cause any other symptom, on every version alike.
	providersFault := symptom.Kind == scenario.Crash || symptom.Kind == scenario.InconsistentResult
	switch {
	case !providersFault && len(t.measured.Measured(verdict.NotAffected)) == 0:
		return "no version is free of it, so the configuration itself may be the cause"
	case len(known) > 0 && d.Revision != nil && size(t.scenario) >= size(d.Revision.Scenario):
		return "the issue's scenario does too, and is at least as short"
	}
	return ""
}

func sameSymptom(a, b scenario.Symptom) bool {
	return a.Kind == b.Kind && a.ResourceType() == b.ResourceType() && a.Signature == b.Signature &&
		a.Assertion == b.Assertion && slices.Equal(a.Attributes, b.Attributes)
}

// size is what a maintainer has to read: the bytes of every step's files.
func size(sc scenario.Scenario) int {
	bytes := 0
	for _, step := range sc.Steps {
		for _, content := range step.Files {
			bytes += len(content)
		}
	}
	return bytes
}
