package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func init() { register(newInspectCommand) }

func newInspectCommand() *cobra.Command {
	var provider string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "inspect FILE|URL",
		Short:   "Show what a thread says; runs nothing",
		Example: "  reprodesk inspect issue.md\n  gh issue view 123 --json title,body,comments | reprodesk inspect - --json",
		Args:    oneArgument("a thread file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := readThread(cmd, args[0])
			if err != nil {
				return err
			}
			if provider != "" {
				if provider, err = scenario.ParseProvider(provider); err != nil {
					return err
				}
			}
			f, claims := report.Read(t, provider), claim.Read(t)
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), inspection(f, claims))
			}
			return printFacts(cmd.OutOrStdout(), t.Title, f, claims)
		},
	}
	addProviderFlag(cmd, &provider)
	addJSONFlag(cmd, &asJSON)
	addGitHubFlags(cmd)
	return cmd
}

// inspection is the facts in the form of `reproduce --json`: what is unknown is null.
func inspection(f report.Report, claims []claim.Claim) any {
	out := struct {
		report.Report
		Provider        *string           `json:"provider"`
		ReportedVersion *string           `json:"reported_version"`
		Resources       []string          `json:"resources"`
		Symptom         *scenario.Symptom `json:"symptom"`
		Claims          []claim.Claim     `json:"claims"`
	}{Report: f, Resources: append([]string{}, f.Resources...), Claims: append([]claim.Claim{}, claims...)}
	if f.Provider != "" {
		out.Provider = &f.Provider
	}
	if f.ReportedVersion != "" {
		out.ReportedVersion = &f.ReportedVersion
	}
	if f.Symptom.Kind != "" {
		out.Symptom = &f.Symptom
	}
	return out
}

func printFacts(w io.Writer, title string, f report.Report, claims []claim.Claim) error {
	const unknown = "not stated"
	rows := [][2]string{
		{"Title", title},
		{"No bug report", f.NotABug},
		{"Provider", cmp.Or(f.Provider, unknown)},
		{"Reported version", cmp.Or(f.ReportedVersion, unknown)},
		{"Upgraded from", f.UpgradeFrom},
		{"Said to work on", strings.Join(f.GoodVersions, ", ")},
		{"Resources", strings.Join(f.Resources, ", ")},
		{"Symptom", cmp.Or(describeSymptom(f.Symptom), unknown)},
		{"Signature", strings.ReplaceAll(f.Symptom.Signature, "\n", " / ")},
		{"Assertion", f.Symptom.Assertion},
	}
	if p := f.Pulumi; p != nil {
		rows = append(rows, [2]string{"Pulumi package", strings.TrimSpace(p.Package + " " + strings.Join(p.Tried, ", "))},
			[2]string{"Pulumi, upgraded from", p.UpgradeFrom},
			[2]string{"Pulumi resources", strings.Join(p.Resources, ", ")}, [2]string{"Upstream issues", strings.Join(p.Upstream, ", ")})
	}
	for _, second := range f.SecondBugs {
		rows = append(rows, [2]string{"Second bug", second})
	}
	for _, c := range claims {
		rows = append(rows, [2]string{"Claim", fmt.Sprintf("%s: %q", strings.TrimSpace(string(c.Kind)+" "+c.Version), c.Quote)})
	}
	return printRows(w, rows)
}

func describeSymptom(s scenario.Symptom) string {
	text := string(s.Kind)
	if text != "" && s.Address != "" {
		text += " on " + s.Address
	}
	if text != "" && len(s.Attributes) > 0 {
		text += " (" + strings.Join(s.Attributes, ", ") + ")"
	}
	return text
}
