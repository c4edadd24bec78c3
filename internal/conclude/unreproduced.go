package conclude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// mostNamed bounds the doubts and the probes that a reason spells out. The page and the saved folder list them all.
const mostNamed = 3

func (e evidence) clean() string {
	theirs := e.theirs()
	return fmt.Sprintf("%s runs without the symptom%s. %s", theirs.Version, where(theirs.Verdict), theirs.Reason)
}

// unreproduced says why the runs give no answer.
func (e evidence) unreproduced() string {
	reported, theirs, clean := e.Report.ReportedVersion, e.theirs(), e.strip.Measured(verdict.NotAffected)
	switch alone := e.Candidate.Caveats.Text(scenario.AssumedAlone); {
	case alone != "" && (e.Verdicts.Shown() || e.Search.Aside != nil && e.Search.Aside.Kind == verdict.Affected):
		return prose.Join(alone, e.Candidate.Caveats.Text(scenario.AssumedAnswer))
	case e.Candidate.Origin.By == scenario.ByProbe:
		return "The report gives no configuration and steps that run as they stand."
	case e.ranClean():
		doubts := e.doubts()
		lead := fmt.Sprintf("%s runs without the symptom. %s That does not contradict the report.", theirs.Version, theirs.Reason)
		return prose.Join(lead, prose.Join(doubts[:min(len(doubts), mostNamed)]...))
	case theirs.Measured:
		return prose.Join(fmt.Sprintf("The reported %s gives no verdict.", reported), theirs.Reason, e.missingFeature())
	case len(clean) == 0:
		return prose.Join("No version gives a verdict.", e.lastReason(), e.missingFeature())
	case len(e.strip) == 1 && version.Major(clean[0]) < 0:
		return "The symptom does not show on the local build. No release ran beside it: add --versions to see that one has it."
	case reported == "" || e.ShownBefore || !e.Candidate.Origin.Drafted():
		return prose.Join(fmt.Sprintf("The symptom does not show on %s.", strings.Join(clean, ", ")), e.missingFeature())
	}
	first, _ := e.strip.Cell(clean[0])
	return prose.Join(fmt.Sprintf("The reported %s has no build here. The nearest ones were tried, and the symptom does not show on %s%s.",
		reported, strings.Join(clean, ", "), where(first.Verdict)),
		fmt.Sprintf("It may have been fixed, or the scenario may miss it; a build of %s would tell.", reported), e.missingFeature())
}

func (e evidence) missingFeature() string { return e.Candidate.Caveats.Text(scenario.MissingFeature) }

func (e evidence) lastReason() string {
	for _, cell := range slices.Backward(append(verdict.Strip{e.aside}, e.strip...)) {
		if cell.Measured {
			return fmt.Sprintf("On %s: %s", cell.Version, cell.Reason)
		}
	}
	return e.aside.Reason
}

// InVain says which probes showed nothing, or is "" if none ran.
func (s Search) InVain() string {
	tried := s.Tried
	if len(tried) > mostNamed {
		tried = append(slices.Clip(tried[:mostNamed]), fmt.Sprintf("and %d more", len(tried)-mostNamed))
	}
	if len(tried) == 0 {
		return ""
	}
	return "Starting from a working example, none of these showed it: " + strings.Join(tried, "; ") + "."
}
