package conclude

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Conclude says what follows from a case. Nothing else assigns an outcome.
func Conclude(c Case) Conclusion {
	e := gather(c)
	out := Conclusion{Symptom: c.Report.Symptom, Versions: e.strip}
	if c.Candidate != nil && (e.shown() || out.Symptom.Kind == "" || !c.Candidate.Origin.Drafted()) {
		out.Symptom = c.Candidate.Scenario.Symptom
	}
	earned := e.ranClean() && len(e.doubts()) == 0
	if !e.shown() && !earned && e.cleanSaysNothing() {
		out.Versions = withhold(e.strip, verdict.NotAffected,
			"The steps ran clean, but this scenario has never shown the bug, so that says nothing about this version.")
	}
	if !c.Listed {
		out.Versions = bisect.Infer(c.Releases, out.Versions)
	}
	out.Fix = fix.Derive(c.Known(out.Versions))

	switch search := c.Search; {
	case c.Candidate == nil && c.Report.NotABug != "":
		out.Outcome, out.Reason = verdict.NotABugReport, c.Report.NotABug
	case e.shown():
		out.Outcome, out.Reason = verdict.Reproduced, e.reproduced(out.Fix)
	case !search.Ended && len(c.Live) == 0:
	case search.Obstacle != "":
		out.Outcome, out.Reason = verdict.Inconclusive, search.Obstacle
	case c.Candidate == nil:
		out.Outcome, out.Reason = verdict.NeedsInfo, cmp.Or(search.Question, "Please add a configuration that shows the problem.")
	case e.strip.Flaky():
		out.Outcome, out.Reason = verdict.Inconclusive, "The symptom showed once and not when the run was repeated, so it is flaky."
	case search.Unasserted != "":
		out.Outcome, out.Reason = verdict.NeedsAssertion, prose.Join(search.Unasserted, search.InVain())
	case earned:
		out.Outcome, out.Reason = verdict.NotReproduced, e.clean()
	case search.Question != "" && c.Report.ReportedVersion == "":
		out.Outcome, out.Reason = verdict.NeedsInfo, prose.Join(search.Question, e.unreproduced(), search.InVain())
	default:
		out.Outcome, out.Reason = verdict.Inconclusive, prose.Join(e.unreproduced(), search.InVain(), cmp.Or(search.Hint, search.Question))
	}
	return out
}

func (e evidence) reproduced(summary fix.Summary) string {
	reported, bad := e.Report.ReportedVersion, e.strip.Measured(verdict.Affected)
	shown := e.aside
	switch {
	case slices.Contains(bad, reported):
		shown, _ = e.strip.Cell(reported)
	case len(bad) > 0:
		shown, _ = e.strip.Cell(bad[len(bad)-1])
	}
	parts := []string{fmt.Sprintf("Reproduced on %s%s.", shown.Version, where(shown.Verdict)), e.Candidate.Origin.From, shown.Reason,
		e.Candidate.Caveats.Text(scenario.AssumedAnswer)}
	if len(bad) == 0 {
		parts = append(parts, shown.Version+" is not among the versions asked for.")
	}
	if theirs := e.theirs(); reported != "" && shown.Version != reported && theirs.Measured {
		parts = append(parts, fmt.Sprintf("The reported %s itself is %s.", reported, prose.Words(theirs.Kind)))
	} else if reported != "" && shown.Version != reported {
		parts = append(parts, fmt.Sprintf("The reported %s was not run, or has no build here.", reported))
	}
	if summary.Introduced != "" {
		parts = append(parts, "Introduced "+summary.Introduced+".")
	}
	if good, _ := e.strip.Cell(summary.Boundaries.FixedIn); good.Evidence == record.Simulated {
		parts = append(parts, "Gone (simulated) "+summary.Fixed+".")
	} else if summary.Fixed != "" {
		parts = append(parts, "Fixed "+summary.Fixed+".")
	}
	if e.strip.Flaky() {
		parts = append(parts, "A repeated run disagreed, so no boundary is given.")
	}
	return prose.Join(parts...)
}

func where(v verdict.Verdict) string {
	if v.Server != "" {
		return " against a real " + v.Server + map[record.Evidence]string{record.Simulated: ", with a part behind it simulated"}[v.Evidence]
	}
	return map[record.Evidence]string{record.Simulated: " against the simulated cloud", record.Live: " on a real account"}[v.Evidence]
}

// Sift returns the verdict of a single run as it may be shown: withheld, where the conclusion withholds that of its version.
func (c Conclusion) Sift(release string, v verdict.Verdict) verdict.Verdict {
	cell, _ := c.Versions.Cell(release)
	if cell.Kind == verdict.Untestable && !cell.Flaky && v.Kind != verdict.Untestable && v.Evidence == cell.Evidence {
		return cell.Verdict
	}
	return v
}
