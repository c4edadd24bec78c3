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
	Mode Mode `json:"mode"`
	// Site is the desk's public URL. With none, comments have no link.
	Site string `json:"site,omitempty" doc:"The desk's public URL. With none, comments have no link."`
	// Labels holds a label for some of States.
	Labels map[string]string `json:"labels,omitempty" doc:"A label for any of the states."`
	// Since is when it was turned on. Configure ignores it.
	Since time.Time `json:"-"`
}

// States lists what a label can stand for.
func States() []string {
	return []string{
		string(verdict.Reproduced), string(verdict.NotReproduced), string(verdict.NeedsInfo),
		string(fix.Verified), string(fix.Contradicted), string(fix.Regressed), string(workflow.Duplicate),
	}
}

// Settings returns a repository's settings.
func (p *Publisher) Settings(ctx context.Context, repositoryID int64) (Settings, error) {
	row, err := p.Store.GetWriteBack(ctx, repositoryID)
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
	before, err := p.Settings(ctx, repository.ID)
	if err != nil {
		return err
	}
	row := store.SaveWriteBackParams{
		RepositoryID: repository.ID, Site: strings.TrimRight(strings.TrimSpace(s.Site), "/"),
		Labels: store.Labels{}, IsOn: s.Mode == On, ChangedBy: admin,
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

// Status is how write-back stands on one repository.
type Status struct {
	Settings Settings  `json:"settings"`
	States   []string  `json:"states" doc:"What a label can stand for."`
	OnSince  time.Time `json:"on_since,omitzero" required:"false"`
	Preview  []Sample  `json:"preview" doc:"What would stand on the newest few issues that have a result. Empty while it is off."`
	Problems []Problem `json:"problems" doc:"The last few writes that failed."`
}

// Sample is what would be written on one issue.
type Sample struct {
	IssueID int64    `json:"issue_id"`
	Number  int32    `json:"number"`
	Title   string   `json:"-"`
	Summary string   `json:"summary" doc:"The Markdown of the comment that is kept up to date."`
	Posts   bool     `json:"posts" doc:"Whether the summary is worth a comment. If not, it only corrects one that is there."`
	Call    string   `json:"call,omitempty" doc:"What a person is asked to do."`
	Labels  []string `json:"labels"`
}

// Problem is why a write on an issue failed.
type Problem struct {
	IssueID int64  `json:"issue_id"`
	Number  int32  `json:"number"`
	Problem string `json:"problem"`
}

// Status returns a repository's settings, with a preview and the last problems unless write-back is off.
func (p *Publisher) Status(ctx context.Context, repositoryID int64) (Status, error) {
	settings, err := p.Settings(ctx, repositoryID)
	status := Status{Settings: settings, States: States(), OnSince: settings.Since}
	if err != nil || settings.Mode == Off {
		return status, err
	}
	problems, errProblems := p.Store.PublicationProblems(ctx, repositoryID)
	for _, row := range problems {
		status.Problems = append(status.Problems, Problem(row))
	}
	ids, err := p.Store.IssuesWithResults(ctx, store.IssuesWithResultsParams{RepositoryID: repositoryID, Most: 5})
	for i := 0; err == nil && i < len(ids); i++ {
		var subject triage.Subject
		var a Answer
		if subject, err = triage.Open(ctx, p.Store, ids[i], workflow.Admins); err == nil {
			a, err = answerOn(ctx, p.Store, subject, settings)
		}
		status.Preview = append(status.Preview, Sample{ids[i], a.Issue.Number, a.Issue.Title, a.Summary, a.Opens, a.Call.Text, a.Labels})
	}
	return status, errors.Join(errProblems, err)
}
