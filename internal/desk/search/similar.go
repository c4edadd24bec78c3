package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// SimilarIssue is another issue that may be of the same bug.
type SimilarIssue struct {
	IssueID   int64      `json:"issue_id"`
	Number    int32      `json:"number,omitempty"`
	Title     string     `json:"title"`
	FixStatus fix.Status `json:"fix_status"`
	// Bug holds only its outcome, strip and fix status.
	Bug store.Bug `json:"-"`
	// Why says what the two reports share, besides their symptom and resource.
	Why string `json:"why"`
	// Reproduced is set where this issue's scenario shows the other report's symptom, on the other's version.
	Reproduced bool `json:"reproduced,omitempty"`
}

const maxSimilar = 5

// Similar suggests duplicates of an issue, those that its scenario reproduces and those with a fix first. The same symptom
// in the same resource is common, so the error or the attribute must agree too.
// Issues that only have much the same title come last.
func (x Index) Similar(ctx context.Context, d triage.Detail) ([]SimilarIssue, error) {
	if len(d.Bug.Resources) == 0 || d.Bug.Ruling == workflow.Duplicate {
		return nil, nil
	}
	rows, err := x.store.IssuesLike(ctx, store.IssuesLikeParams{
		Provider: d.Bug.Provider, Resource: d.Bug.Resources[0], BugID: d.Bug.ID, Audience: x.audience,
	})
	if err != nil {
		return nil, fmt.Errorf("looking for issues like %d: %w", d.Issue.ID, err)
	}
	var shown, fixed, others, worded []SimilarIssue
	for _, row := range rows {
		other := SimilarIssue{IssueID: row.ID, Title: row.Title, FixStatus: row.FixStatus, Why: likeness(d.Facts.Symptom, row.ReportedSymptom)}
		switch why := shownBy(d, row); {
		case why != "":
			other.Why, other.Reproduced = why, true
			shown = append(shown, other)
		case other.Why == "" || row.Symptom != d.Bug.Symptom:
			if other.Why = "a like title"; len(worded) < maxSimilar && alike(d.Issue.Title, row.Title, d.Bug.Resources[0]) {
				worded = append(worded, other)
			}
		case row.FixStatus == fix.Verified || row.FixStatus == fix.Claimed:
			fixed = append(fixed, other)
		default:
			others = append(others, other)
		}
	}
	all := slices.Concat(shown, fixed, others, worded)
	return x.withStanding(ctx, all[:min(len(all), max(maxSimilar, min(len(shown), PageSize)))])
}

// shownBy says how an issue's scenario reproduces another report too, or returns "".
func shownBy(d triage.Detail, other store.IssuesLikeRow) string {
	cell, _ := d.Bug.Strip.Cell(other.ReportedVersion)
	if d.Bug.Outcome != verdict.Reproduced || d.Revision == nil || cell.Kind != verdict.Affected {
		return ""
	}
	ours := d.Revision.Scenario.Symptom
	if why := likeness(ours, other.ReportedSymptom); why != "" && ours.Kind == other.ReportedSymptom.Kind {
		return fmt.Sprintf("%s, which this scenario shows on its version %s", why, cell.Version)
	}
	return ""
}

// withStanding loads the version strips, which are large, only for the issues that are shown.
func (x Index) withStanding(ctx context.Context, similar []SimilarIssue) ([]SimilarIssue, error) {
	if len(similar) == 0 {
		return nil, nil
	}
	arg := store.ListedIssuesParams{Audience: x.audience}
	for _, other := range similar {
		arg.Ids = append(arg.Ids, other.IssueID)
	}
	rows, err := x.store.ListedIssues(ctx, arg)
	if err != nil {
		return nil, fmt.Errorf("loading the similar issues: %w", err)
	}
	for _, row := range rows {
		other := &similar[slices.Index(arg.Ids, row.ID)]
		other.Number, other.Bug = row.Number, row.Standing()
	}
	return similar, nil
}

// alike reports whether two titles share half of their longer words, the resource's name aside.
func alike(a, b, resource string) bool {
	seen, skip := map[string]int{}, store.Words(resource)
	for _, title := range []string{a, b} {
		for _, word := range store.Words(title) {
			if len(word) > 3 && !slices.Contains(skip, word) {
				seen[word]++
			}
		}
	}
	shared := 0
	for _, count := range seen {
		shared += count - 1
	}
	return shared >= 2 && 2*shared >= len(seen)
}

func likeness(a, b scenario.Symptom) string {
	switch {
	case a.Kind != scenario.Error && a.Kind != scenario.Crash:
		if at := slices.IndexFunc(b.Attributes, a.Names); at >= 0 {
			return "also on " + b.Attributes[at]
		}
	case a.Signature != "" && a.Signature == b.Signature:
		return "the same " + string(a.Kind)
	}
	return ""
}
