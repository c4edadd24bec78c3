package pages

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

func (p *Pages) saveView(c echo.Context) error {
	if err := triage.SaveView(c.Request().Context(), p.Store, c.FormValue("name"), c.FormValue("q")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, searchURL(strings.TrimSpace(c.FormValue("q"))))
}

func (p *Pages) deleteView(c echo.Context) error {
	if err := triage.DeleteView(c.Request().Context(), p.Store, c.FormValue("name")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, searchURL(c.FormValue("q")))
}
