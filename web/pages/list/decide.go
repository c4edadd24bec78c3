package list

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

func readDecision(c *ui.Request, subjects []triage.Subject) (triage.Decision, error) {
	d := triage.Decision{
		Do: triage.Verb(c.FormValue("do")), Assignee: c.FormValue("assignee"),
		Ruling: workflow.Ruling(c.FormValue("ruling")), Note: c.FormValue("note"), AsOf: c.AsOf(),
	}
	switch days := c.FormValue("snooze"); {
	case days != "":
		d.Do, d.Days = triage.Snooze, int(ui.Number(days))
	case d.Do == "take":
		d.Do, d.Assignee = triage.Assign, c.Desk.Name
	case d.Do == "unassign":
		d.Do, d.Assignee = triage.Assign, ""
	// Enter in a field sends no button's name, so the field that is filled in tells what is meant.
	case d.Do == "" && c.FormValue("of") != "":
		d.Do = triage.Duplicate
	case d.Do == "" && d.Assignee != "":
		d.Do = triage.Assign
	case d.Do == "" && d.Note != "":
		d.Do = triage.Rule
	case d.Do == "":
		return d, triage.RefusalError("Choose what to do with the issues.")
	}
	if d.Do != triage.Duplicate {
		return d, nil
	}
	id, err := triage.Resolve(c.Ctx, subjects, c.FormValue("of"))
	if err != nil {
		return d, err
	}
	original, err := c.Desk.Open(c.Ctx, id)
	if errors.Is(err, desk.ErrNotFound) {
		return d, triage.Refuse("This desk has no issue %.60q.", c.FormValue("of"))
	}
	d.Of = &original
	return d, err
}

var triagePages = regexp.MustCompile(`^/(activity|today|issues/\d+)?$`)

// backTo returns the page that the form was on, which then offers to undo the decision.
func backTo(c *ui.Request, decision int64) string {
	to := url.URL{Path: "/"}
	if from, err := url.Parse(c.FormValue("back")); err == nil && triagePages.MatchString(from.Path) {
		to.Path, to.RawQuery = from.Path, from.RawQuery
	}
	query := to.Query()
	if query.Del("decided"); decision != 0 {
		query.Set("decided", fmt.Sprint(decision))
	}
	to.RawQuery = query.Encode()
	return to.String()
}

// chosenIssues returns the ticked issues, or all that the list's search matches, provided that they are as many as the page said.
func chosenIssues(c *ui.Request) (ids []int64, err error) {
	if c.FormValue("all") == "" {
		for _, id := range c.Request().PostForm["issue"] {
			ids = append(ids, ui.ID(id))
		}
		return slices.Compact(slices.Sorted(slices.Values(ids))), nil
	}
	since, err := c.Desk.NoteVisit(c.Ctx)
	if err != nil {
		return nil, err
	}
	found, err := c.Desk.Find(c.Ctx, search.Search{Query: c.FormValue("q"), Size: triage.MaxBulk + 1, Since: since})
	if err == nil && found.Total != ui.ID(c.FormValue("all")) {
		err = triage.Refuse("The search now matches %s. Load the list again.", ui.Counted(found.Total, "issue"))
	}
	for _, row := range found.Rows {
		ids = append(ids, row.ID)
	}
	return ids, err
}

// decide applies one act of triage to the issues that the form names.
func decide(c *ui.Request) error {
	ids, err := chosenIssues(c)
	if err != nil {
		return err
	}
	if len(ids) == 0 || len(ids) > triage.MaxBulk {
		return triage.Refuse("Choose from 1 to %d issues.", triage.MaxBulk)
	}
	subjects, err := c.Desk.OpenToAct(c.Ctx, ids...)
	if err != nil {
		return err
	}
	d, err := readDecision(c, subjects)
	if err != nil {
		return err
	}
	id, err := c.Desk.Decide(c.Ctx, subjects, d)
	return c.SeeOther(backTo(c, id), err)
}

const activityPage = 50

// showActivity is the audit trail of triage.
func showActivity(c *ui.Request) error {
	acts, err := c.Desk.Activity(c.Ctx, ui.ID(c.QueryParam("before")), activityPage)
	if err != nil {
		return err
	}
	return c.Show(ui.Frame{Title: "Activity", Nav: "/activity"}, activity(acts))
}
