package pages

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func (p *Pages) saveView(c echo.Context) error {
	if err := triage.SaveView(c.Request().Context(), p.Store, c.FormValue("name"), c.FormValue("q")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, searchURL(strings.TrimSpace(c.FormValue("q"))))
}

func (p *Pages) deleteView(c echo.Context) error {
	if err := p.Store.DeleteView(c.Request().Context(), thread.Clean(c.FormValue("name"))); err != nil {
		return fmt.Errorf("deleting the view: %w", err)
	}
	return c.Redirect(http.StatusSeeOther, searchURL(c.FormValue("q")))
}
