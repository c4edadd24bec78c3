package investigate

import (
	"context"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
)

func (j *job) blame(ctx context.Context) error {
	s, err := j.loadBug(ctx, *j.BugID, true)
	if err != nil {
		return err
	}
	blame, err := j.builds.Blame(ctx, s.Case, j.Base, j.Head)
	if err != nil {
		return err
	}
	j.Blame, j.Summary = &blame, blame.Sentence()
	c, later := claim.Claim{Kind: claim.Introduced, Quote: j.Summary}, j.Head
	if blame.Fixes {
		c.Kind, later = claim.Fixed, j.Base
	}
	c.Version, _ = version.Parse(later) // A branch has none.
	var claims []claim.Claim
	if found := blame.Commits[0]; len(blame.Commits) == 1 {
		if c.PullRequest, c.URL = int(found.PullRequest), j.link("commit", found.Hash); c.PullRequest > 0 {
			c.URL = j.link("pull", c.PullRequest)
		}
		claims = append(claims, c)
	}
	j.about(ctx, s, commits.Checked{Named: true}, func(tx *store.Tx) error { return setClaims(ctx, tx, s, "blame "+string(c.Kind), claims) })
	return nil
}

// link returns the address of a commit or a pull request on GitHub, or "" with no connected repository.
func (j *job) link(kind string, name any) string {
	if j.GitHub == nil || !j.Repository.HasSource() {
		return ""
	}
	return fmt.Sprintf("%s/%s/%s/%v", j.GitHub.URL(), j.Repository.Name, kind, name)
}

// setClaims replaces what one kind of investigation has measured of a bug, and derives what follows.
func setClaims(ctx context.Context, tx *store.Tx, s subject, origin string, claims []claim.Claim) error {
	for i := range claims {
		claims[i].Source, claims[i].Role, claims[i].At = claim.Measured, claim.Bot, time.Now()
	}
	if err := tx.SetClaims(ctx, s.issue.ID, origin, claims); err != nil {
		return err
	}
	_, err := work.Refresh(ctx, tx, s.row.ID)
	return err
}
