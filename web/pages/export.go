package pages

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/version"
)

// exported returns the issue in the path with the options of its export. ?version=
// chooses the version that is pinned.
func (p *Pages) exported(c echo.Context) (issueView, export.Options, error) {
	v, err := p.view(c)
	if err != nil {
		return v, export.Options{}, err
	}
	if v.Bug.Revision == 0 {
		return v, export.Options{}, echo.NewHTTPError(http.StatusNotFound, "This issue has no scenario to export yet.")
	}
	options := export.Options{Version: v.tellingVersion(), Title: v.Issue.Title, URL: v.Issue.URL, Issue: int(v.Issue.Number)}
	if asked := c.QueryParam("version"); asked != "" {
		if options.Version, err = version.Parse(asked); err != nil {
			return v, options, echo.NewHTTPError(http.StatusBadRequest, asSentence(err))
		}
	}
	return v, options, nil
}

func (p *Pages) exportZip(c echo.Context) error {
	v, options, err := p.exported(c)
	if err != nil {
		return err
	}
	content, err := export.Zip(v.Revision.Scenario, options)
	if err != nil {
		return exportError(err)
	}
	return download(c, export.Folder(options)+".zip", "application/zip", content)
}

func (p *Pages) exportTest(c echo.Context) error {
	v, options, err := p.exported(c)
	if err != nil {
		return err
	}
	if c.QueryParam("version") == "" {
		options.Version = "" // the test goes into the provider's newest source
	}
	fixed, err := p.loadRun(c, v, v.Summary.Boundaries.FixedIn, "")
	if err != nil {
		return err
	}
	if fixed != nil {
		options.Fixed = &fixed.Run
	}
	test, err := export.Test(v.Revision.Scenario, options)
	if err != nil {
		return exportError(err)
	}
	return download(c, test.Name, echo.MIMETextPlainCharsetUTF8, test.Source)
}

func exportError(err error) error {
	if errors.Is(err, export.ErrUnsupported) {
		return echo.NewHTTPError(http.StatusNotFound, asSentence(err))
	}
	return err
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
