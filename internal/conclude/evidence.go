package conclude

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// evidence is a case with its verdicts sifted.
type evidence struct {
	Case
	// strip holds one cell for each version: a live one before the sandbox's, and none that a caveat rules out.
	strip verdict.Strip
	// aside is Search.Aside, sifted likewise, or the zero Cell.
	aside verdict.Cell
}

func gather(c Case) evidence {
	e := evidence{Case: c}
	if c.Candidate == nil {
		return e
	}
	// A record from a real account has no control beside it, so the sandbox's says whether an edit changes anything.
	live := c.Live
	if i := slices.IndexFunc(c.Verdicts, func(cell verdict.Cell) bool { return cell.NoChange }); i >= 0 && !c.Verdicts.Shown() {
		live = withhold(live, verdict.Affected, c.Verdicts[i].Reason)
	}
	// The real cloud is the better witness. A record that could not be judged displaces nothing.
	e.strip = c.Verdicts.With(slices.DeleteFunc(slices.Clone(live), func(cell verdict.Cell) bool {
		ours, _ := c.Verdicts.Cell(cell.Version)
		return cell.Kind == verdict.Untestable && !cell.Flaky && ours.Measured
	})...)
	if aside := c.Search.Aside; aside != nil {
		if _, superseded := e.strip.Cell(aside.Version); !superseded {
			e.aside = *aside
		}
	}
	if against := c.caveats(scenario.ProofOfBug); len(against) > 0 {
		e.strip = withhold(e.strip, verdict.Affected, against[0].Text)
		e.aside = withhold(verdict.Strip{e.aside}, verdict.Affected, against[0].Text)[0]
	}
	return e
}

// withhold returns the strip with its verdicts of one kind made untestable.
func withhold(strip verdict.Strip, kind verdict.Kind, reason string) verdict.Strip {
	strip = slices.Clone(strip)
	for i, cell := range strip {
		if cell.Kind == kind {
			strip[i].Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: reason, Evidence: cell.Evidence}
		}
	}
	return strip
}

func (e evidence) shown() bool { return e.strip.Shown() || e.aside.Kind == verdict.Affected }

// theirs returns the cell of the reported version. Files with no report are about the newest release that they ran clean on.
func (e evidence) theirs() verdict.Cell {
	release := e.Report.ReportedVersion
	if clean := e.strip.Measured(verdict.NotAffected); release == "" && len(clean) > 0 && e.Candidate.Origin.By == scenario.ByFolder {
		release = clean[len(clean)-1]
	}
	if release != "" && e.aside.Version == release {
		return e.aside
	}
	cell, _ := e.strip.Cell(release)
	return cell
}

func (e evidence) ranClean() bool {
	theirs := e.theirs()
	return theirs.Measured && theirs.Kind == verdict.NotAffected
}

// doubts says why a clean run of the reported version does not contradict the report.
func (e evidence) doubts() (doubts []string) {
	switch theirs := e.theirs(); {
	case provider.Of(e.Report.Provider).Server.IsOlder(theirs.Server):
		doubts = append(doubts, "It needs an old release of the server, and the reporter's may be newer.")
	case theirs.Evidence == record.Simulated && theirs.Server != "":
		doubts = append(doubts, "A part of what stands behind the server was simulated.")
	case theirs.Evidence == record.Simulated:
		doubts = append(doubts, "It ran only against a simulated cloud, which may answer otherwise than the real one.")
	case !theirs.Evidence.IsReal():
		doubts = append(doubts, "It ran with nothing behind the provider.")
	case theirs.Instead != "":
		doubts = append(doubts, "Another symptom stands in its place.")
	}
	for _, caveat := range e.caveats(scenario.ProofOfNoBug) {
		doubts = append(doubts, caveat.Text)
	}
	return doubts
}

// cleanSaysNothing reports whether a scenario that has not shown the bug is unable to tell a good build from a bad one.
// That is so where it stays clean on the version on which the reporter saw the bug, or may have.
func (e evidence) cleanSaysNothing() bool {
	if e.Candidate == nil || e.ShownBefore {
		return false
	}
	return len(e.caveats(scenario.ProofOfFix)) > 0 || e.Candidate.Origin.Drafted() && (e.ranClean() || e.Report.ReportedVersion == "")
}
