package pages

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
)

// showFixed answers "is it fixed in my version?" as a page, as a part of one, or as JSON.
func (p *Pages) showFixed(c echo.Context) error {
	subject, err := p.subject(c)
	if err != nil {
		return err
	}
	c.Response().Header().Set("Vary", "Accept, HX-Request")
	asked, status := c.QueryParam("version"), http.StatusOK
	a, err := triage.InVersion(c.Request().Context(), p.Store, subject, asked)
	refusal, refused := errors.AsType[triage.RefusalError](err)
	v := issueView{Detail: triage.Detail{Subject: subject}}
	switch {
	case err != nil && (!refused || wantsJSON(c)):
		return err
	case wantsJSON(c):
		return c.JSON(status, a)
	case c.Request().Header.Get("HX-Request") != "":
		return write(c, status, fixedAnswer(v, a, string(refusal)))
	case asked == "":
		refusal = ""
	case refused:
		status = http.StatusUnprocessableEntity
	}
	f := v.frame("Is it fixed in my version?")
	f.Status = status
	return p.render(c, f, fixedPage(v, asked, a, string(refusal)))
}

func answerLook(a fix.Answer) look {
	switch {
	case a.Answer == fix.IsAffected:
		return look{a.Version + " is affected", "circle-x", toneBad}
	case a.Instead != "":
		return look{a.Version + " has another symptom in its place", "triangle-alert", toneWarn}
	case a.BeforeBug:
		return look{a.Version + " is from before the bug", "circle-check", toneGood}
	case a.Answer == fix.IsFixed && a.Basis == fix.ByClaim:
		return look{a.Version + " is said to be fixed", "quote", toneInfo}
	case a.Answer == fix.IsFixed:
		return look{a.Version + " is fixed", "circle-check", toneGood}
	}
	return look{"Unknown for " + a.Version, "circle-question-mark", toneNone}
}
