package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// upstream is the drafter for a Pulumi report that has no Terraform of its own. It takes
// the scenario of the Terraform provider's issue that the report links.
type upstream struct{ store *store.Store }

// Draft implements draft.Drafter.
func (u upstream) Draft(ctx context.Context, b *lab.Bench, earlier []draft.Attempt) (draft.Found, error) {
	if b.Report.Pulumi == nil || len(earlier) > 0 {
		return draft.Found{}, nil
	}
	bug, name, err := u.linkedBug(ctx, b.Report)
	if err != nil || name == "" {
		return draft.Found{}, err
	}
	revision, err := u.store.LoadRevision(ctx, bug.ID, bug.Revision)
	if err != nil {
		return draft.Found{}, fmt.Errorf("loading the scenario of %s: %w", name, err)
	}
	if err := b.ChooseVersions(ctx, false); err != nil {
		return draft.Found{}, err
	}
	bad := bug.Strip.Measured(verdict.Affected)
	a := draft.Attempt{WrittenFor: bad[len(bad)-1], Version: bad[len(bad)-1]}
	a.Scenario, _ = lab.Flatten(revision.Scenario, a.Version)
	for i := 1; i < len(a.Scenario.Steps); i++ {
		a.Scenario.Steps[i].NoRefresh = true
	}
	a.Origin = scenario.Borrowed(name)
	a.Caveats.Add(scenario.Guessed, "The scenario is that of %s, which is another report.", name)
	a.Ported = a.Scenario
	if a.Judged, err = b.Judge(ctx, a.Scenario, a.Version, 1); lab.Unusable(err) {
		return draft.Found{}, nil
	}
	return draft.Found{Attempts: []draft.Attempt{a}}, err
}

// linkedBug returns the first reproduced bug that a Pulumi report links, and its
// issue's name. People also link what is merely related, so it must have the
// report's symptom on one of the report's resources.
func (u upstream) linkedBug(ctx context.Context, r report.Report) (bug store.Bug, name string, err error) {
	issues, err := u.store.PublicIssuesNamed(ctx, r.Pulumi.Upstream)
	for i := 0; err == nil && i < len(issues); i++ {
		bug, err = u.store.GetBug(ctx, issues[i].BugID)
		shared := len(bug.Resources) > 0 && slices.Contains(r.Resources, bug.Resources[0]) // The others merely stand beside it.
		if err == nil && bug.Strip.Shown() && bug.Provider == r.Provider && bug.Symptom == r.Symptom.Kind && shared {
			return bug, issues[i].Name, nil
		}
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return bug, "", fmt.Errorf("looking for the upstream issue: %w", err)
	}
	return bug, "", nil
}
