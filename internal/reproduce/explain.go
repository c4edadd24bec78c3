package reproduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// note keeps what a drafter has to tell besides its attempts.
func (j *job) note(found draft.Found) {
	j.Search.Question, j.Search.Also = cmp.Or(found.Question, j.Search.Question), append(j.Search.Also, found.Also...)
	j.Search.Tried = append(j.Search.Tried, found.Tried...)
}

// explain ends the job with what only its runs can tell a reader. Conclude uses that where nothing was reproduced.
func (j *job) explain() {
	j.Search.Ended = true
	if j.Candidate == nil || len(j.Runs) == 0 {
		return
	}
	// The run of the reported version says most.
	runs := make([]record.Run, len(j.Runs))
	for i, judged := range j.Runs {
		runs[i] = judged.Run
	}
	at := max(0, slices.IndexFunc(runs, func(r record.Run) bool { return r.Provider.Version == j.Report.ReportedVersion }))
	runs[0], runs[at] = runs[at], runs[0]

	sc, through := j.Candidate.Scenario, slices.IndexFunc(runs, record.Run.Through)
	j.Search.Hint, j.Search.Unasserted, j.Search.Values = cloudHint(j.Report, sc, runs), "", nil
	if through < 0 && provider.Of(sc.Provider).Evidence == record.Offline {
		j.Search.Hint = fmt.Sprintf("There is no simulator for %s, so only what needs no cloud can show.", sc.Provider)
	}
	if through >= 0 && sc.Symptom.Kind == scenario.WrongValue && sc.Symptom.Assertion == "" {
		j.Search.Values = verdict.Values(sc.Symptom, runs[through])
		j.Search.Unasserted = fmt.Sprintf("It runs on %s, but the report does not say which value is wrong: give an assertion that holds "+
			"on a healthy build. Among the values that came out: %s.", runs[through].Provider.Version, strings.Join(j.tellingValues(), "; "))
	}
}

// tellingValues picks a few of the values that came out: what the report names first, and outputs before attributes.
func (j *job) tellingValues() []string {
	const most, widest = 3, 81
	steps, _ := hcledit.ParseSteps(j.Candidate.Scenario)
	named := scenario.Symptom{Attributes: slices.Concat(j.Report.Named, j.Report.Symptom.Attributes)}
	var ranks [3][]string
	for _, line := range j.Search.Values {
		name, _, _ := strings.Cut(line, " = ")
		dot, line := strings.LastIndex(name, "."), prose.Clip(line, widest)
		switch {
		case steps.Find(scenario.BlockAddress(name[:dot])).Child(name[dot+1:]) != nil: // What the reporter set is no news.
		case named.Names(name):
			ranks[0] = append(ranks[0], line)
		case strings.HasPrefix(name, "output."):
			ranks[1] = append(ranks[1], line)
		default:
			ranks[2] = append(ranks[2], line)
		}
	}
	all := slices.Concat(ranks[:]...)
	return all[:min(most, len(all))]
}

// cloudHint points at the request of the first run that the real cloud refused, where the simulator accepted it.
func cloudHint(r report.Report, sc scenario.Scenario, runs []record.Run) string {
	for _, pasted := range r.Pasted {
		if _, refused := record.QuotedRefusal(pasted.Text); !refused || len(sc.CloudRules) > 0 {
			continue
		}
		if request, found := runs[0].Named(pasted.Text, sc.Symptom.ResourceType()); found {
			return request.Explain(runs[1:]...) +
				" To assume the reported answer, add a cloud rule on the issue's page, or under cloud_rules in scenario.json."
		}
	}
	return ""
}
