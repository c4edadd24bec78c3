package issue

import (
	"net/http"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// showFixed answers "is it fixed in my version?" as a page, as a part of one, or as JSON.
func showFixed(c *ui.Request, subject triage.Subject) error {
	c.Response().Header().Set("Vary", "Accept, HX-Request")
	asked, v, refusal := c.QueryParam("version"), issueView{Detail: triage.Detail{Subject: subject}}, ""
	a, err := subject.InVersion(c.Ctx, asked)
	switch {
	case err != nil && (c.WantsJSON() || !c.Refused(err, &refusal)):
		return err
	case c.WantsJSON():
		return c.JSON(http.StatusOK, a)
	case c.Request().Header.Get("HX-Request") != "":
		c.Status = http.StatusOK // Only an answer with this status is shown by htmx.
		return c.ShowPart(fixedAnswer(v, a, refusal))
	case asked == "":
		c.Status, refusal = http.StatusOK, ""
	}
	return c.Show(v.frame("Is it fixed in my version?"), fixedPage(v, asked, a, refusal))
}
