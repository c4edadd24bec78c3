package investigate

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// mostPerRelease bounds a release check to some hours. A release that renames a helper may change every resource.
const mostPerRelease = 100

// checkRelease queues one probe for each changed resource type, so that more urgent investigations can go between them.
func (j *job) checkRelease(ctx context.Context) error {
	c, err := j.builds.Between(ctx, "", j.Head)
	if err != nil {
		return err
	}
	j.Comparison = &c
	j.Summary = fmt.Sprintf("The code of %s changed since %s.", english.Plural(len(c.Touched), "resource type", ""), c.Base)
	if len(c.Touched) > mostPerRelease {
		j.Summary += fmt.Sprintf(" Only the %d most changed are probed.", mostPerRelease)
	}
	j.Summary = prose.Join(j.Summary, c.SharedSentence())
	for _, resource := range c.Touched[:min(len(c.Touched), mostPerRelease)] {
		j.then = append(j.then, func(tx *store.Tx) error {
			_, err := tx.Investigate(ctx, store.AddInvestigationParams{
				Kind: workflow.Probe, Provider: j.Provider, RepositoryID: j.RepositoryID, ParentID: &j.ID,
				Resource: resource, Base: c.Base, Head: c.Head, AskedBy: j.AskedBy,
			})
			return err
		})
	}
	return nil
}

func (j *job) probe(ctx context.Context) error {
	versions := slices.DeleteFunc([]string{j.Base, j.Head}, func(v string) bool { return v == "" })
	runs := 0
	if j.ParentID != nil {
		runs = commits.RunsPerChange
	}
	survey, err := j.builds.Probe(ctx, j.Resource, runs, versions...)
	if err != nil {
		return err
	}
	j.Survey = &survey
	j.Summary = english.Plural(survey.Tried, "probe", "") + ", " + english.Plural(len(survey.Findings), "finding", "")
	if j.Base != "" {
		j.Summary += ", " + english.Plural(len(survey.Differences), "difference", "") + " in what is sent"
	}
	j.Summary += "."
	if j.ParentID == nil {
		return nil
	}
	filed := 0
	for _, f := range survey.Findings {
		if !commits.IsNew(f, j.Base, j.Head) {
			continue
		}
		// The loop reduces the finding and runs both sides again, so that chance files no bug.
		c, err := j.builds.Confirm(ctx, j.candidateOf(f), j.Base, j.Head)
		if err != nil {
			return err
		}
		if end := conclude.Conclude(c); end.Outcome == verdict.Reproduced && slices.Equal(end.Versions.Measured(verdict.Affected), versions[1:]) {
			filed++
			j.then = append(j.then, func(tx *store.Tx) error {
				_, err := j.file(ctx, tx, f, c, FindingsAuthor)
				return err
			})
		}
	}
	if filed > 0 {
		j.Summary += fmt.Sprintf(" New in %s: %s.", version.Words(j.Head), english.Plural(filed, "bug", ""))
		j.then = append(j.then, func(tx *store.Tx) error {
			sentence := fmt.Sprintf("%s has %s.", j.Resource, english.Plural(filed, "new bug", ""))
			return tx.AddToSummary(ctx, store.AddToSummaryParams{ID: *j.ParentID, Sentence: sentence})
		})
	}
	return nil
}
