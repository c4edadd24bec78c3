package main

import (
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/bundle"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
	var flags jobFlags
	var binary string
	cmd := &cobra.Command{
		Use:   "run DIR",
		Short: "Run a saved scenario as it stands",
		Long: "Run takes the scenario that 'reproduce --out' wrote, with any edits to it. Given a folder of .tf files with no\n" +
			"scenario.json, it applies them and looks for a perpetual diff. It needs no database, and exits 0 whenever\n" +
			"it reached an outcome.",
		Example: "  reprodesk run repro --versions 3.5.0,3.5.1\n  reprodesk run repro --provider-binary ./terraform-provider-random",
		Args:    oneArgument("a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.options(cmd)
			if err != nil {
				return err
			}
			c, hints, err := bundle.Load(args[0], flags.provider)
			if err != nil {
				return err
			}
			if flags.assertion != "" {
				asserted := *c.Candidate
				asserted.Scenario.Symptom = asserted.Scenario.Symptom.Asserting(flags.assertion)
				c = c.With(asserted)
				c.Report = c.Report.Asserting(flags.assertion)
			}
			opts.Hints = hints
			opts.ProviderBinary, opts.Versions.None = binary, binary != "" && !cmd.Flags().Changed("versions")
			r, err := openReproducer(cmd)
			if err != nil {
				return err
			}
			res, err := r.Advance(cmd.Context(), c, opts)
			if err != nil {
				return err
			}
			return flags.deliver(cmd, res)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&binary, "provider-binary", "", "the `file` of a local build of the provider, to run alone or beside --versions")
	return cmd
}
