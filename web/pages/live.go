package pages

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

func (p *Pages) uploadLive(c echo.Context) error {
	subject, err := p.subject(c)
	if err != nil {
		return err
	}
	file, _, err := c.Request().FormFile("record")
	if err != nil {
		return triage.RefusalError("Choose the record.tar.gz that the zip's run.sh left.")
	}
	defer file.Close()
	release, err := p.hand(c, subject).AddLive(c.Request().Context(), file)
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, issueURL(subject.Issue.ID)+"?version="+url.QueryEscape(release))
}

func (p *Pages) discardLive(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.DiscardLive(c.Request().Context(), c.FormValue("version")) })
}
