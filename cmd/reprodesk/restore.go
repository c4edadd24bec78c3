package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/backup"
	"github.com/reprodesk/reprodesk/internal/store"
)

func init() { register(newRestoreCommand) }

func newRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a new database from a backup",
		Long: "Restore reads a file that this or any earlier release wrote with 'reprodesk backup', or with - standard input.\n" +
			"It refuses a database that holds a desk already, and loads all rows or none.",
		Example: "  reprodesk restore desk.zip --data-dir restored\n  DATABASE_URL=postgres://reprodesk@db/new reprodesk restore desk.zip",
		Args:    oneArgument("a backup"),
		RunE:    func(cmd *cobra.Command, args []string) error { return restore(cmd, args[0]) },
	}
	cmd.Flags().Bool("keep-tokens", false, "do not revoke the API tokens; safe only if none was revoked since the backup")
	addDataDirFlag(cmd)
	return cmd
}

func restore(cmd *cobra.Command, path string) error {
	file, err := openSeekable(cmd, path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	saved, err := backup.Open(file, size)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s, done, err := openDatabase(cmd, store.Connect)
	if err != nil {
		return err
	}
	defer done()
	saved.KeepTokens, _ = cmd.Flags().GetBool("keep-tokens")
	if err := saved.Restore(cmd.Context(), s); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Restored %s, as of %s UTC.\n", contents(saved.Manifest), saved.MadeAt.UTC().Format(time.DateTime))
	if saved.Rows("tokens") > 0 && !saved.KeepTokens {
		fmt.Fprintln(cmd.OutOrStdout(), "Its API tokens are revoked. Make new ones with `reprodesk token create`.")
	}
	return nil
}

// openSeekable spools standard input or a pipe to a file, since a zip's index stands at its end.
func openSeekable(cmd *cobra.Command, path string) (*os.File, error) {
	in := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, nil
		}
		defer file.Close()
		in = file
	}
	spool, err := os.CreateTemp("", "reprodesk-restore-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // It lasts while it is open.
	if _, err := io.Copy(spool, in); err != nil {
		_ = spool.Close()
		return nil, fmt.Errorf("reading the backup: %w", err)
	}
	return spool, nil
}
