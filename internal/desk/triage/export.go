package triage

import (
	"context"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// File is something to download.
type File struct {
	Name    string
	Content []byte
}

// NoExportError says why an issue has no such export.
type NoExportError string

func (e NoExportError) Error() string { return string(e) }

// TellingVersion is the reported version if that shows the bug, else the newest
// that does. Where none does, the same choice is made among all that were run.
func (d Detail) TellingVersion() string {
	var ran []string
	for _, run := range d.Runs {
		ran = append(ran, run.Version)
	}
	for _, versions := range [][]string{d.Bug.Strip.Measured(verdict.Affected), version.Sorted(ran)} {
		if slices.Contains(versions, d.Bug.ReportedVersion) {
			return d.Bug.ReportedVersion
		} else if len(versions) > 0 {
			return versions[len(versions)-1]
		}
	}
	return ""
}

// Zip returns the scenario as plain files with a script, pinned to a release or else to TellingVersion.
func (d Detail) Zip(release string) (File, error) {
	options, err := d.exportOptions(release)
	if err != nil {
		return File{}, err
	}
	if release == "" {
		options.Version = d.TellingVersion()
	}
	options.Result = bundle.Result(d.Case)
	content, err := export.Zip(d.Revision.Scenario, options)
	return File{export.Folder(options) + ".zip", content}, exportError(err)
}

// GoTest returns a regression test, which expects what the first fixed version did.
// With no release it is for the provider's newest source.
func (d Detail) GoTest(ctx context.Context, release string) (File, error) {
	options, err := d.exportOptions(release)
	if err != nil {
		return File{}, err
	}
	fixed, _ := d.Bug.Strip.Cell(d.Summary.Boundaries.FixedIn)
	for _, row := range slices.Backward(d.Runs) {
		if options.Fixed == nil && row.Version == fixed.Version && row.Verdict.Kind == fixed.Kind && row.Evidence == fixed.Evidence {
			options.Fixed = new(record.Run)
			if *options.Fixed, err = d.LoadRun(ctx, row.ID); err != nil {
				return File{}, err
			}
		}
	}
	test, err := export.Test(d.Revision.Scenario, options)
	return File{test.Name, test.Source}, exportError(err)
}

func (d Detail) exportOptions(release string) (options export.Options, err error) {
	if d.Bug.Revision == 0 {
		return options, NoExportError("This issue has no scenario to export yet.")
	}
	options = export.Options{Title: d.Issue.Title, URL: d.Issue.URL, Issue: int(d.Issue.Number), Report: d.Issue.ID}
	if release != "" {
		options.Version, err = parseVersion(release)
	}
	return options, err
}

func exportError(err error) error {
	if errors.Is(err, export.ErrUnsupported) {
		return NoExportError("Reprodesk " + err.Error() + ".")
	}
	return err
}
