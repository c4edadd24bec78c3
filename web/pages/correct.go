package pages

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/web/auth"
)

func (p *Pages) showCorrections(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	return p.render(c, v.frame("Correct the facts"), correctionsPage(v, v.Bug.Corrections, ""))
}

func (p *Pages) correct(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	ctx, typed := c.Request().Context(), report.Corrections{
		Provider: c.FormValue("provider"), ReportedVersion: c.FormValue("reported_version"), UpgradeFrom: c.FormValue("upgrade_from"),
		Resource: c.FormValue("resource"), Symptom: scenario.Kind(c.FormValue("symptom")),
	}
	err = ingest.Correct(ctx, p.Store, v.Issue.ID, auth.From(ctx).Name, typed)
	if errors.Is(err, ingest.ErrBadCorrection) {
		f := v.frame("Correct the facts")
		f.Status = http.StatusUnprocessableEntity
		return p.render(c, f, correctionsPage(v, typed, asSentence(err)))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, v.url(""))
}

// corrected reports whether a fact, by its JSON name, is a maintainer's and not the thread's.
func (v issueView) corrected(name string) bool {
	c := v.Bug.Corrections
	return map[string]string{"provider": c.Provider, "reported_version": c.ReportedVersion, "upgrade_from": c.UpgradeFrom, "symptom": string(c.Symptom)}[name] != ""
}
