package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// printResult prints a result for a person: the answer first, then its evidence.
func printResult(w io.Writer, res bundle.Summary, runs []verdict.Judged) error {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s\n%s\n\n", strings.ToUpper(headline(res)), res.Reason)
	symptom := *cmp.Or(res.Symptom, &scenario.Symptom{})
	rows := [][2]string{
		{"Provider", strings.TrimSpace(bundle.OrEmpty(res.Provider) + " " + bundle.OrEmpty(res.ReportedVersion))},
		{"Symptom", describeSymptom(symptom)},
		{"Assertion", symptom.Assertion},
		{"Claimed fixed in", bundle.OrEmpty(res.ClaimedFixedIn)},
	}
	if len(runs) > 0 {
		rows = append(rows, [2]string{"Simulator", azure.Trust(runs[0].Run, symptom.ResourceType())})
	}
	for _, second := range res.SecondBugs {
		rows = append(rows, [2]string{"Second bug", second})
	}
	for _, also := range res.AlsoFound {
		rows = append(rows, [2]string{"Also found", also})
	}
	for _, caveat := range res.Caveats {
		if res.Outcome != verdict.Reproduced && caveat.LiftedBy == "" {
			rows = append(rows, [2]string{"Caveat", caveat.Text})
		}
	}
	_ = printRows(&out, rows) // a Builder takes all
	if len(res.Versions) > 0 {
		out.WriteString("\nVersions\n")
		_ = printRows(&out, versionRows(res.Versions))
	}
	if len(res.Values) > 0 {
		out.WriteString("\nValues that came out\n" + indent(strings.Join(res.Values, "\n")))
	}
	if res.Scenario != nil {
		printSteps(&out, *res.Scenario)
	}
	if i := slices.IndexFunc(runs, func(r verdict.Judged) bool { return r.Verdict.Kind == verdict.Affected }); i >= 0 {
		run := runs[i].Run
		fmt.Fprintf(&out, "\nOutput of step %d on %s\n%s", len(run.Steps), run.Provider.Version,
			indent(lastLines(bundle.Transcript(run.Steps[len(run.Steps)-1]))))
	}
	if len(res.Assumptions) > 0 {
		out.WriteString("\nChanges to the reporter's configuration\n")
	}
	for _, a := range res.Assumptions {
		fmt.Fprintf(&out, "  - %s\n", a.Text)
	}
	_, err := io.WriteString(w, printable(out.String()))
	return err
}

// headline is the outcome. A local build that ran alone says nothing of the report, so its verdict stands there.
func headline(res bundle.Summary) string {
	if len(res.Versions) == 1 && res.Versions[0].Version == toolchain.LocalVersion {
		return "local build: " + res.Versions[0].Label()
	}
	return prose.Words(res.Outcome)
}

// versionRows gives one row to each stretch of versions with the same verdict.
func versionRows(strip verdict.Strip) [][2]string {
	var rows [][2]string
	for start := 0; start < len(strip); {
		first, end := strip[start], start+1
		for end < len(strip) && strip[end].Label() == first.Label() && (first.Kind != verdict.Untestable || strip[end].Reason == first.Reason) {
			end++
		}
		name, label := "  "+first.Version, first.Label()
		if end-start > 1 {
			name += fmt.Sprintf(" to %s (%d builds)", strip[end-1].Version, end-start)
		}
		if first.Kind == verdict.Untestable || first.Instead != "" {
			label += ": " + first.Reason
		}
		rows, start = append(rows, [2]string{name, label}), end
	}
	return rows
}

func printSteps(out *strings.Builder, sc scenario.Scenario) {
	for i, step := range sc.Steps {
		fmt.Fprintf(out, "\nStep %d: %s", i+1, step.Action)
		for _, target := range step.Imports {
			fmt.Fprintf(out, " %s %s", target.Address, target.ID)
		}
		if step.ProviderVersion != "" {
			fmt.Fprintf(out, " on %s", step.ProviderVersion)
		}
		if step.Outside {
			out.WriteString(" as a change outside Terraform")
		}
		if step.NoRefresh {
			out.WriteString(" with refresh off")
		}
		if i > 0 && maps.Equal(step.Files, sc.Steps[i-1].Files) {
			out.WriteString(", the same files\n")
			continue
		}
		out.WriteString("\n")
		for _, name := range slices.Sorted(maps.Keys(step.Files)) {
			if scenario.IsConfig(name) {
				out.WriteString(indent(step.Files[name]))
			} else {
				fmt.Fprintf(out, "  # and the file %s\n", name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(step.Links)) {
			fmt.Fprintf(out, "  # and the link %s -> %s\n", name, step.Links[name])
		}
	}
}

// lastLines keeps the last command, and the start of what it printed: a trace can run to pages.
func lastLines(transcript string) string {
	const most = 40
	lines := strings.Split(transcript[strings.LastIndex(transcript, "\n\n$ ")+1:], "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("… %d more lines; --out saves them all", len(lines)-most))
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}
