package pages

import (
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/auth"
)

const activityPage = 50

// showActivity is the audit trail of triage.
func (p *Pages) showActivity(c echo.Context) error {
	ctx := c.Request().Context()
	acts, err := triage.Activity(ctx, p.Store, idOf(c.QueryParam("before")), activityPage, auth.From(ctx).Audience)
	if err != nil {
		return err
	}
	return p.render(c, frame{Title: "Activity", Nav: "/activity"}, activity(acts))
}
