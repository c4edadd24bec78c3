package reproduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	draft "github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// unreproduced says why no build showed the symptom, and withholds the clean verdicts that would mislead.
func (j *job) unreproduced(res *Result, a trial) {
	reported, clean := j.facts.ReportedVersion, res.Versions.Measured(verdict.NotAffected)
	theirs, _ := res.Versions.Cell(reported)
	if !theirs.Measured && a.version == reported && reported != "" {
		theirs = verdict.Cell{Version: reported, Verdict: a.judged.Verdict, Measured: true}
	}
	if a.asItStands && reported == "" && len(clean) > 0 {
		theirs, _ = res.Versions.Cell(clean[len(clean)-1])
	}
	ranClean := theirs.Measured && theirs.Kind == verdict.NotAffected
	res.Outcome = verdict.Inconclusive
	doubt := j.doubt(a, theirs)
	switch {
	case ranClean && doubt == "":
		res.Outcome, res.Reason = verdict.NotReproduced, fmt.Sprintf("%s runs without the symptom. %s", theirs.Version, theirs.Reason)
	case ranClean:
		res.Reason = fmt.Sprintf("%s runs without the symptom, but %s", theirs.Version, doubt)
	case theirs.Measured:
		res.Reason = fmt.Sprintf("The reported %s gives no verdict. %s", reported, theirs.Reason)
	case len(clean) == 0:
		res.Reason = "No version gives a verdict. " + cmp.Or(a.judged.Verdict.Reason, lastReason(res.Versions))
	case len(res.Versions) == 1 && clean[0] == toolchain.LocalVersion:
		res.Reason = "The symptom does not show on the local build. No release ran beside it: add --versions to see that one has it."
	case reported == "" || a.asItStands:
		res.Reason = fmt.Sprintf("The symptom does not show on %s.", strings.Join(clean, ", "))
	default:
		res.Reason = fmt.Sprintf("The reported %s has no build here. The nearest ones were tried, and the symptom does not show on %s%s. "+
			"It may have been fixed, or the scenario may miss it; a build of %[1]s would tell.", reported, strings.Join(clean, ", "), simulated(a.judged.Run.Evidence))
	}
	if a.asItStands || res.Outcome == verdict.NotReproduced {
		return
	}
	// A scenario that stays clean where the reporter saw the bug, or may have, cannot tell a good build from a bad one.
	if ranClean || a.weakened || a.guessed || reported == "" {
		withhold(res, verdict.NotAffected, "The steps ran clean, but this scenario has never shown the bug, so that says nothing about this version.")
	}
	res.Reason = strings.TrimSpace(res.Reason + " " + j.advise(res, a))
	if missing := draft.Missing(j.facts); missing != "" && reported == "" {
		res.Outcome, res.Reason = verdict.NeedsInfo, missing+" "+res.Reason
	}
}

// doubt says why a clean run of the reported version does not contradict the report, or "".
func (j *job) doubt(a trial, cell verdict.Cell) string {
	switch {
	case cell.Evidence == record.Simulated:
		return "only against a simulated cloud, which may answer otherwise than the real one."
	case cell.Instead != "":
		return "with another in its place. " + cell.Reason
	case a.weakened:
		return "only after a setting was changed to get past an error. " + a.obstacle
	case a.guessed:
		return cmp.Or(a.doubt, "the steps that bring it about had to be guessed.")
	case a.lossy:
		return "parts of the configuration had to be made up."
	}
	return a.doubt
}

// advise names the next thing to try.
func (j *job) advise(res *Result, a trial) string {
	failed := !slices.ContainsFunc(res.Runs, func(r Judged) bool { return ranThrough(r.Run) })
	if local := repair.HelperVersion(res.Scenario.Provider) != ""; failed && !local && !runner.Simulated(res.Scenario.Provider) {
		return fmt.Sprintf("There is no simulator for %s, so only what needs no cloud can show.", res.Scenario.Provider)
	}
	if hint := j.cloudHint(res); hint != "" {
		return hint
	}
	if j.facts.ReportedVersion != "" && (failed || a.lossy || a.guessed) {
		return draft.Missing(j.facts)
	}
	return ""
}

// cloudHint points at the request that the real cloud refused, where the simulator accepted it.
func (j *job) cloudHint(res *Result) string {
	runs := make([]record.Run, len(res.Runs))
	for i, judged := range res.Runs {
		runs[i] = judged.Run
	}
	if len(runs) == 0 {
		return ""
	}
	at := max(0, slices.IndexFunc(runs, func(r record.Run) bool { return r.Provider.Version == j.facts.ReportedVersion }))
	for _, pasted := range j.facts.Pasted {
		if _, refused := record.QuotedRefusal(pasted.Text); !refused {
			continue
		}
		if request, found := runs[at].Named(pasted.Text, res.Scenario.Symptom.ResourceType()); found {
			return request.Explain(slices.Delete(slices.Clone(runs), at, at+1)...) +
				" To assume the reported answer, add a cloud rule on the issue's page, or under cloud_rules in scenario.json."
		}
	}
	return ""
}

func withhold(res *Result, kind verdict.Kind, reason string) {
	res.Versions = slices.DeleteFunc(res.Versions, func(c verdict.Cell) bool { return !c.Measured && c.Kind == kind })
	for i, cell := range res.Versions {
		if cell.Kind == kind {
			res.Versions[i].Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: reason, Evidence: cell.Evidence}
		}
	}
	for i, run := range res.Runs {
		if run.Verdict.Kind == kind {
			res.Runs[i].Verdict = verdict.Verdict{Kind: verdict.Untestable, Reason: reason, Evidence: run.Verdict.Evidence}
		}
	}
}

func lastReason(strip verdict.Strip) string {
	for _, cell := range slices.Backward(strip) {
		if cell.Measured {
			return fmt.Sprintf("On %s: %s", cell.Version, cell.Reason)
		}
	}
	return ""
}
