package main

import (
	"errors"
	"io"

	"github.com/dustin/go-humanize/english"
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
	if path == "-" && isTerminal(cmd.OutOrStdout()) {
		return errors.New("a backup is not for a terminal: name a file, or redirect the output (with docker compose exec, pass -T)")
	}
	if err := requireDesk(cmd); err != nil {
		return err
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
		err = writeNewFile(path, 0o600, write)
	}
	if err == nil {
		cmd.PrintErrln("Backed up", contents(made)+".")
	}
	return err
}

func contents(m backup.Manifest) string {
	count := func(table, word string) string { return english.Plural(int(m.Rows(table)), word, "") }
	return english.WordSeries([]string{count("issues", "issue"), count("scenarios", "scenario"), count("runs", "run")}, "and")
}
