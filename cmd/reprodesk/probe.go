package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
)

func init() { register(newProbeCommand) }

func newProbeCommand() *cobra.Command {
	var flags jobFlags
	var argument string
	var runs uint16
	cmd := &cobra.Command{
		Use:   "probe RESOURCE_TYPE --versions V1[,V2]",
		Short: "Look for bugs in a resource type, with no report",
		Long: "Probe starts from a working example, and creates, changes, empties and removes each argument in turn. It lists the\n" +
			"faults that show and, with two versions, what they send differently. It exits 0 whatever it finds.",
		Example: "  reprodesk probe azurerm_network_interface --versions 3.51.0,4.59.0 --argument dns_servers",
		Args:    oneArgument("a resource type"),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.provider = cmp.Or(flags.provider, hcledit.ProviderName(args[0]))
			opts, err := flags.options(cmd)
			if n := len(opts.Versions.List); err == nil && (n < 1 || n > 2) {
				err = errors.New("probe takes one or two versions, as in --versions 4.59.0,4.74.0")
			}
			if err != nil {
				return err
			}
			r, err := openReproducer(cmd)
			if err != nil {
				return err
			}
			bench := r.Bench(conclude.Case{Report: report.Report{Provider: flags.provider}}, opts)
			survey, err := probe.Within(cmd.Context(), bench, args[0], argument, int(runs))
			if err != nil {
				return err
			}
			if flags.asJSON {
				return writeJSON(cmd.OutOrStdout(), survey)
			}
			return printSurvey(cmd.OutOrStdout(), survey)
		},
	}
	addProviderFlag(cmd, &flags.provider)
	addEngineFlag(cmd, &flags.engine)
	addJSONFlag(cmd, &flags.asJSON)
	cmd.Flags().StringVar(&flags.versions, "versions", "", "one `version`, or two with a comma between")
	cmd.Flags().StringVar(&argument, "argument", "", "the dotted `path` of the only argument or block to probe")
	cmd.Flags().Uint16Var(&runs, "runs", 0, "stop after about this `number` of runs; what changed between the versions is probed first")
	return cmd
}

func printSurvey(w io.Writer, survey probe.Survey) error {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s, %s.\n", english.Plural(survey.Tried, "probe", ""), english.Plural(len(survey.Findings), "finding", ""))
	for _, f := range survey.Findings {
		fmt.Fprintf(&out, "\n%s\n", f.Sentence)
		_ = printRows(&out, versionRows(f.Versions)) // A Builder takes all.
	}
	if len(survey.Differences) > 0 {
		fmt.Fprintf(&out, "\nWhat %s sends differently\n", survey.Differences[0].After)
	}
	for _, d := range survey.Differences {
		fmt.Fprintf(&out, "  %s: %s (%s %s)\n", d.Request, d.Change, d.Probe, d.Argument)
	}
	if len(survey.Unprobed) > 0 {
		fmt.Fprintf(&out, "\nNo configuration could be made to run with: %s.\n", strings.Join(survey.Unprobed, ", "))
	}
	if len(survey.Skipped) > 0 {
		fmt.Fprintf(&out, "\n--runs did not reach %s.\n", english.Plural(len(survey.Skipped), "argument", ""))
	}
	_, err := io.WriteString(w, printable(out.String()))
	return err
}
