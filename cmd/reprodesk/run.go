package main

import (
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/reproduce"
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
		Example: "  reprodesk run repro --versions all\n  reprodesk run repro --provider-binary ./terraform-provider-random",
		Args:    oneArgument("a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.options(cmd)
			if err != nil {
				return err
			}
			sc, err := reproduce.Load(args[0], opts.Provider)
			if err != nil {
				return err
			}
			opts.Reported, opts.Hints = reproduce.Earlier(args[0])
			opts.ProviderBinary, opts.Versions.None = binary, binary != "" && !cmd.Flags().Changed("versions")
			r, err := openReproducer(cmd)
			if err != nil {
				return err
			}
			res, err := r.Scenario(cmd.Context(), sc, opts)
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
