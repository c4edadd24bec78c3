package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// upstreamBug returns the first reproduced bug that a Pulumi report links, and its
// issue's name. People also link what is merely related, so it must have the
// report's symptom on one of the report's resources.
func (j *job) upstreamBug(ctx context.Context, f report.Report) (bug store.Bug, name string, err error) {
	if f.Pulumi == nil || f.NotABug != "" {
		return bug, "", nil
	}
	issues, err := j.Store.PublicIssuesNamed(ctx, f.Pulumi.Upstream)
	for i := 0; err == nil && i < len(issues); i++ {
		bug, err = j.Store.GetBug(ctx, issues[i].BugID)
		shared := len(bug.Resources) > 0 && slices.Contains(f.Resources, bug.Resources[0]) // the others merely stand beside it
		if err == nil && bug.Outcome == verdict.Reproduced && bug.Revision > 0 && bug.Provider == f.Provider && bug.Symptom == f.Symptom.Kind && shared {
			return bug, issues[i].Name, nil
		}
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return bug, "", fmt.Errorf("looking for the upstream issue: %w", err)
	}
	return bug, "", nil
}

// borrowUpstream runs a Pulumi report that has no Terraform of its own with its
// upstream issue's scenario, if it has one. Pulumi plans without a refresh.
func (j *job) borrowUpstream(ctx context.Context, f report.Report, selection reproduce.Selection) (borrowed bool, err error) {
	upstream, name, err := j.upstreamBug(ctx, f)
	if err != nil || name == "" {
		return false, err
	}
	revision, err := j.Store.LoadRevision(ctx, upstream.ID, upstream.Revision)
	if err != nil {
		return false, fmt.Errorf("loading the scenario of %s: %w", name, err)
	}
	for i := 1; i < len(revision.Scenario.Steps); i++ {
		revision.Scenario.Steps[i].NoRefresh = true
	}
	if j.revision == nil || j.revision.Scenario.Hash() != revision.Scenario.Hash() {
		j.revision, j.measured = &store.Revision{Scenario: revision.Scenario, Note: "Taken from " + name + ", with refresh off."}, nil
	}
	j.outcome, j.options.Hints = "", append(j.options.Hints, upstream.Measured.Measured(verdict.Affected)...)
	if err := j.asItStands(ctx, selection); err != nil {
		return false, err
	}
	if j.outcome != verdict.Reproduced {
		j.outcome = verdict.Inconclusive // a clean run of another report's scenario says nothing of this one
	}
	j.reason = "With the scenario of " + name + ": " + j.reason
	return true, nil
}
