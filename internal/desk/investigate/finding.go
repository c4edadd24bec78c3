package investigate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// FindingsAuthor is the author of the bugs that nobody reported.
const FindingsAuthor = "a release check"

// keyOf is the same for one fault in every release, so that it is filed once.
func (i Investigation) keyOf(f probe.Finding) string {
	text := fmt.Sprintln("finding", i.Repository.ID, i.Provider, i.Resource, f.Argument, f.Symptom.Kind, f.Symptom.Signature)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func (i Investigation) candidateOf(f probe.Finding) scenario.Candidate {
	return scenario.Candidate{Scenario: f.Scenario, Origin: scenario.Origin{By: scenario.ByProbe, From: f.Sentence}}
}

// Keep makes a bug of one of a probe's findings, by its place in the list, and returns the issue's id.
func (a Asker) Keep(ctx context.Context, i Investigation, index int) (issueID int64, err error) {
	if i.Survey == nil || index < 0 || index >= len(i.Survey.Findings) || !i.Survey.Findings[index].Versions.Shown() {
		return 0, triage.Refuse("There is no such finding.")
	}
	f := i.Survey.Findings[index]
	err = a.Store.InTx(ctx, func(tx *store.Tx) error {
		issueID, err = i.file(ctx, tx, f, conclude.Case{Candidate: new(i.candidateOf(f))}, a.Name)
		return err
	})
	return issueID, err
}

// file stores a finding as an issue that only the desk has, unless it is one already. A case with no verdicts is queued.
func (i Investigation) file(ctx context.Context, tx *store.Tx, f probe.Finding, c conclude.Case, author string) (int64, error) {
	affected := f.Versions.Measured(verdict.Affected)
	text := f.Sentence + "\n\nNobody has reported this. A probe of `" + i.Resource + "` found it.\n"
	for _, cell := range f.Versions {
		text += fmt.Sprintf("\n- %s: %s", version.Words(cell.Version), cell.Label())
	}
	t := thread.Thread{
		Title: thread.Clean(prose.Clip(i.Resource+": "+strings.ReplaceAll(strings.TrimSuffix(f.Sentence, "."), "`", ""), 200)),
		Posts: []thread.Post{{Author: author, CreatedAt: time.Now(), Text: thread.Clean(text)}},
	}
	facts := report.Corrections{
		Provider: i.Provider, ReportedVersion: affected[len(affected)-1], UpgradeFrom: f.Scenario.UpgradeFrom(),
		Resource: i.Resource, Symptom: f.Symptom.Kind,
	}
	stored, err := ingest.File(ctx, tx, i.Repository, i.keyOf(f), t, facts)
	if err != nil || !stored.New {
		return stored.IssueID, err
	}
	if err := work.Adopt(ctx, tx, stored.BugID, c, author); err != nil || len(c.Verdicts) > 0 {
		return stored.IssueID, err
	}
	return stored.IssueID, tx.RequestWork(ctx, stored.BugID, store.Request{Versions: affected, Priority: workflow.ForPerson})
}
