package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/store"
)

func addDataDirFlag(cmd *cobra.Command) {
	cmd.Flags().String("data-dir", "",
		"`folder` of the Postgres that Reprodesk runs itself (default: DATABASE_URL if set, else "+defaultDataDir(cmd)+")")
}

// defaultDataDir keeps the demo's samples out of a real desk.
func defaultDataDir(cmd *cobra.Command) string {
	name := "reprodesk"
	if cmd.Name() == "demo" {
		name += "-demo"
	}
	dir, err := localpg.DefaultDir(name)
	if err != nil {
		return "." + name // The user has no home folder.
	}
	return dir
}

// dataDir returns --data-dir, else "" where DATABASE_URL is set, else the default folder.
func dataDir(cmd *cobra.Command) string {
	if dir, _ := cmd.Flags().GetString("data-dir"); dir != "" || os.Getenv("DATABASE_URL") != "" {
		return dir
	}
	return defaultDataDir(cmd)
}

// requireDesk is for commands that are of no use on a new desk, so that a slip in the folder's name makes none.
func requireDesk(cmd *cobra.Command) error {
	if dir := dataDir(cmd); dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("there is no desk (%w): check --data-dir or DATABASE_URL, or start `reprodesk serve` first", err)
		}
	}
	return nil
}

// onDesk makes cmd call run on the database of a desk that exists.
func onDesk(cmd *cobra.Command, run func(*cobra.Command, *store.Store, []string) error) *cobra.Command {
	addDataDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := requireDesk(cmd); err != nil {
			return err
		}
		s, done, err := openStore(cmd)
		if err != nil {
			return err
		}
		defer done()
		return run(cmd, s, args)
	}
	return cmd
}

// openStore opens the command's database, with its schema up to date. Call done after the last query.
func openStore(cmd *cobra.Command) (s *store.Store, done func(), err error) {
	return openDatabase(cmd, store.Open)
}

func openDatabase(
	cmd *cobra.Command, open func(ctx context.Context, url string) (*store.Store, error),
) (s *store.Store, done func(), err error) {
	url, stop := os.Getenv("DATABASE_URL"), func() {}
	if dir := dataDir(cmd); dir != "" {
		server, err := localpg.Start(cmd.Context(), localpg.Config{Dir: dir, Install: localpg.FromConda(condaProgram(cmd))})
		if err != nil {
			return nil, nil, err
		}
		url, stop = server.URL("postgres"), func() {
			if err := server.Close(); err != nil {
				cmd.PrintErrln("reprodesk:", err)
			}
		}
	}
	if s, err = open(cmd.Context(), url); err != nil {
		stop()
		return nil, nil, err
	}
	return s, func() { s.Close(); stop() }, nil
}

func condaProgram(cmd *cobra.Command) func(context.Context, string, string) (string, error) {
	return func(ctx context.Context, pkg, binary string) (string, error) {
		tc, err := openToolchain(cmd)
		if err != nil {
			return "", err
		}
		return tc.Program(ctx, pkg, binary)
	}
}
