package githubsync

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func (s *syncRun) fetchRepository(ctx context.Context) error {
	found, err := s.lookUp(ctx, s.repository)
	if err != nil {
		return err
	}
	if s.repository.GithubID == nil && !strings.EqualFold(found.Name, s.repository.Name) {
		return fmt.Errorf("%s has moved to %s: add it by that name", s.repository.Name, found.Name)
	}
	return s.save(ctx, "Found "+found.Name, func(w *writer) error {
		s.repository, err = w.identify(ctx, found, asked)
		return err
	})
}

func (s *syncRun) fetchMilestones(ctx context.Context) error {
	before, err := s.Store.MilestonesOfRepository(ctx, s.repository.ID)
	if err != nil {
		return err
	}
	milestones, err := s.GitHub.Milestones(ctx, s.repository.Name)
	if err != nil {
		return err
	}
	var gone []int64
	for _, old := range before {
		if !slices.ContainsFunc(milestones, func(m github.Milestone) bool { return m.ID == old.GithubID }) {
			gone = append(gone, old.GithubID)
		}
	}
	return s.save(ctx, "Fetched the milestones", func(w *writer) error {
		return errors.Join(w.deleteMilestones(ctx, gone...), w.saveMilestones(ctx, milestones...))
	})
}

func (s *syncRun) fetchReleases(ctx context.Context) error {
	before, err := s.Store.GithubReleaseIDs(ctx, s.repository.ID)
	if err != nil {
		return err
	}
	releases, err := s.GitHub.Releases(ctx, s.repository.Name, s.full())
	if err != nil {
		return err
	}
	return s.save(ctx, "Fetched the releases", func(w *writer) error {
		for _, id := range before {
			if s.full() && !slices.ContainsFunc(releases, func(r github.Release) bool { return r.ID == id && r.Version() != "" }) {
				if err := w.deleteRelease(ctx, id); err != nil {
					return err
				}
			}
		}
		return w.saveReleases(ctx, releases...)
	})
}

func (s *syncRun) fetchChangelogs(ctx context.Context) error {
	gone, err := s.Store.ChangelogFiles(ctx, s.repository.ID)
	if err != nil {
		return err
	}
	files, err := s.GitHub.Changelogs(ctx, s.repository.Name)
	if err != nil {
		return err
	}
	if s.place.Changelogs == nil {
		s.place.Changelogs = map[string]string{}
	}
	for _, file := range files {
		gone = slices.DeleteFunc(gone, func(path string) bool { return path == file.Path })
		if s.place.Changelogs[file.Path] == file.SHA {
			continue
		}
		text, err := s.GitHub.Read(ctx, s.repository.Name, file.Path)
		if err != nil {
			return err
		}
		s.place.Changelogs[file.Path] = file.SHA
		lines := changelogLines(thread.Clean(text), s.repository.Name, "")
		if err := s.save(ctx, "Fetched "+file.Path, func(w *writer) error {
			return w.saveChangelog(ctx, file.Path, string(file.URL), lines)
		}); err != nil {
			return err
		}
	}
	for _, path := range gone {
		delete(s.place.Changelogs, path)
		if err := s.save(ctx, "Dropped "+path, func(w *writer) error { return w.saveChangelog(ctx, path, "", nil) }); err != nil {
			return err
		}
	}
	return nil
}

// fetched counts each item once, though pages overlap.
type fetched map[int64]bool

func (f fetched) line(what string, last github.Post) string {
	if last.ID == 0 {
		return "Fetched the " + what
	}
	return fmt.Sprintf("Fetched %s %s, up to %s", comma(len(f)), what, last.UpdatedAt.Format("2 Jan 2006"))
}

func (s *syncRun) fetchIssues(ctx context.Context) error {
	seen, last := fetched{}, github.Post{}
	return s.GitHub.Issues(ctx, s.repository.Name, s.place.Issues, func(page []github.Issue, next github.Cursor) error {
		for _, issue := range page {
			seen[issue.ID], last = true, issue.Post
		}
		s.place.Issues = next
		return s.save(ctx, seen.line("issues and pull requests", last), func(w *writer) error { return w.saveList(ctx, page, s.row.CreatedAt) })
	})
}

func (s *syncRun) fetchComments(ctx context.Context) error {
	seen, last := fetched{}, github.Post{}
	return s.GitHub.Comments(ctx, s.repository.Name, s.place.Comments, func(page []github.Comment, next github.Cursor) error {
		for _, comment := range page {
			seen[comment.ID], last = true, comment.Post
		}
		s.place.Comments = next
		return s.save(ctx, seen.line("comments", last), func(w *writer) error { return w.saveComments(ctx, page, s.row.CreatedAt) })
	})
}

// fetchMaintainers lists them once a day. Where GitHub does not tell, the posts' author_association is all there is.
func (s *syncRun) fetchMaintainers(ctx context.Context) error {
	if s.GitHub.Anonymous() || time.Since(s.place.Maintainers) < 24*time.Hour {
		return nil
	}
	logins, err := s.GitHub.Maintainers(ctx, s.repository.Name)
	if err != nil && !github.IsOutOfReach(err) {
		return err
	}
	s.place.Maintainers = time.Now()
	return s.save(ctx, "Fetched the maintainers", func(w *writer) error {
		return w.tx.SetMaintainers(ctx, store.SetMaintainersParams{ID: s.repository.ID, Maintainers: append([]string{}, logins...)})
	})
}

// fetchLinks finds the issues that were linked to a pull request in GitHub's side bar.
func (s *syncRun) fetchLinks(ctx context.Context) error {
	if s.GitHub.Anonymous() {
		return nil
	}
	linked, next, err := s.GitHub.LinkedIssues(ctx, s.repository.Name, s.place.Links)
	if github.IsOutOfReach(err) {
		slog.Warn("only pull requests that name an issue in their description count as its fix", "error", err)
	} else if err != nil {
		return err
	}
	s.place.Links = next
	return s.save(ctx, "Fetched the pull requests' links", func(w *writer) error {
		var changed []int32
		for number, issues := range linked {
			rows, err := w.tx.SetLinkedIssues(ctx, store.SetLinkedIssuesParams{RepositoryID: s.repository.ID, Number: number, Linked: issues})
			if err != nil {
				return err
			}
			if rows > 0 {
				changed = append(changed, number)
			}
		}
		return errors.Join(w.markFixes(ctx, changed, nil), w.tx.FollowPulls(ctx, w.repository, changed, changed))
	})
}
