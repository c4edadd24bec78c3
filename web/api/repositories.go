package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const repositoryPath = "/repositories/{owner}/{name}"

var errNoGitHub = errors.New("this desk is not connected to GitHub")

func (s *Server) repositoryRoutes() {
	const tag = "Repositories"
	route(s, tag, operation{method: http.MethodGet, path: "/repositories", id: "list_repositories", summary: "List the repositories"},
		func(ctx context.Context, _ *none) (*reply[list[repository]], error) {
			rows, err := s.repositories(ctx)
			return listed(rows, err, func(row store.ListRepositoriesRow) repository { return showRepository(ctx, row) })
		})
	route(s, tag, operation{method: http.MethodGet, path: repositoryPath, id: "get_repository", summary: "Get a repository"},
		func(ctx context.Context, in *OnRepository) (*reply[repository], error) {
			return s.repository(ctx, in.fullName())
		})
	route(s, tag, operation{
		method: http.MethodPost, path: "/repositories", id: "add_repository", scope: access.Admin, status: http.StatusAccepted, summary: "Follow a repository, and fetch its issues",
	}, s.addRepository)
	route(s, tag, operation{
		method: http.MethodPut, path: repositoryPath + "/settings", id: "set_repository_settings", scope: access.Admin, summary: "Replace a repository's settings",
	}, s.configureRepository)
	route(s, tag, operation{method: http.MethodPost, path: repositoryPath + "/sync", id: "sync_repository", scope: access.Admin, summary: "Have a worker sync it now"},
		func(ctx context.Context, in *OnRepository) (*none, error) {
			return nil, s.manage(ctx, *in, func(r store.Repository) error { return s.Syncer.SyncSoon(ctx, r.ID) })
		})
	route(s, tag, operation{
		method: http.MethodDelete, path: repositoryPath, id: "remove_repository", scope: access.Admin, summary: "Delete the desk's copy, with its bugs and runs",
	}, func(ctx context.Context, in *OnRepository) (*none, error) {
		return nil, s.manage(ctx, *in, func(r store.Repository) error { return s.Syncer.Remove(ctx, r.ID) })
	})
}

// OnRepository names the repository of an operation.
type OnRepository struct {
	Owner string `path:"owner"`
	Name  string `path:"name"`
}

func (r OnRepository) fullName() string { return thread.Clean(r.Owner + "/" + r.Name) }

type repositorySettings struct {
	Provider string        `json:"provider,omitempty" doc:"Left out where each thread says."`
	Engine   record.Engine `json:"engine,omitempty"`
	Floor    string        `json:"version_floor,omitempty" doc:"The oldest version that is run unasked."`
}

type repository struct {
	Name        string             `json:"name" doc:"As owner/name."`
	Private     bool               `json:"private"`
	Settings    repositorySettings `json:"settings"`
	Issues      int64              `json:"issues"`
	OpenIssues  int64              `json:"open_issues"`
	Syncing     bool               `json:"syncing"`
	SyncedAt    *time.Time         `json:"synced_at,omitempty"`
	SyncProblem string             `json:"sync_problem,omitempty" doc:"Only with the scope admin."`
}

func showRepository(ctx context.Context, row store.ListRepositoriesRow) repository {
	r := row.Repository
	if !callerOf(ctx).May(access.Admin) {
		row.Problem = ""
	}
	return repository{r.Name, r.Private, repositorySettings{r.Provider, r.Engine, r.VersionFloor}, row.Issues, row.Open, row.Progress != "", row.SyncedAt, row.Problem}
}

// repositories returns those that the caller may see.
func (s *Server) repositories(ctx context.Context) ([]store.ListRepositoriesRow, error) {
	rows, err := s.Store.ListRepositories(ctx, store.ListRepositoriesParams{Audience: audience(ctx)})
	if err != nil {
		return nil, fmt.Errorf("listing the repositories: %w", err)
	}
	return slices.DeleteFunc(rows, func(row store.ListRepositoriesRow) bool {
		onlyInHiddenFiles := row.Repository.GithubID == nil && row.Issues == 0
		return (row.Repository.Private || onlyInHiddenFiles) && audience(ctx) == workflow.Everybody
	}), nil
}

func (s *Server) openRepository(ctx context.Context, name string) (store.ListRepositoriesRow, error) {
	rows, err := s.repositories(ctx)
	for _, row := range rows {
		if strings.EqualFold(row.Repository.Name, name) {
			return row, nil
		}
	}
	if err == nil {
		err = store.ErrNotFound
	}
	return store.ListRepositoriesRow{}, err
}

func (s *Server) repository(ctx context.Context, name string) (*reply[repository], error) {
	row, err := s.openRepository(ctx, name)
	return answer(showRepository(ctx, row), err)
}

// manage runs an admin's act, which needs the desk's connection to GitHub.
func (s *Server) manage(ctx context.Context, in OnRepository, do func(store.Repository) error) error {
	row, err := s.openRepository(ctx, in.fullName())
	switch {
	case err != nil:
		return err
	case s.Syncer == nil:
		return refusal(errNoGitHub)
	}
	return do(row.Repository)
}

type newRepository struct {
	Name     string             `json:"name" doc:"As owner/name, or its URL."`
	Settings repositorySettings `json:"settings,omitzero"`
}

func (s *Server) addRepository(ctx context.Context, in *struct{ Body newRepository }) (*reply[repository], error) {
	if s.Syncer == nil {
		return nil, refusal(errNoGitHub)
	}
	lookup, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	added, err := s.Syncer.Add(lookup, in.Body.Name, in.Body.Settings.chosen())
	if err != nil {
		return nil, refusal(err)
	}
	if err := s.Syncer.SyncSoon(ctx, added.ID); err != nil {
		return nil, err
	}
	return s.repository(ctx, added.Name)
}

func (r repositorySettings) chosen() githubsync.Settings {
	return githubsync.Settings{Provider: r.Provider, Engine: r.Engine, Floor: r.Floor}
}

func (s *Server) configureRepository(ctx context.Context, in *struct {
	OnRepository
	Body repositorySettings
},
) (*reply[repository], error) {
	settings, err := in.Body.chosen().Checked()
	if err != nil {
		return nil, refusal(err)
	}
	if err := s.manage(ctx, in.OnRepository, func(r store.Repository) error { return s.Syncer.Configure(ctx, r.ID, settings) }); err != nil {
		return nil, err
	}
	return s.repository(ctx, in.fullName())
}
