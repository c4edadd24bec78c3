package githubsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/store"
)

// fromTracker is the origin of the claims that pull requests, changelogs and milestones make.
const fromTracker = "github"

// productOf returns the product that a repository's own versions belong to.
func productOf(r store.Repository) string { return cmp.Or(claim.ProductOf(r.Name), r.Name) }

// A join finds an issue's fix: from the issue to its pull requests, and from those
// to the changelog.
type join struct {
	tx         *store.Tx
	repository store.Repository
	issue      store.Issue
	// ties holds the numbers that lead to the fix, each with the standing of
	// whoever tied it to the issue. A claim is worth no more than that.
	ties   map[int32]claim.Role
	claims []claim.Claim
	// undone is set if the issue had a fix, and every fix of it that was merged has been reverted.
	undone bool
}

// trackerClaims returns what GitHub's records, beside the thread, say of an issue's fix.
func trackerClaims(
	ctx context.Context, tx *store.Tx, repository store.Repository, issue store.Issue, inThread []claim.Claim,
) ([]claim.Claim, error) {
	j := join{tx: tx, repository: repository, issue: issue, ties: map[int32]claim.Role{}}
	for _, c := range inThread {
		number := int32(c.PullRequest) //nolint:gosec // at most nine digits
		if _, tied := j.ties[number]; number != 0 && c.Product == claim.ProductOf(repository.Name) && (!tied || c.Official()) {
			j.ties[number] = c.Role
		}
	}
	pulls, err := tx.PullRequestsFor(ctx, store.PullRequestsForParams{RepositoryID: repository.ID, Issue: issue.Number, Named: j.numbers()})
	if err == nil {
		pulls, err = j.withoutReverted(ctx, pulls)
	}
	if err == nil {
		j.addPulls(pulls)
		err = j.addChangelog(ctx)
	}
	if err == nil {
		err = j.addMilestones(ctx, pulls)
	}
	if err != nil {
		return nil, fmt.Errorf("looking for the fix of issue %d: %w", issue.ID, err)
	}
	return j.claims, nil
}

// withoutReverted drops the pull requests that were reverted, and with them the changelog lines that cite them.
func (j *join) withoutReverted(ctx context.Context, pulls []store.PullRequest) ([]store.PullRequest, error) {
	reverted, err := j.tx.RevertedPulls(ctx, j.repository.ID)
	for _, number := range reverted {
		delete(j.ties, number)
	}
	standing := slices.DeleteFunc(slices.Clone(pulls), func(p store.PullRequest) bool { return slices.Contains(reverted, p.Number) })
	j.undone = len(standing) < len(pulls) && !slices.ContainsFunc(standing, func(p store.PullRequest) bool { return p.State == "merged" })
	return standing, err
}

func (j *join) numbers() []int32 { return slices.Collect(maps.Keys(j.ties)) }

func (j *join) add(c claim.Claim) {
	c.Product = productOf(j.repository)
	j.claims = append(j.claims, c)
}

func (j *join) addPulls(pulls []store.PullRequest) {
	for _, p := range pulls {
		if !slices.Contains(p.Closes, j.issue.Number) && !slices.Contains(p.Linked, j.issue.Number) {
			continue
		}
		state := "Open"
		if p.State == "merged" {
			state, j.ties[p.Number] = "Merged", claim.Maintainer
		}
		j.add(claim.Claim{
			Kind: claim.Pending, PullRequest: int(p.Number), Source: claim.InPullRequest, URL: p.URL, Author: p.Author,
			Role:  claim.RoleOf(p.Author, j.repository.Association(p.Author, p.Association), j.issue.Author),
			Quote: state + ": " + p.Title, At: p.OpenedAt.UTC(),
		})
	}
}

func (j *join) addChangelog(ctx context.Context) error {
	if !j.undone {
		j.ties[j.issue.Number] = claim.Maintainer // A few lines cite the issue itself.
	}
	lines, err := j.tx.ChangelogCiting(ctx, store.ChangelogCitingParams{RepositoryID: j.repository.ID, Numbers: j.numbers()})
	for _, l := range lines {
		c := claim.Claim{Kind: claim.Pending, Version: l.Version, Source: claim.InChangelog, URL: l.URL, Role: j.ties[l.Number], Quote: l.Text}
		if l.Released {
			c.Kind = claim.Fixed
		}
		if l.Number != j.issue.Number {
			c.PullRequest = int(l.Number)
		}
		j.add(c)
	}
	return err
}

// addMilestones takes the issue's milestone, and that of each merged pull request
// of which no changelog speaks.
func (j *join) addMilestones(ctx context.Context, pulls []store.PullRequest) error {
	for _, p := range pulls {
		cited := func(c claim.Claim) bool { return c.Source == claim.InChangelog && c.PullRequest == int(p.Number) }
		if p.State == "merged" && !slices.ContainsFunc(j.claims, cited) {
			if err := j.addMilestone(ctx, p.MilestoneID, claim.Claim{PullRequest: int(p.Number), Role: j.ties[p.Number]}, true); err != nil {
				return err
			}
		}
	}
	if j.issue.NotPlanned || j.undone {
		return nil
	}
	return j.addMilestone(ctx, j.issue.MilestoneID, claim.Claim{Role: claim.Maintainer}, j.issue.Closed)
}

// addMilestone claims nothing if the milestone has passed and the work is not done.
func (j *join) addMilestone(ctx context.Context, id *int64, c claim.Claim, done bool) error {
	if id == nil {
		return nil
	}
	m, err := j.tx.GetMilestone(ctx, *id)
	c.Version, c.Source, c.URL, c.Quote = m.Version, claim.InMilestone, m.URL, "Milestone "+m.Title
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return err
	case m.Released && done:
		c.Kind = claim.Fixed
		j.add(c)
	case !m.Released && !m.Closed:
		c.Kind = claim.Pending
		j.add(c)
	}
	return nil
}
