package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk"
)

func init() { register(newWorkerCommand) }

func newWorkerCommand() *cobra.Command {
	var w workers
	cmd := &cobra.Command{
		Use:     "worker",
		Short:   "Run queued jobs, with no pages",
		Long:    "Worker runs queued jobs until it is stopped. Start one on any number of hosts that share a DATABASE_URL.",
		Example: "  DATABASE_URL=postgres://reprodesk@db/reprodesk reprodesk worker --parallel 4 --metrics-addr :9090",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if missing := w.prepare(cmd.Context(), cmd); len(missing) > 0 {
				return errors.Join(missing...)
			}
			return withDesk(cmd, &w, func(*desk.Desk) error {
				cmd.PrintErrln("Waiting for jobs. Ctrl-C stops.")
				return w.run(cmd.Context())
			})
		},
	}
	addDataDirFlag(cmd)
	w.addFlags(cmd)
	return cmd
}
