package jobs

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	advertiseEvery = 20 * time.Second
	// patience is how long a worker leaves jobs to others before it takes one and
	// downloads its build. It is about what a large download costs.
	patience = 15 * time.Second
)

// affinity makes a worker prefer the builds that it has. It passes over a job
// whose builds another worker has, but only for a while: past that, the other is
// evidently busy, and a second copy of the build is worth having.
type affinity struct {
	worker    string
	store     *store.Store
	toolchain *toolchain.Toolchain

	mu sync.Mutex
	// The first and the last of the passes since this worker took a job, or was idle.
	firstPass, lastPass time.Time
}

func buildName(provider, version string) string { return provider + " " + version }

// advertise tells the others what this worker has, until ctx ends.
func (a *affinity) advertise(ctx context.Context) {
	for {
		var builds []string
		for _, b := range a.toolchain.Cached() {
			builds = append(builds, buildName(b.Name, b.Version))
		}
		if err := a.store.SetWorkerBuilds(ctx, store.SetWorkerBuildsParams{Worker: a.worker, Builds: builds}); err != nil && ctx.Err() == nil {
			slog.Warn("could not tell the other workers which builds are here", "error", err)
		}
		select {
		case <-time.After(advertiseEvery):
		case <-ctx.Done():
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			_ = a.store.ForgetWorkerBuilds(ctx, a.worker) // Others ignore the entry after a minute anyway.
			cancel()
			return
		}
	}
}

// passes reports whether to leave the bug's job to another worker. It is false for a person's request, and after any error.
func (a *affinity) passes(ctx context.Context, bugID int64, priority workflow.Priority, now time.Time) bool {
	pass := priority > workflow.ForPerson && a.anotherHas(ctx, bugID)
	a.mu.Lock()
	defer a.mu.Unlock()
	if now.Sub(a.lastPass) > patience {
		a.firstPass = now
	}
	a.lastPass = time.Time{}
	if pass = pass && now.Sub(a.firstPass) < patience; pass {
		a.lastPass = now
	}
	return pass
}

// anotherHas looks at the builds that the job starts with: a release's, else the reported one.
func (a *affinity) anotherHas(ctx context.Context, bugID int64) bool {
	bug, err := a.store.GetBug(ctx, bugID)
	if err != nil {
		return false
	}
	versions := slices.Concat(bug.Wanted, bug.Pinned)
	if len(versions) == 0 && bug.ReportedVersion != "" {
		versions = []string{bug.ReportedVersion}
	}
	var lacking []string
	for _, v := range versions {
		if !a.toolchain.Has(bug.Provider, v) {
			lacking = append(lacking, buildName(bug.Provider, v))
		}
	}
	if len(lacking) == 0 {
		return false
	}
	has, err := a.store.AnotherWorkerHas(ctx, store.AnotherWorkerHasParams{Worker: a.worker, Builds: lacking})
	return has && err == nil
}
