package githubsync

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	// roleLife is how long a role that was taken away on GitHub may last here.
	roleLife = 10 * time.Minute
	// doubtLife is how long somebody has no role after GitHub has failed to tell it.
	doubtLife   = time.Minute
	roleTimeout = 10 * time.Second
)

// roleNames are the schema's, by github.Role.
var roleNames = []string{"none", "reader", "maintainer", "admin"}

// Access is what one person may do.
type Access struct {
	// Roles is by the desk's id of a repository.
	Roles map[int64]github.Role
	// Audience is Members if they may read every private repository.
	Audience workflow.Audience
}

// AccessOf returns somebody's roles, and asks GitHub for those that have grown old.
// A repository that only a saved thread names gives no role, since anybody could create one with that name.
func (f *Syncer) AccessOf(ctx context.Context, who github.User) (Access, error) {
	rows, err := f.Store.RolesOf(ctx, who.ID)
	var asking errgroup.Group
	asking.SetLimit(4)
	for i, row := range rows {
		if row.Role == "" && row.OnGithub {
			asking.Go(func() (err error) {
				rows[i].Role, err = f.askRole(ctx, row, who)
				return err
			})
		}
	}
	if err == nil {
		err = asking.Wait()
	}
	if err != nil {
		return Access{}, fmt.Errorf("loading the roles of %s: %w", who.Login, err)
	}
	access := Access{Roles: map[int64]github.Role{}, Audience: workflow.Members}
	for _, row := range rows {
		access.Roles[row.ID] = github.Role(max(slices.Index(roleNames, row.Role), 0))
		if row.Private && access.Roles[row.ID] < github.Reader {
			access.Audience = workflow.Everybody
		}
	}
	return access, nil
}

func (f *Syncer) askRole(ctx context.Context, repository store.RolesOfRow, who github.User) (string, error) {
	askCtx, cancel := context.WithTimeout(ctx, roleTimeout)
	defer cancel()
	life := roleLife
	role, err := f.GitHub.Role(askCtx, repository.Name, who)
	if err != nil {
		slog.Warn("GitHub did not tell a role, so there is none for now", "error", err)
		life = doubtLife
	}
	// Everybody is a reader of a public repository. That is not stored, since the repository may turn private.
	if role == github.Reader && !repository.Private {
		role = github.NoRole
	}
	row := store.SaveRoleParams{GithubID: who.ID, RepositoryID: repository.ID, Role: roleNames[role], ExpiresAt: time.Now().Add(life)}
	return row.Role, f.Store.SaveRole(ctx, row)
}
