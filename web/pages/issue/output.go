package issue

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// shownRun is a stored run with its record.
type shownRun struct {
	desk.RunEntry
	Run record.Run
}

// pastedChoice puts what the reporter pasted beside the shown run.
const pastedChoice = "pasted"

// chooseRuns loads the runs that the address asks for. By default they are the
// bug itself beside the reporter's paste, or else beside a healthy version.
func chooseRuns(c *ui.Request, v *issueView) (err error) {
	release := c.QueryParam("version")
	if len(v.attempts(release)) == 0 {
		release = v.TellingVersion()
	}
	if v.Shown, err = loadRun(c, *v, release, c.QueryParam("run")); err != nil {
		return err
	}
	beside := c.QueryParam("beside")
	if b := v.Bug.Strip.Boundaries(); beside == "" && len(v.Facts.Pasted) == 0 && v.Shown != nil && v.Shown.Verdict.Kind == verdict.Affected {
		beside = cmp.Or(b.FixedIn, b.IntroducedAfter)
	}
	v.Beside, err = loadRun(c, *v, beside, "")
	return err
}

// loadRun returns the run with that id, else the one that speaks for the version, else nil.
func loadRun(c *ui.Request, v issueView, release, id string) (*shownRun, error) {
	attempts := v.attempts(release)
	if len(attempts) == 0 {
		return nil, nil
	}
	cell, _ := v.Bug.Strip.Cell(release)
	at := slices.IndexFunc(attempts, func(r desk.RunEntry) bool { return fmt.Sprint(r.ID) == id })
	if at < 0 {
		at = slices.IndexFunc(attempts, func(r desk.RunEntry) bool {
			return r.Verdict.Kind == cell.Kind && r.Evidence == cell.Evidence
		})
	}
	row := attempts[max(at, 0)]
	run, err := v.LoadRun(c.Ctx, row.ID)
	return &shownRun{row, run}, err
}

// attempts returns a version's live records, and the newest of each of the sandbox's attempts.
func (v issueView) attempts(release string) []desk.RunEntry {
	var rows []desk.RunEntry
	for _, row := range v.Runs {
		if row.Version == release {
			rows = slices.DeleteFunc(rows, func(old desk.RunEntry) bool {
				return old.Attempt == row.Attempt && old.Evidence != record.Live && row.Evidence != record.Live
			})
			rows = append(rows, row)
		}
	}
	return rows
}

func attemptName(row desk.RunEntry) string {
	if row.Evidence == record.Live {
		return "Live, by " + row.RecordedBy
	}
	return fmt.Sprint("Attempt ", row.Attempt)
}

// runVersions returns the versions that have a run, oldest first.
func (v issueView) runVersions() (versions []string) {
	for _, row := range v.Runs {
		versions = append(versions, row.Version)
	}
	return slices.Compact(version.Sorted(versions))
}

func (v issueView) outputURL(release string) string {
	return v.url("?version=" + url.QueryEscape(release) + "#output")
}

// neighbourURL leads to the output of the next older or newer version, if there is one.
func (v issueView) neighbourURL(by int) string {
	versions := v.runVersions()
	at := slices.Index(versions, v.Shown.Version) + by
	if at < 0 || at >= len(versions) {
		return ""
	}
	query := url.Values{"version": {versions[at]}}
	if v.Beside != nil {
		query.Set("beside", v.Beside.Version)
	}
	return v.url("?" + query.Encode())
}

// besideStep returns the same step of the run that stands beside the shown one, or nil.
func (v issueView) besideStep(run *shownRun, i int) *record.Step {
	if run != v.Shown || v.Beside == nil || i >= len(v.Beside.Run.Steps) {
		return nil
	}
	return &v.Beside.Run.Steps[i]
}

// telling reports whether a command is the one to read first: the failure, or the last of the symptom's step.
func (v issueView) telling(run record.Run, step, command int) bool {
	if last, failed := run.Steps[len(run.Steps)-1].Failure(); failed {
		return run.Steps[step].Commands[command].Failed && last.Phase == run.Steps[step].Commands[command].Phase
	}
	return step+1 == cmp.Or(v.symptom().Step, len(run.Steps)) && command == len(run.Steps[step].Commands)-1
}

var gistLine = regexp.MustCompile(`(?m)^(Plan: .*|No changes\.|(Apply|Destroy) complete!.*|Import successful!)`)

// gist is a command's result in a few words.
func gist(c record.Command) string {
	if errs := c.Errors(); len(errs) > 0 {
		return strings.ToValidUTF8(errs[0].Summary[:min(len(errs[0].Summary), 90)], "")
	}
	text := gistLine.FindString(c.Output)
	_, counts, found := strings.Cut(text, ": ")
	if found {
		text = counts
	}
	return strings.TrimSuffix(text, ".")
}

// provenance says exactly what ran.
func provenance(r *shownRun) string {
	if r.Evidence == record.Live {
		return fmt.Sprintf("Recorded by %s on a real account, with %s.", r.RecordedBy, r.Run.Engine.Title())
	}
	b := r.Run.Provider
	return fmt.Sprintf("%s %s from %s, SHA-256 %.12s · %s · %.1f s", b.Name, b.Version,
		b.Source, b.SHA256, r.Run.Engine.Title(), r.Run.Duration.Seconds())
}
