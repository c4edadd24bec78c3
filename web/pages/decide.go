package pages

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
)

// decide applies one act of triage to the issues that the form names.
func (p *Pages) decide(c echo.Context) error {
	ctx, ids := c.Request().Context(), c.Request().PostForm["issue"]
	if len(ids) == 0 || len(ids) > triage.MaxBulk {
		return triage.Refuse("Choose from 1 to %d issues.", triage.MaxBulk)
	}
	subjects := make([]triage.Subject, len(ids))
	for i, id := range ids {
		var err error
		if subjects[i], err = p.openToAct(c, idOf(id)); err != nil {
			return err
		}
	}
	d, err := p.readDecision(c, subjects[0])
	if err != nil {
		return err
	}
	id, err := triage.Decide(ctx, p.Store, auth.From(ctx).Name, subjects, d)
	if err != nil {
		return err
	}
	return goBack(c, id)
}

func (p *Pages) readDecision(c echo.Context, first triage.Subject) (triage.Decision, error) {
	d := triage.Decision{Do: triage.Verb(c.FormValue("do")), Assignee: c.FormValue("assignee"), Ruling: workflow.Ruling(c.FormValue("ruling")), Note: c.FormValue("note")}
	switch days := c.FormValue("snooze"); {
	case days != "":
		d.Do, d.Days = triage.Snooze, int(number(days))
	case d.Do == "take":
		d.Do, d.Assignee = triage.Assign, auth.From(c.Request().Context()).Name
	case d.Do == "unassign":
		d.Do, d.Assignee = triage.Assign, ""
	// Enter in a field presses a button that says nothing: the field tells what is meant.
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
	id, err := triage.Resolve(c.Request().Context(), p.Store, first, c.FormValue("of"))
	if err != nil {
		return d, err
	}
	original, err := p.open(c, id)
	if errors.Is(err, store.ErrNotFound) {
		return d, triage.Refuse("This desk has no issue %.60q.", c.FormValue("of"))
	}
	d.Of = &original
	return d, err
}

func (p *Pages) undo(c echo.Context) error {
	ctx, id := c.Request().Context(), idOf(c.Param("decision"))
	rows, err := p.Store.DecidedBy(ctx, id)
	for i := 0; err == nil && i < len(rows); i++ {
		_, err = p.openToAct(c, rows[i].IssueID)
	}
	if err == nil {
		err = triage.Undo(ctx, p.Store, auth.From(ctx).Name, id)
	}
	if err != nil {
		return err
	}
	return goBack(c, id)
}

var triagePages = regexp.MustCompile(`^/(activity|issues/\d+)?$`)

// goBack leads to the page that the form was on, which then offers to undo the decision.
func goBack(c echo.Context, decision int64) error {
	to := url.URL{Path: "/"}
	if from, err := url.Parse(c.FormValue("back")); err == nil && triagePages.MatchString(from.Path) {
		to.Path, to.RawQuery = from.Path, from.RawQuery
	}
	query := to.Query()
	if query.Del("decided"); decision != 0 {
		query.Set("decided", fmt.Sprint(decision))
	}
	to.RawQuery = query.Encode()
	return c.Redirect(http.StatusSeeOther, to.String())
}

// lastDecision returns the viewer's own decision that the address names, or nil.
func (p *Pages) lastDecision(c echo.Context) *store.Decision {
	ctx, id := c.Request().Context(), idOf(c.QueryParam("decided"))
	if id == 0 || auth.From(ctx).Name == "" {
		return nil
	}
	d, err := p.Store.GetDecision(ctx, id)
	if err != nil || cmp.Or(d.UndoneBy, d.Actor) != auth.From(ctx).Name {
		return nil // the page is whole without it
	}
	return &d
}
