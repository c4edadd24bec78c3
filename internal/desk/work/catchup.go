package work

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// catchUp runs the versions that were asked for, and those that a changed
// simulator rule made stale. It leaves the rest alone, whose builds may be long evicted.
func (j *job) catchUp(ctx context.Context) error {
	due, err := j.memory.stale(ctx, j.Candidate.Scenario.Hash(), j.Verdicts)
	if err != nil {
		return err
	}
	due = append(due, j.stillWanted()...)
	if len(due) == 0 {
		return nil
	}
	before := j.Verdicts
	if err := j.rerun(ctx, lab.Selection{List: withNeighbours(due, before)}); err != nil {
		return err
	}
	switch {
	case j.Candidate == nil || len(j.bug.Pinned) > 0:
	case j.Verdicts.Shown() && needsPort(due, j.Verdicts):
		return j.port(ctx, due)
	case j.Verdicts.Boundaries() != before.Boundaries():
		return j.narrow(ctx)
	}
	return nil
}

// port gives the scenario a variant for a major that has renamed its arguments, and measures what that makes from the start.
func (j *job) port(ctx context.Context, due []string) error {
	options := j.options
	options.Versions = lab.Selection{List: version.Sorted(slices.Concat(due, judgedVersions(j.Verdicts)))}
	ported, err := reproduce.Port(ctx, j.Case, j.Reproducer.Bench(j.Case, options))
	if err != nil || len(ported.Verdicts) > 0 {
		return err
	}
	j.note = "Ported to a new major."
	return j.advance(ctx, ported, options.Versions)
}

// needsPort reports whether one of the versions ran with no verdict, in a major
// beyond all that have one.
func needsPort(versions []string, strip verdict.Strip) bool {
	judged := judgedVersions(strip)
	return slices.ContainsFunc(strip.Measured(verdict.Untestable), func(v string) bool {
		return slices.Contains(versions, v) && version.Major(v) > version.Major(judged[len(judged)-1])
	})
}

func judgedVersions(strip verdict.Strip) []string {
	return version.Sorted(slices.Concat(strip.Measured(verdict.Affected), strip.Measured(verdict.NotAffected)))
}

// narrow bisects where a new boundary has builds in it that were not run.
func (j *job) narrow(ctx context.Context) error {
	releases, err := j.Store.ReleasesOfProvider(ctx, j.Candidate.Scenario.Provider)
	if err != nil {
		return fmt.Errorf("loading the releases: %w", err)
	}
	b := j.Verdicts.Boundaries()
	if !slices.ContainsFunc(releases, func(r store.Release) bool {
		_, tried := j.Verdicts.Cell(r.Version)
		return r.HasBuild && !tried && b.FixedIn != "" && version.Less(b.FixedAfter, r.Version) && version.Less(r.Version, b.FixedIn)
	}) {
		return nil
	}
	return j.rerun(ctx, lab.Selection{Floor: j.options.Versions.Floor})
}

func (j *job) stillWanted() []string {
	return slices.DeleteFunc(slices.Clone(j.bug.Wanted), func(v string) bool {
		cell, _ := j.Verdicts.Cell(v)
		return cell.Measured || slices.Contains(j.slips, v)
	})
}

// withNeighbours adds the measured versions on either side of each, so that a
// new boundary is run twice, and an affected one, without which a clean run under
// simulation means nothing.
func withNeighbours(versions []string, strip verdict.Strip) []string {
	all := slices.Clone(versions)
	affected := strip.Measured(verdict.Affected)
	judged := judgedVersions(strip)
	for _, v := range versions {
		at, _ := slices.BinarySearchFunc(judged, v, version.Compare)
		all = append(all, judged[max(at-1, 0):min(at+1, len(judged))]...)
	}
	return version.Sorted(append(all, affected[max(len(affected)-1, 0):]...))
}

// dropSlips forgets the versions that could not be run, and that neither a source, a release nor the thread knows.
func (j *job) dropSlips(ctx context.Context) {
	unrun := func(c verdict.Cell) bool {
		named := slices.ContainsFunc(j.Claims, func(said claim.Claim) bool { return said.Version == c.Version })
		return !c.Measured && slices.Contains(j.bug.Wanted, c.Version) && !named && c.Version != j.bug.ReportedVersion
	}
	if !slices.ContainsFunc(j.Verdicts, unrun) {
		return
	}
	listed, errListed := j.Toolchain.Releases(ctx, j.options.Engine, j.bug.Provider)
	stored, errStored := j.Store.ReleasesOfProvider(ctx, j.bug.Provider)
	if errListed != nil || errStored != nil {
		return // It may exist.
	}
	exists := slices.Clone(j.bug.Pinned)
	for _, r := range listed {
		exists = append(exists, r.Version)
	}
	for _, r := range stored {
		exists = append(exists, r.Version)
	}
	j.Verdicts = slices.DeleteFunc(slices.Clone(j.Verdicts), func(c verdict.Cell) bool {
		slip := unrun(c) && !slices.Contains(exists, c.Version)
		if slip {
			j.slips = append(j.slips, c.Version)
		}
		return slip
	})
}
