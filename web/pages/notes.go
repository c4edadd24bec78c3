package pages

import (
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

func (p *Pages) addNote(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.AddNote(c.Request().Context(), c.FormValue("text")) })
}

func (p *Pages) deleteNote(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.DeleteNote(c.Request().Context(), idOf(c.Param("note"))) })
}
