package githubsync

import (
	"context"
	"errors"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

const errBuried = ignoredError("GitHub has since deleted or moved it.")

// apply returns what it did, in a sentence.
func (w *writer) apply(ctx context.Context, d store.Delivery, e github.Event) (string, error) {
	// A delivery is signed with our secret, so its first issue may add the repository.
	word := mentioned
	if e.Issue != nil && e.Issue.PullRequest == nil && e.Action != "deleted" && e.Action != "transferred" {
		word = reported
	}
	var err error
	if *e.Repository != w.delivered {
		w.delivered = github.Repository{}
		err = w.enter(ctx, *e.Repository, word)
	}
	if errors.Is(err, errUnfollowed) {
		// Note the deletion, since an older delivery of the deleted thing may still arrive and add the repository.
		if err := w.buryUnfollowed(ctx, d, e); err != nil {
			return "", err
		}
		return "", ignoredError("The repository has not been added.")
	}
	if err != nil {
		return "", err
	}
	w.delivered = *e.Repository
	switch d.Event {
	case "issues":
		return w.applyIssue(ctx, e, d.ReceivedAt)
	case "issue_comment":
		return w.applyComment(ctx, e, d.ReceivedAt)
	case "pull_request":
		return "Stored the pull request.", errors.Join(w.saveMilestoneOf(ctx, e.Pull.Issue), w.savePulls(ctx, e.Pull.AsIssue()))
	case "label":
		return w.applyLabel(ctx, e, d)
	case "milestone":
		return w.applyMilestone(ctx, e)
	case "release":
		return w.applyRelease(ctx, e)
	}
	return w.applyRepository(ctx, e)
}

// enter makes r the repository that the writer changes.
func (w *writer) enter(ctx context.Context, r github.Repository, word standing) error {
	err := w.unlessBuried(ctx, aRepository, r.ID)
	if err == nil {
		w.repository, err = w.identify(ctx, r, word)
	}
	return err
}

func (w *writer) unlessBuried(ctx context.Context, kind string, githubID int64) error {
	buried, err := w.tx.IsBuried(ctx, store.IsBuriedParams{Kind: kind, GithubID: githubID})
	if buried {
		return errBuried
	}
	return err
}

func (w *writer) buryUnfollowed(ctx context.Context, d store.Delivery, e github.Event) error {
	switch {
	case d.Event == "issues" && (e.Action == "deleted" || e.Action == "transferred"):
		return w.bury(ctx, anIssue, e.Issue.ID)
	case d.Event == "issue_comment" && e.Action == "deleted":
		return w.bury(ctx, aComment, e.Comment.ID)
	case d.Event == "repository" && e.Action == "deleted":
		return w.bury(ctx, aRepository, e.Repository.ID)
	}
	return nil
}

func (w *writer) saveMilestoneOf(ctx context.Context, issue github.Issue) error {
	if issue.Milestone == nil {
		return nil
	}
	return w.saveMilestones(ctx, *issue.Milestone)
}

func (w *writer) applyLabel(ctx context.Context, e github.Event, d store.Delivery) (string, error) {
	change := store.RenameLabelParams{RepositoryID: w.repository.ID, OldName: string(e.Label.Name), ReceivedAt: d.ReceivedAt}
	result := "Took the label off its issues."
	switch {
	case e.Action == "edited" && e.Changes.Name != nil:
		change.OldName, change.NewName, result = string(e.Changes.Name.From), string(e.Label.Name), "Renamed the label."
	case e.Action != "deleted":
		return "", ignoredError("No issue's labels change.")
	}
	ids, err := w.tx.RenameLabel(ctx, change)
	w.unread = append(w.unread, ids...)
	return result, err
}

func (w *writer) applyMilestone(ctx context.Context, e github.Event) (string, error) {
	if e.Action == "deleted" {
		return "Deleted the milestone.", errors.Join(w.deleteMilestones(ctx, e.Milestone.ID), w.bury(ctx, aMilestone, e.Milestone.ID))
	}
	return "Stored the milestone.", w.saveMilestones(ctx, *e.Milestone)
}

func (w *writer) applyRelease(ctx context.Context, e github.Event) (string, error) {
	switch {
	case e.Action == "deleted":
		return "Deleted the release.", errors.Join(w.deleteRelease(ctx, e.Release.ID), w.bury(ctx, aRelease, e.Release.ID))
	case e.Action == "unpublished":
		return "Withdrew the release.", w.deleteRelease(ctx, e.Release.ID)
	case e.Release.Version() == "":
		return "", ignoredError("A draft, a pre-release, or a tag that is no version.")
	}
	// No delivery holds the changelog, so a sync fetches it.
	return "Stored the release.", errors.Join(w.saveReleases(ctx, *e.Release), syncSoon(ctx, w.tx, w.repository.ID))
}

// applyRepository has little left to do: identify has taken the name and the privacy.
func (w *writer) applyRepository(ctx context.Context, e github.Event) (string, error) {
	if e.Action != "deleted" {
		return "The repository is " + w.repository.Name + ".", nil
	}
	return "Deleted the repository.", errors.Join(w.tx.DeleteRepository(ctx, w.repository.ID), w.bury(ctx, aRepository, e.Repository.ID))
}
