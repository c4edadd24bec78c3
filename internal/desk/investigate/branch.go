package investigate

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// checkDefaultBranch runs the bugs whose fix is merged, and those that a maintainer asked for, on the newest commit.
func (j *job) checkDefaultBranch(ctx context.Context) error {
	if j.GitHub == nil {
		return lab.BadInput("this worker follows no GitHub")
	}
	repository, err := j.GitHub.Repository(ctx, j.Repository.Name)
	if err != nil {
		return err
	}
	head, err := j.builds.Version(ctx, "refs/heads/"+repository.DefaultBranch)
	if err != nil {
		return err
	}
	ids, err := j.Store.BugsWithMergedFixes(ctx, store.BugsWithMergedFixesParams{RepositoryID: j.Repository.ID, Provider: j.Provider})
	if err != nil {
		return err
	}
	for _, asked := range j.Bugs {
		ids = append(ids, asked.ID)
	}
	c := commits.Comparison{Head: head}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		s, err := j.loadBug(ctx, id, true)
		if err != nil {
			return err
		}
		// The newest affected release runs beside it, to show that the scenario still tells the two apart.
		affected := version.Newest(s.Case.Verdicts.Measured(verdict.Affected))
		if affected == "" || affected == head {
			continue
		}
		checked, err := j.builds.Check(ctx, s.Bug, affected, head)
		if err != nil {
			return err
		}
		c.Bugs = append(c.Bugs, checked)
		j.about(ctx, s, checked, func(tx *store.Tx) error { return j.noteBranch(ctx, tx, s, checked, repository.DefaultBranch) })
	}
	j.Summary = fmt.Sprintf("%s at %s: %s", repository.DefaultBranch, version.Words(head), c.Headline())
	j.Comparison = &commits.Comparison{Head: head}
	return nil
}

func (j *job) noteBranch(ctx context.Context, tx *store.Tx, s subject, checked commits.Checked, branch string) error {
	if checked.Verdict != verdict.Affected && checked.Verdict != verdict.NotAffected {
		return nil // A commit that does not compile takes nothing back.
	}
	var claims []claim.Claim
	if commit := checked.Head.Run.Provider.Commit; checked.Fixed() {
		verb := map[bool]string{false: "Fixed", true: "Gone (simulated)"}[checked.Evidence == record.Simulated]
		claims = append(claims, claim.Claim{
			Kind: claim.Pending, Branch: branch, After: checked.Base.Run.Provider.Version, URL: j.link("commit", commit),
			Quote: fmt.Sprintf("%s on %s, as measured at commit %.10s, and in no release that was run.", verb, branch, commit),
		})
	}
	if err := setClaims(ctx, tx, s, "default branch", claims); err != nil {
		return err
	}
	return tx.MarkPublicationBehind(ctx, s.issue.ID)
}
