package githubsync

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (w *writer) saveMilestones(ctx context.Context, milestones ...github.Milestone) error {
	var changed []int64
	for _, m := range milestones {
		rows, err := w.tx.SaveMilestone(ctx, store.SaveMilestoneParams{
			GithubID: m.ID, RepositoryID: w.repository.ID, URL: string(m.URL), Title: string(m.Title),
			Version: m.Version(), Closed: m.State == "closed", UpdatedAt: m.UpdatedAt,
		})
		if err != nil {
			return fmt.Errorf("storing a milestone: %w", err)
		}
		if rows > 0 {
			changed = append(changed, m.ID)
		}
	}
	return w.markFixes(ctx, nil, changed)
}

func (w *writer) deleteMilestones(ctx context.Context, githubIDs ...int64) error {
	if err := w.tx.DeleteMilestones(ctx, githubIDs); err != nil {
		return err
	}
	return w.markFixes(ctx, nil, githubIDs)
}

// markVersions marks the issues whose milestone is one of these versions, and
// those that the numbers bear on.
func (w *writer) markVersions(ctx context.Context, versions []string, numbers []int32) error {
	if len(versions) == 0 {
		return nil
	}
	milestones, err := w.tx.MilestonesOfRepository(ctx, w.repository.ID)
	if err != nil {
		return err
	}
	var ids []int64
	for _, m := range milestones {
		if slices.Contains(versions, m.Version) {
			ids = append(ids, m.GithubID)
		}
	}
	return w.markFixes(ctx, numbers, ids)
}

func notesOf(releaseID int64) string { return quote(aRelease, releaseID) }

// saveReleases stores releases with their notes, and has the scenarios run on the new ones.
func (w *writer) saveReleases(ctx context.Context, releases ...github.Release) error {
	var changed, published []string
	for _, r := range releases {
		buried, err := w.tx.IsBuried(ctx, store.IsBuriedParams{Kind: aRelease, GithubID: r.ID})
		if err != nil {
			return err
		}
		if buried || r.Version() == "" {
			continue
		}
		rows, err := w.tx.SaveGithubRelease(ctx, store.SaveGithubReleaseParams{
			GithubID: r.ID, RepositoryID: w.repository.ID, Version: r.Version(), Tag: string(r.Tag),
		})
		if err != nil {
			return fmt.Errorf("storing a release: %w", err)
		}
		if published = append(published, r.Version()); rows > 0 {
			changed = append(changed, r.Version())
		}
		// Notes often repeat the changelog under its old "Unreleased" heading.
		lines := changelogLines(string(r.Notes), w.repository.Name, r.Version())
		for n := range lines {
			if lines[n].Version == "" || lines[n].Version == r.Version() {
				lines[n].Version, lines[n].Released = r.Version(), true
			}
		}
		if err := w.saveChangelog(ctx, notesOf(r.ID), string(r.URL), lines); err != nil {
			return err
		}
	}
	if err := w.markVersions(ctx, changed, nil); err != nil {
		return err
	}
	// A release of a Pulumi provider is not a release of the Terraform provider that it wraps.
	if len(published) == 0 || !(claim.Claim{Product: productOf(w.repository)}).About(w.repository.Provider) {
		return nil
	}
	err := work.Released(ctx, w.tx, w.repository.Provider, published...)
	for i := 0; err == nil && i < len(releases); i++ {
		date := store.SetReleaseDateParams{Provider: w.repository.Provider, Version: releases[i].Version(), PublishedAt: releases[i].PublishedAt}
		err = w.tx.SetReleaseDate(ctx, date)
	}
	return err
}

func (w *writer) deleteRelease(ctx context.Context, githubID int64) error {
	versions, err := w.tx.DeleteGithubRelease(ctx, githubID)
	if err != nil {
		return err
	}
	if err := w.saveChangelog(ctx, notesOf(githubID), "", nil); err != nil {
		return err
	}
	return w.markVersions(ctx, versions, nil)
}

// saveChangelog replaces the lines of one file or of one release's notes.
func (w *writer) saveChangelog(ctx context.Context, source, url string, lines []claim.ChangelogLine) error {
	type key struct {
		number  int32
		version string
	}
	before, err := w.tx.ChangelogOfSource(ctx, store.ChangelogOfSourceParams{RepositoryID: w.repository.ID, Source: source})
	if err != nil {
		return fmt.Errorf("loading %s: %w", source, err)
	}
	differing, seen := map[store.ChangelogLine]bool{}, map[key]bool{}
	var rows []store.AddChangelogLinesParams
	for _, l := range lines {
		k := key{int32(l.Number), l.Version} //nolint:gosec // at most nine digits
		if !seen[k] {
			row := store.ChangelogLine{
				RepositoryID: w.repository.ID, Source: source, Number: k.number, Version: l.Version, Released: l.Released, URL: url, Text: l.Text,
			}
			rows, differing[row], seen[k] = append(rows, store.AddChangelogLinesParams(row)), true, true
		}
	}
	for _, row := range before {
		differing[row] = !differing[row]
	}
	var numbers []int32
	var versions []string
	for row, differs := range differing {
		if differs {
			numbers, versions = append(numbers, row.Number), append(versions, row.Version)
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	if err = w.tx.DeleteChangelog(ctx, store.DeleteChangelogParams{RepositoryID: w.repository.ID, Source: source}); err == nil {
		_, err = w.tx.AddChangelogLines(ctx, rows)
	}
	if err != nil {
		return fmt.Errorf("storing %s: %w", source, err)
	}
	return w.markVersions(ctx, versions, numbers)
}

// readChangelog is a variable for the tests, since no changelog is known that makes it panic.
var readChangelog = claim.Changelog

// changelogLines returns no lines if the reader panics. The panic is logged, and the sync goes on.
func changelogLines(text, repository, release string) (lines []claim.ChangelogLine) {
	_ = panics.Catch(func() error { lines = readChangelog(text, repository, release); return nil })
	return lines
}
