package pages

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// showUpgrade answers "should I upgrade?", as a page or as JSON.
func (p *Pages) showUpgrade(c echo.Context) error {
	asked := func(name string) string { return strings.TrimSpace(thread.Clean(c.QueryParam(name))) }
	u, err := p.scope(c).Upgrade(c.Request().Context(), asked("from"), asked("to"), asked("resources"))
	refusal, refused := errors.AsType[triage.RefusalError](err)
	if err != nil && (!refused || wantsJSON(c)) {
		return err
	}
	c.Response().Header().Set("Vary", "Accept")
	f, v := providerFrame(u.Provider, "Should I upgrade?"), upgradeView{u, asked("from"), asked("to"), asked("resources"), string(refusal)}
	switch {
	case wantsJSON(c) && u.From == "":
		return echo.NewHTTPError(http.StatusUnprocessableEntity, "Give your version as from, such as from=3.5.0.")
	case wantsJSON(c):
		return c.JSON(http.StatusOK, u)
	case refused:
		f.Status = http.StatusUnprocessableEntity
	default:
		v.AskedFrom, v.AskedTo, v.Mine = u.From, u.To, strings.Join(u.Resources, "\n")
	}
	return p.render(c, f, upgradePage(v))
}

type upgradeView struct {
	releases.Upgrade
	// AskedFrom, AskedTo and Mine fill the form.
	AskedFrom, AskedTo, Mine string
	Refusal                  string
}

func (v upgradeView) jsonURL() string {
	query := url.Values{"from": {v.From}, "to": {v.To}, "resources": {strings.Join(v.Resources, ",")}, "format": {"json"}}
	return upgradeURL(v.Provider) + "?" + query.Encode()
}

var shiftSections = []struct {
	releases.Shift
	look
	About string
}{
	{releases.Gained, look{"Bugs you would gain", "triangle-alert", toneBad}, "Only the new version has these."},
	{releases.MaybeGained, look{"Bugs you might gain", "circle-question-mark", toneWarn}, "The new version has these. Yours is unknown."},
	{releases.Lost, look{"Bugs you would lose", "circle-check", toneGood}, "Only your version has these."},
	{releases.MaybeLost, look{"Bugs you might lose", "circle-question-mark", toneNone}, "Your version has these. The new one is unknown."},
	{releases.Kept, look{"Bugs you would keep", "circle-dot", toneNone}, "Both versions have these."},
}

// headline gives the counts and leaves the advice to the reader: one bug may outweigh ten.
func (v upgradeView) headline() (look, string) {
	gained, lost := len(v.Shifts[releases.Gained]), len(v.Shifts[releases.Lost])
	l := look{Icon: "info", Tone: toneNone}
	switch {
	case gained > 0:
		l.Icon, l.Tone = "triangle-alert", toneWarn
	case lost > 0 && len(v.Shifts[releases.MaybeGained]) == 0:
		l.Icon, l.Tone = "circle-check", toneGood
	}
	l.Text = fmt.Sprintf("From %s to %s you lose %s and gain %d.", v.From, v.To, counted(lost, "known bug"), gained)
	scope := "every resource type"
	if len(v.Resources) > 0 {
		scope = counted(len(v.Resources), "resource type")
	}
	return l, "This covers " + scope + ", and only bugs that were reported here. It does not cover breaking changes: read the changelog too."
}

// basisOf says how far an answer can be trusted.
func basisOf(a fix.Answer) string {
	if a.Answer == fix.IsUnknown {
		return "unknown"
	}
	if a.Evidence == record.Simulated || a.Evidence == record.Live {
		return string(a.Basis) + ", " + string(a.Evidence)
	}
	return string(a.Basis)
}

func replyLook(a fix.Answer) look {
	l := answerLook(a)
	l.Text = a.Version + " · " + basisOf(a)
	if a.Instead != "" {
		l.Text += ", another symptom"
	}
	return l
}
