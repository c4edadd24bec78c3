package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

func init() { register(newDoctorCommand) }

// checkStatus is how one check went. Only a failure changes the exit status.
type checkStatus string

const (
	statusOK      checkStatus = "ok"
	statusUnused  checkStatus = "unused"
	statusWarning checkStatus = "warning"
	statusFailed  checkStatus = "failed"
)

// finding is one line of the doctor's report. The detail of a bad one names its cure.
type finding struct {
	Check  string      `json:"check"`
	Status checkStatus `json:"status"`
	Detail string      `json:"detail"`
}

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the database, sandbox, sources, disk and GitHub access",
		Long: "Doctor tries all that a desk needs on this host, and says how to cure what is missing. Give it the settings\n" +
			"of 'reprodesk serve' or 'reprodesk worker'. It fetches what they would fetch at first, and migrates nothing.\n" +
			"The exit status is 1 if a check failed; a warning leaves it 0.",
		Example: "  reprodesk doctor\n  docker compose exec worker reprodesk doctor --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return (&doctor{cmd: cmd, asJSON: asJSON}).run() },
	}
	addJSONFlag(cmd, &asJSON)
	addDataDirFlag(cmd)
	addGitHubFlags(cmd)
	return cmd
}

type doctor struct {
	cmd      *cobra.Command
	asJSON   bool
	findings []finding
}

func (d *doctor) run() error {
	d.examine()
	if d.cmd.Context().Err() != nil {
		return errors.New("stopped before all checks had run")
	}
	if d.asJSON {
		if err := writeJSON(d.cmd.OutOrStdout(), d.findings); err != nil {
			return err
		}
	}
	var failed []string
	for _, f := range d.findings {
		if f.Status == statusFailed {
			failed = append(failed, f.Check)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("%s failed: %s", english.Plural(len(failed), "check", ""), strings.Join(failed, ", "))
	}
	return nil
}

// note prints each finding at once, as the next check may take a while.
func (d *doctor) note(check string, status checkStatus, format string, args ...any) {
	if d.cmd.Context().Err() != nil {
		return
	}
	// People paste this report into issues.
	f := finding{check, status, strings.Join(strings.Fields(printable(maskSecrets(fmt.Sprintf(format, args...)))), " ")}
	if d.findings = append(d.findings, f); !d.asJSON {
		fmt.Fprintf(d.cmd.OutOrStdout(), "%-8s %-9s %s\n", f.Status, f.Check, f.Detail)
	}
}
