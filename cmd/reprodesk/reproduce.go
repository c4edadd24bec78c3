package main

import (
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/reproduce"
)

func init() { register(newReproduceCommand) }

func newReproduceCommand() *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "reproduce FILE|URL",
		Short: "Turn one thread into a minimal reproduction, and measure it across versions",
		Long: "Reproduce reads a thread, drafts and repairs a configuration, runs it in the sandbox, reduces it, and finds the\n" +
			"versions that show the bug. It needs no database, and exits 0 whenever it reached an outcome.\n\n" +
			"FILE is Markdown with the title on its first line, a page saved as text, GitHub's JSON, an issue's URL, or - for standard input.",
		Example: "  reprodesk reproduce issue.md --out repro\n" +
			"  reprodesk reproduce issue.md --versions 3.5.0,3.5.1 --json\n" +
			"  reprodesk reproduce issue.md --assert 'length(random_id.a.hex) == 8'",
		Args: oneArgument("a thread file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.options(cmd)
			if err != nil {
				return err
			}
			t, err := readThread(cmd, args[0])
			if err != nil {
				return err
			}
			// What reading alone settles needs no sandbox.
			c, settled := reproduce.Settle(reproduce.Open(t, flags.provider, flags.assertion))
			if settled {
				return flags.deliver(cmd, c)
			}
			r, err := openReproducer(cmd)
			if err == nil {
				r, err = withModel(r, !t.Private || flags.modelReadsPrivate)
			}
			if err != nil {
				return err
			}
			// A provider that the thread never uses may be mistyped.
			if flags.provider != "" && len(c.Report.Resources) == 0 {
				if _, err := r.Bench(c, opts).Releases(cmd.Context(), flags.provider); err != nil {
					return err
				}
			}
			opts.Files = filesFor(cmd, args[0], t)
			res, err := r.Advance(cmd.Context(), c, opts)
			if err != nil {
				return err
			}
			return flags.deliver(cmd, res)
		},
	}
	flags.add(cmd)
	addGitHubFlags(cmd)
	addModelFlag(cmd, &flags.modelReadsPrivate)
	return cmd
}
