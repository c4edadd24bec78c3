package pages

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

func (p *Pages) run(c echo.Context) error {
	return p.act(c, func(h triage.Hand) error {
		return h.Run(c.Request().Context(), strings.TrimSpace(c.FormValue("version")))
	})
}

func (p *Pages) cancel(c echo.Context) error {
	return p.act(c, func(h triage.Hand) error { return h.Cancel(c.Request().Context()) })
}

func (p *Pages) redo(c echo.Context) error {
	return p.act(c, func(h triage.Hand) error { return h.Redo(c.Request().Context(), c.FormValue("version")) })
}

func (p *Pages) assert(c echo.Context) error {
	return p.act(c, func(h triage.Hand) error { return h.Assert(c.Request().Context(), c.FormValue("assertion")) })
}

func (p *Pages) revert(c echo.Context) error {
	return p.act(c, func(h triage.Hand) error { return h.Revert(c.Request().Context(), number(c.FormValue("revision"))) })
}

// number reads a revision or a step from a form. What is no number gives 0, which none has.
func number(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}
