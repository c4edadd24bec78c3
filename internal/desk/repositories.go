package desk

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Repositories returns those that the viewer may see. One that only imported files name is as hidden as they are.
func (s Session) Repositories(ctx context.Context) ([]Repository, error) {
	audience := s.Audience
	if s.HasAnywhere(github.Admin) {
		audience = workflow.Admins // An admin of a repository is told how many issues it has in all.
	}
	rows, err := s.store.ListRepositories(ctx, store.ListRepositoriesParams{Audience: audience})
	return slices.DeleteFunc(rows, func(row Repository) bool {
		hidden := row.Repository.Private || row.Repository.GithubID == nil && row.Issues == 0
		return hidden && s.Audience < workflow.Admins && !s.Has(github.Reader, row.Repository.ID)
	}), err
}

// Repository returns the one with that id, or with that name.
func (s Session) Repository(ctx context.Context, id int64, name string) (Repository, error) {
	rows, err := s.Repositories(ctx)
	for _, row := range rows {
		if row.Repository.ID == id || strings.EqualFold(row.Repository.Name, name) {
			return row, nil
		}
	}
	return Repository{}, cmp.Or(err, ErrNotFound)
}

// AddRepository looks a repository up on GitHub, has a worker sync it, and returns its id.
func (s Session) AddRepository(ctx context.Context, name string, settings githubsync.Settings) (int64, error) {
	lookup, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	added, err := s.Syncer.Add(lookup, name, settings)
	if err != nil {
		return 0, triage.Refusal(err)
	}
	return added.ID, s.Syncer.SyncSoon(ctx, added.ID)
}

// BacklogPass is the last pass over a backlog that an admin accepted.
type BacklogPass struct {
	AcceptedBy string    `json:"accepted_by"`
	AcceptedAt time.Time `json:"accepted_at"`
	Paused     bool      `json:"paused"`
	Bugs       int64     `json:"bugs"`
	Done       int64     `json:"done"`
	Reproduced int64     `json:"reproduced"`
	Failed     int64     `json:"failed"`
}

// BacklogPass returns nil if none has been accepted.
func (s Session) BacklogPass(ctx context.Context, r Repository) (*BacklogPass, error) {
	pass, err := s.store.BacklogProgress(ctx, r.Repository.ID)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return new(BacklogPass(pass)), err
}

// EstimateBacklog says what the next pass would cost.
func (s Session) EstimateBacklog(ctx context.Context, r Repository) (backlog.Estimate, error) {
	estimate, err := backlog.Plan(ctx, s.store, s.builds, r.Repository)
	return estimate, triage.Refusal(err)
}

// AcceptBacklog starts a pass, unless it would run more bugs than the admin was shown.
func (s Session) AcceptBacklog(ctx context.Context, r Repository, shown int) error {
	estimate, err := s.EstimateBacklog(ctx, r)
	if err != nil {
		return err
	}
	return backlog.Accept(ctx, s.store, estimate, shown, s.Name)
}

// PauseBacklog pauses a pass, or resumes it.
func (s Session) PauseBacklog(ctx context.Context, r Repository, paused bool) error {
	return backlog.SetPaused(ctx, s.store, r.Repository.ID, paused)
}

// WriteBack returns the use cases that answer on GitHub.
func (d *Desk) WriteBack() *publish.Publisher {
	return &publish.Publisher{Store: d.store, GitHub: d.Syncer.GitHub}
}

// WrappedVersions returns the Terraform provider's version in each of a Pulumi repository's releases, newest first.
func (s Session) WrappedVersions(ctx context.Context, repositoryID int64) ([]WrappedVersion, error) {
	rows, err := s.store.WrappedVersions(ctx, repositoryID)
	slices.SortFunc(rows, func(a, b WrappedVersion) int { return version.Compare(b.Version, a.Version) })
	return rows, err
}

// Deliveries lists the webhook's deliveries, newest first. With before, it lists those older than that delivery.
func (s Session) Deliveries(ctx context.Context, state string, before int64, most int32) ([]Delivery, error) {
	return s.store.RecentDeliveries(ctx, store.RecentDeliveriesParams{Before: cmp.Or(before, math.MaxInt64), State: state, Most: most})
}
