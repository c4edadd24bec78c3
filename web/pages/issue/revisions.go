package issue

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// maxRevisions is how many one page shows, the newest first.
const maxRevisions = 20

// revisionView is a revision with what it changed.
type revisionView struct {
	desk.RevisionEntry
	Changes []stepFile
}

func showRevisions(c *ui.Request, v issueView) error {
	rows, err := v.Revisions(c.Ctx)
	if err != nil {
		return fmt.Errorf("listing the revisions: %w", err)
	}
	if before := ui.Number(c.QueryParam("before")); before > 0 {
		rows = slices.DeleteFunc(rows, func(row desk.RevisionEntry) bool { return row.Revision >= before })
	}
	texts := make([]map[string]string, maxRevisions+1)
	for i, row := range rows[:min(len(rows), len(texts))] {
		revision, err := v.LoadRevision(c.Ctx, row.Revision)
		if err != nil {
			return err
		}
		texts[i] = asTexts(revision.Scenario)
	}
	var revisions []revisionView
	for i, row := range rows[:min(len(rows), maxRevisions)] {
		revisions = append(revisions, revisionView{row, changedFiles(texts[i+1], texts[i])})
	}
	return c.Show(v.frame("Revisions"), revisionsPage(v, revisions, len(rows) > maxRevisions))
}

// asTexts gives each of a scenario's files, and all the rest as one, so that two can be compared line by line.
func asTexts(sc scenario.Scenario) map[string]string {
	sc, texts := sc.Clone(), map[string]string{}
	for i, step := range sc.Steps {
		for name, text := range step.Files {
			texts[fmt.Sprintf("step %d: %s", i+1, name)] = text
			step.Files[name] = "…"
		}
	}
	texts["steps and symptom"] = prose.JSON(sc, "  ")
	return texts
}
