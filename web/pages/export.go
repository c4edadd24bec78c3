package pages

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

// exportZip and exportTest take the version that is pinned from ?version=.
func (p *Pages) exportZip(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	file, err := v.Zip(c.QueryParam("version"))
	return downloadExport(c, "application/zip", file, err)
}

func (p *Pages) exportTest(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	file, err := v.GoTest(c.Request().Context(), p.Store, c.QueryParam("version"))
	return downloadExport(c, echo.MIMETextPlainCharsetUTF8, file, err)
}

func downloadExport(c echo.Context, contentType string, file triage.File, err error) error {
	if none, ok := errors.AsType[triage.NoExportError](err); ok {
		return echo.NewHTTPError(http.StatusNotFound, string(none))
	} else if err != nil {
		return err
	}
	return download(c, file.Name, contentType, file.Content)
}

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
	return p.act(c, func(h triage.Hand) error { return h.DiscardLive(c.Request().Context(), c.FormValue("version")) })
}
