package pages

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
)

// maxRevisions is how many the page shows, the newest first.
const maxRevisions = 20

// revisionView is a revision with what it changed.
type revisionView struct {
	store.ScenariosOfBugRow
	Changes []stepFile
}

func (p *Pages) showRevisions(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	rows, err := p.Store.ScenariosOfBug(ctx, v.Bug.ID)
	if err != nil {
		return fmt.Errorf("listing the revisions: %w", err)
	}
	texts := make([]map[string]string, maxRevisions+1)
	for i, row := range rows[:min(len(rows), len(texts))] {
		revision, err := p.Store.LoadRevision(ctx, v.Bug.ID, row.Revision)
		if err != nil {
			return err
		}
		texts[i] = asTexts(revision.Scenario)
	}
	var revisions []revisionView
	for i, row := range rows[:min(len(rows), maxRevisions)] {
		revisions = append(revisions, revisionView{row, changedFiles(texts[i+1], texts[i])})
	}
	return p.render(c, v.frame("Revisions"), revisionsPage(v, revisions))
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
	texts["steps and symptom"] = scenarioJSON(sc, "  ")
	return texts
}
