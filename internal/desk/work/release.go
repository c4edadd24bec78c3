package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Released notes that a provider has released these versions; a tag that is no
// version is passed over. Claims count at once. Scenarios run on a release as soon
// as a poll finds its build.
func Released(ctx context.Context, tx *store.Tx, provider string, tags ...string) error {
	var versions []string
	for _, tag := range tags {
		if v, err := version.Parse(tag); err == nil {
			versions = append(versions, v)
		}
	}
	if err := tx.Serialize(ctx, "releases of "+provider); err != nil {
		return err
	}
	news, err := tx.NoteReleases(ctx, store.NoteReleasesParams{Provider: provider, Versions: versions})
	if err == nil && len(news) > 0 {
		if err = follow(ctx, tx, provider, nil); err == nil {
			err = tx.Enqueue(ctx, store.PollReleasesArgs{Provider: provider}, nil)
		}
	}
	if err != nil {
		return fmt.Errorf("noting the releases of %s: %w", provider, err)
	}
	return nil
}

// Poll asks the sources for the builds of one provider, or of all that have
// scenarios, and queues those scenarios on each new one.
func (t *Worker) Poll(ctx context.Context, only string) error {
	providers, err := t.Store.ProvidersToTrack(ctx, only)
	if err != nil {
		return fmt.Errorf("listing the providers to poll: %w", err)
	}
	var errs []error
	for _, p := range providers {
		_, err := t.Toolchain.Poll(ctx, record.Engine(p.Engine), p.Provider)
		if err == nil {
			err = t.noteBuilds(ctx, record.Engine(p.Engine), p.Provider)
		}
		if err != nil && !errors.Is(err, toolchain.ErrUnknownProvider) {
			errs = append(errs, fmt.Errorf("polling for releases of %s: %w", p.Provider, err))
		}
	}
	return errors.Join(errs...)
}

// noteBuilds stores which versions of a provider the sources have.
func (t *Worker) noteBuilds(ctx context.Context, engine record.Engine, provider string) error {
	releases, err := t.Toolchain.Releases(ctx, engine, provider)
	if err != nil {
		return err
	}
	var versions, withdrawn []string
	for _, r := range releases {
		if versions = append(versions, r.Version); r.Withdrawn {
			withdrawn = append(withdrawn, r.Version)
		}
	}
	return t.Store.InTx(ctx, func(tx *store.Tx) error { return t.storeBuilds(ctx, tx, provider, versions, withdrawn) })
}

func (t *Worker) storeBuilds(ctx context.Context, tx *store.Tx, provider string, versions, withdrawn []string) error {
	if err := tx.Serialize(ctx, "releases of "+provider); err != nil {
		return err
	}
	known, err := tx.ReleasesOfProvider(ctx, provider)
	if err != nil {
		return err
	}
	news, err := tx.NoteReleases(ctx, store.NoteReleasesParams{Provider: provider, Versions: versions, HasBuild: true})
	if err == nil {
		err = tx.SetWithdrawn(ctx, store.SetWithdrawnParams{Provider: provider, Versions: withdrawn})
	}
	if err != nil || len(news) == 0 {
		return err
	}
	news = fresh(news, known)
	if err := follow(ctx, tx, provider, news); err != nil {
		return err
	}
	return t.checkReleases(ctx, tx, provider, news)
}

// checkReleases queues a release check of each new release, if the desk has the provider's source to tell what changed.
func (t *Worker) checkReleases(ctx context.Context, tx *store.Tx, provider string, versions []string) error {
	repository, err := tx.SourceOf(ctx, provider)
	if _, checkedOut := t.Toolchain.Checkout(provider); !checkedOut && repository.ID == 0 {
		return err
	}
	for i := 0; err == nil && i < len(versions); i++ {
		_, err = tx.Investigate(ctx, store.AddInvestigationParams{
			Kind: workflow.ReleaseCheck, Provider: provider, RepositoryID: repository.Key(), Head: versions[i],
		})
	}
	return err
}

// maxFresh bounds what one poll sets off. Bisection finds what lies below.
const maxFresh = 5

// fresh picks the new releases from the new builds: those that were announced, and
// those beyond the newest build of their major line or of all. The first listing,
// or a source that comes into reach with years of old builds, sets nothing off.
func fresh(news []string, known []store.Release) []string {
	newest, top := map[int]string{}, -1
	announced := map[string]bool{}
	for _, r := range known {
		announced[r.Version] = !r.HasBuild
		if major := version.Major(r.Version); r.HasBuild && version.Less(newest[major], r.Version) {
			newest[major], top = r.Version, max(top, major)
		}
	}
	picked := slices.DeleteFunc(version.Sorted(news), func(v string) bool {
		major := version.Major(v)
		beyond := major > top || (newest[major] != "" && version.Less(newest[major], v))
		return top < 0 || (!beyond && !announced[v])
	})
	return picked[max(0, len(picked)-maxFresh):]
}

// follow derives each bug of the provider anew, and queues its scenario on the
// given versions and on those that it was waiting for.
func follow(ctx context.Context, tx *store.Tx, provider string, versions []string) error {
	ids, err := tx.BugsToTrack(ctx, provider)
	if err != nil {
		return err
	}
	built, err := tx.BuiltVersions(ctx, provider)
	if err != nil {
		return err
	}
	for _, id := range ids {
		bug, err := Refresh(ctx, tx, id)
		if err != nil {
			return err
		}
		due := slices.DeleteFunc(slices.Concat(versions, bug.Wanted), func(v string) bool {
			cell, _ := bug.Measured.Cell(v)
			return cell.Measured || !slices.Contains(built, v)
		})
		if len(due) == 0 || bug.Revision == 0 || bug.Ruling != "" || bug.Outcome == verdict.NeedsAssertion ||
			(bug.Work.Busy() && len(versions) == 0) {
			continue
		}
		for _, v := range versions {
			if err := tx.AddEvent(ctx, store.AddEventParams{BugID: id, Kind: workflow.EventRelease, Version: v}); err != nil {
				return err
			}
		}
		if err := tx.RequestWork(ctx, id, store.Request{Versions: due, Ends: true, Priority: workflow.ForRelease}); err != nil {
			return err
		}
	}
	return nil
}
