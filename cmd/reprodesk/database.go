package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/store"
)

func addDataDirFlag(cmd *cobra.Command) {
	cmd.Flags().String("data-dir", "", "`folder` of the Postgres that Reprodesk runs itself (default: DATABASE_URL if set, else "+defaultDataDir(cmd)+")")
}

// defaultDataDir keeps the demo's samples out of a real desk.
func defaultDataDir(cmd *cobra.Command) string {
	name := "reprodesk"
	if cmd.Name() == "demo" {
		name += "-demo"
	}
	dir, err := localpg.DefaultDir(name)
	if err != nil {
		return "." + name // a user with no home
	}
	return dir
}

// openStore opens the database of --data-dir, else of DATABASE_URL, else of the
// default folder. Call done after the last query.
func openStore(cmd *cobra.Command) (s *store.Store, done func(), err error) {
	dir, _ := cmd.Flags().GetString("data-dir")
	url, stop := os.Getenv("DATABASE_URL"), func() {}
	if dir == "" && url == "" {
		dir = defaultDataDir(cmd)
	}
	if dir != "" {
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
	if s, err = store.Open(cmd.Context(), url); err != nil {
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
