package triage

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Detail is all about an issue but its runs' records.
type Detail struct {
	Subject
	Thread thread.Thread
	Facts  report.Report
	// Case is what the bug's conclusion is drawn from.
	Case conclude.Case
	// Revision is nil with no scenario. Until a job has stored one it is a draft, with Number 0.
	Revision *store.Revision
	// Runs are those of Revision that count, oldest first. A verdict that the conclusion withholds is withheld here too.
	Runs    []store.RunsOfScenarioRow
	Known   fix.Input
	Summary fix.Summary
	// Events are the newest first.
	Events []store.Event
}

// Read loads the rest of an issue.
func (s Subject) Read(ctx context.Context) (Detail, error) {
	d := Detail{Subject: s}
	var errs [5]error
	d.Thread, errs[0] = s.store.Thread(ctx, d.Issue, d.Repository)
	d.Facts, errs[1] = s.store.GetFacts(ctx, d.Issue.ID)
	d.Case, errs[2] = work.CaseOf(ctx, s.store.Queries, d.Bug)
	d.Events, errs[3] = s.store.EventsOfBug(ctx, d.Bug.ID)
	errs[4] = d.readScenario(ctx)
	if err := errors.Join(errs[:]...); err != nil {
		return Detail{}, fmt.Errorf("loading issue %d: %w", d.Issue.ID, err)
	}
	d.Known = d.Case.Known(d.Bug.Strip)
	d.Summary = fix.Derive(d.Known)
	if d.Revision == nil && d.Bug.Outcome == "" {
		d.Revision = drafted(d.Facts)
	}
	return d, nil
}

func (d *Detail) readScenario(ctx context.Context) error {
	if d.Bug.Revision == 0 {
		return nil
	}
	revision, err := d.LoadRevision(ctx, d.Bug.Revision)
	if err != nil {
		return err
	}
	d.Revision = &revision
	d.Runs, err = d.siftedRuns(ctx, d.Case, revision)
	return err
}

// RunsOfRevision lists the runs of a revision that count, oldest first.
func (s Subject) RunsOfRevision(ctx context.Context, number int32) ([]store.RunsOfScenarioRow, error) {
	revision, err := s.LoadRevision(ctx, number)
	if err != nil {
		return nil, err
	}
	c, err := work.CaseOf(ctx, s.store.Queries, s.Bug)
	if err != nil {
		return nil, err
	}
	return s.siftedRuns(ctx, c, revision)
}

// siftedRuns withholds each verdict that the revision's conclusion does, also of runs that their job has not yet summed up.
func (s Subject) siftedRuns(ctx context.Context, c conclude.Case, revision store.Revision) ([]store.RunsOfScenarioRow, error) {
	runs, err := s.RunsOf(ctx, revision.Scenario)
	if revision.Number != s.Bug.Revision {
		c = c.With(revision.Candidate)
	}
	c.Verdicts, c.Listed = measuredBy(runs).With(c.Verdicts...), true
	concluded := conclude.Conclude(c)
	for i, run := range runs {
		runs[i].Verdict = concluded.Sift(run.Version, run.Verdict)
	}
	return runs, err
}

// drafted gives an issue that waits for a worker something to show.
func drafted(r report.Report) *store.Revision {
	var sketches []draft.Sketch
	// The page of a thread that panics a reader must still show it.
	if panics.Catch(func() error { sketches = reported.Candidates(r, nil); return nil }) != nil || len(sketches) == 0 {
		return nil
	}
	// A run declares its own providers, so a person's edit must not start with the reporter's.
	for _, step := range sketches[0].Scenario.Steps {
		file, err := hcledit.Parse(step.Files[scenario.MainFile])
		if err == nil && file.Remove(func(n *hcledit.Node) bool { return n.Name == "terraform" }) {
			step.Files[scenario.MainFile] = file.String()
		}
	}
	return &store.Revision{Candidate: sketches[0].Candidate}
}
