package backlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	profiles "github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/version"
)

// The allowances of an estimate. They are round and on the high side: a bug that
// has no configuration takes no run at all.
const (
	// RunsToPrepare is for the drafts that are tried and for the reduction.
	RunsToPrepare = 8
	localRun      = 2 * time.Second
	simulatedRun  = 20 * time.Second
	download      = 30 * time.Second
)

// Builds knows a provider's builds. The toolchain does.
type Builds interface {
	Versions(ctx context.Context, engine record.Engine, provider string) ([]string, error)
	Has(provider, version string) bool
}

// Estimate is what a pass over a repository's backlog would cost.
type Estimate struct {
	Bugs, Runs int
	// Downloads counts the builds that are not in this host's cache.
	Downloads int
	// Time is that of one worker, on one bug at a time.
	Time time.Duration
	// Floor is the version floor of the repository's provider.
	Floor string

	repositoryID int64
	// issueIDs are grouped by build, so that each is fetched once, newest first.
	issueIDs []int64
}

type build struct{ provider, version string }

// Plan estimates a pass over the open bugs that have never run.
func Plan(ctx context.Context, s *store.Store, builds Builds, repository store.Repository) (Estimate, error) {
	bugs, err := s.BacklogBugs(ctx, repository.ID)
	if err != nil {
		return Estimate{}, fmt.Errorf("listing the backlog: %w", err)
	}
	e := Estimate{Bugs: len(bugs), repositoryID: repository.ID}
	listed, needed, first := map[string][]string{}, map[build]bool{}, map[int64]build{}
	for _, bug := range bugs {
		all, known := listed[bug.Provider]
		if !known {
			all, err = builds.Versions(ctx, repository.Engine, bug.Provider)
			if err != nil && !errors.Is(err, toolchain.ErrUnknownProvider) {
				return Estimate{}, fmt.Errorf("listing the builds of %s: %w", bug.Provider, err)
			}
			listed[bug.Provider] = all
		}
		e.issueIDs = append(e.issueIDs, bug.IssueID)
		if versions := ends(all, bug.ReportedVersion, repository.Floor(all)); len(versions) > 0 {
			first[bug.IssueID] = build{bug.Provider, versions[0]}
			for _, v := range versions {
				needed[build{bug.Provider, v}] = true
			}
			e.addRuns(bug.Provider, RunsToPrepare+len(versions))
		}
	}
	e.Floor = repository.Floor(listed[repository.Provider])
	for b := range needed {
		if !builds.Has(b.provider, b.version) {
			e.Downloads, e.Time = e.Downloads+1, e.Time+download
		}
	}
	slices.SortStableFunc(e.issueIDs, func(a, b int64) int {
		return cmp.Or(cmp.Compare(first[a].provider, first[b].provider), version.Compare(first[b].version, first[a].version))
	})
	return e, nil
}

func (e *Estimate) addRuns(provider string, runs int) {
	each := localRun
	if profiles.Of(provider).Evidence == record.Simulated {
		each = simulatedRun
	}
	e.Runs, e.Time = e.Runs+runs, e.Time+time.Duration(runs)*each
}

// ends returns the build nearest to the reported version, and the newest. Only
// the reported version itself may be below the floor.
func ends(all []string, reported, floor string) []string {
	builds := slices.DeleteFunc(slices.Clone(all), func(v string) bool {
		return v != reported && (version.IsPrerelease(v) || version.Less(v, floor))
	})
	if len(builds) == 0 {
		return nil
	}
	last := len(builds) - 1
	at, _ := slices.BinarySearchFunc(builds, cmp.Or(reported, builds[last]), version.Compare)
	return slices.Compact([]string{builds[min(at, last)], builds[last]})
}
