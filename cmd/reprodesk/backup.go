package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/backup"
	"github.com/reprodesk/reprodesk/internal/store"
)

func init() { register(newBackupCommand) }

func newBackupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database to a file",
		Long: "Backup writes the database, as it is at one moment, to a new file or with - to standard output.\n" +
			"The desk can go on working. Nothing is migrated, so a new release can back up an old database.",
		Example: "  reprodesk backup desk-$(date +%F).zip\n  docker compose exec -T server reprodesk backup - > desk.zip",
		Args:    oneArgument("the file to write"),
		RunE:    func(cmd *cobra.Command, args []string) error { return backUp(cmd, args[0]) },
	}
	addDataDirFlag(cmd)
	return cmd
}

func backUp(cmd *cobra.Command, path string) error {
	if out, ok := cmd.OutOrStdout().(*os.File); ok && path == "-" && isatty.IsTerminal(out.Fd()) {
		return errors.New("a backup is not for a terminal: name a file, or redirect the output (with docker compose exec, pass -T)")
	}
	if dir := dataDir(cmd); dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("there is no desk to back up (%w): check --data-dir or DATABASE_URL", err)
		}
	}
	var made backup.Manifest
	write := func(w io.Writer) error {
		s, done, err := openDatabase(cmd, store.Connect)
		if err != nil {
			return err
		}
		defer done()
		made, err = backup.Write(cmd.Context(), s, programVersion(), w)
		return err
	}
	var err error
	if path == "-" {
		err = write(cmd.OutOrStdout())
	} else {
		err = writeNewFile(path, write)
	}
	if err == nil {
		cmd.PrintErrln("Backed up", contents(made)+".")
	}
	return err
}

// writeNewFile leaves a whole file that only this user can read, or none.
func writeNewFile(path string, write func(io.Writer) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup replaces nothing: choose another name", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".partial-")
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func contents(m backup.Manifest) string {
	count := func(table, word string) string { return english.Plural(int(m.Rows(table)), word, "") }
	return english.WordSeries([]string{count("issues", "issue"), count("scenarios", "scenario"), count("runs", "run")}, "and")
}
