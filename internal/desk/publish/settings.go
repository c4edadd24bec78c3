package publish

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Mode says whether anything is written to a repository.
type Mode string

// The modes, in the order in which an admin goes through them.
const (
	Off Mode = "off"
	// Preview writes nothing, and shows what would be written.
	Preview Mode = "preview"
	On      Mode = "on"
)

// Settings are a repository's for write-back.
type Settings struct {
	Mode Mode
	// Site is the desk's public URL. With none, comments have no link.
	Site string
	// Labels holds a label for some of States.
	Labels store.Labels
	// Since is when it was turned on. Configure ignores it.
	Since time.Time
}

// States lists what a label can stand for.
func States() []string {
	return []string{
		string(verdict.Reproduced), string(verdict.NotReproduced), string(verdict.NeedsInfo),
		string(fix.Verified), string(fix.Contradicted), string(fix.Regressed), string(workflow.Duplicate),
	}
}

// Load returns a repository's settings.
func Load(ctx context.Context, s *store.Store, repositoryID int64) (Settings, error) {
	row, err := s.GetWriteBack(ctx, repositoryID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Settings{Mode: Off}, nil
	case err != nil:
		return Settings{}, fmt.Errorf("loading the settings for write-back: %w", err)
	case row.OnSince == nil:
		return Settings{Mode: Preview, Site: row.Site, Labels: row.Labels}, nil
	}
	return Settings{Mode: On, Site: row.Site, Labels: row.Labels, Since: *row.OnSince}, nil
}

// maxLabel is GitHub's limit, in characters.
const maxLabel = 50

var plainURL = regexp.MustCompile(`^https?://[\w.:/~%-]{1,200}$`)

// Configure replaces a repository's settings. What it refuses is a triage.RefusalError.
func (p *Publisher) Configure(ctx context.Context, repository store.Repository, s Settings, admin string) error {
	before, err := Load(ctx, p.Store, repository.ID)
	if err != nil {
		return err
	}
	row := store.SaveWriteBackParams{
		RepositoryID: repository.ID, Site: strings.TrimRight(strings.TrimSpace(s.Site), "/"), Labels: store.Labels{}, IsOn: s.Mode == On, ChangedBy: admin,
	}
	for state, label := range s.Labels {
		label = strings.Join(strings.Fields(thread.Clean(label)), " ")
		if !slices.Contains(States(), state) || utf8.RuneCountInString(label) > maxLabel || label == "." || label == ".." {
			return triage.Refuse("A label has at most %d characters, and stands for one of %s.", maxLabel, strings.Join(States(), ", "))
		}
		if label != "" {
			row.Labels[state] = label
		}
	}
	switch _, err := url.Parse(row.Site); {
	case s.Mode == Off:
		return p.Store.DeleteWriteBack(ctx, repository.ID)
	case s.Mode != Preview && s.Mode != On:
		return triage.RefusalError("The mode is off, preview or on.")
	case row.Site != "" && (err != nil || !plainURL.MatchString(row.Site)):
		return triage.RefusalError("Write the desk's address like https://desk.example.com, or leave it empty.")
	case repository.GithubID == nil:
		return triage.RefusalError("This repository is known from saved threads only. Fetch its issues first.")
	case s.Mode == On && before.Mode == Off:
		return triage.RefusalError("Look at the preview before you turn write-back on.")
	case s.Mode == On && p.GitHub.Anonymous():
		return triage.RefusalError("Writing needs REPRODESK_GITHUB_TOKEN or a GitHub App, with write access to issues.")
	}
	if err := errors.Join(p.Store.SaveWriteBack(ctx, row), p.Store.RetryPublications(ctx, repository.ID)); err != nil {
		return fmt.Errorf("storing the settings for write-back: %w", err)
	}
	return nil
}

// Samples returns what would be written on a repository's newest issues that have a result.
func Samples(ctx context.Context, s *store.Store, repositoryID int64, settings Settings) ([]Answer, error) {
	const most = 5
	ids, err := s.IssuesWithResults(ctx, store.IssuesWithResultsParams{RepositoryID: repositoryID, Most: most})
	answers := make([]Answer, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		var subject triage.Subject
		if subject, err = triage.Open(ctx, s, ids[i], workflow.Admins); err == nil {
			answers[i], err = answerOn(ctx, s, subject, settings)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("making the preview: %w", err)
	}
	return answers, nil
}
