package providers

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// showUpgrade answers "should I upgrade?", as a page or as JSON.
func showUpgrade(c *ui.Request) error {
	v := upgradeView{AskedFrom: c.Field("from"), AskedTo: c.Field("to"), Mine: c.Field("resources")}
	var err error
	v.Upgrade, err = scopeOf(c).Upgrade(c.Ctx, v.AskedFrom, v.AskedTo, v.Mine)
	c.Response().Header().Set("Vary", "Accept")
	switch {
	case err != nil && (c.WantsJSON() || !c.Refused(err, &v.Refusal)):
		return err
	case c.WantsJSON() && v.From == "":
		return triage.RefusalError("Give your version as from, such as from=3.5.0.")
	case c.WantsJSON():
		return c.JSON(http.StatusOK, v.Upgrade)
	case err == nil:
		v.AskedFrom, v.AskedTo, v.Mine = v.From, v.To, strings.Join(v.Resources, "\n")
	}
	return c.Show(providerFrame(v.Provider, "Should I upgrade?"), upgradePage(v))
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
	ui.Look
	About string
}{
	{releases.Gained, ui.NewLook("Bugs you would gain", "triangle-alert", ui.ToneBad), "Only the new version has these."},
	{
		releases.MaybeGained, ui.NewLook("Bugs you might gain", "circle-question-mark", ui.ToneWarn),
		"The new version has these. Yours is unknown.",
	},
	{releases.Lost, ui.NewLook("Bugs you would lose", "circle-check", ui.ToneGood), "Only your version has these."},
	{
		releases.MaybeLost, ui.NewLook("Bugs you might lose", "circle-question-mark", ui.ToneNone),
		"Your version has these. The new one is unknown.",
	},
	{releases.Kept, ui.NewLook("Bugs you would keep", "circle-dot", ui.ToneNone), "Both versions have these."},
}

// headline gives the counts and no advice, since one bug may matter more than ten others.
func (v upgradeView) headline() (ui.Look, string) {
	gained, lost := len(v.Shifts[releases.Gained]), len(v.Shifts[releases.Lost])
	l := ui.Look{Icon: "info", Tone: ui.ToneNone}
	switch {
	case gained > 0:
		l.Icon, l.Tone = "triangle-alert", ui.ToneWarn
	case lost > 0 && len(v.Shifts[releases.MaybeGained]) == 0:
		l.Icon, l.Tone = "circle-check", ui.ToneGood
	}
	l.Text = fmt.Sprintf("From %s to %s you lose %s and gain %d.", v.From, v.To, ui.Counted(lost, "known bug"), gained)
	scope := "every resource type"
	if len(v.Resources) > 0 {
		scope = ui.Counted(len(v.Resources), "resource type")
	}
	return l, "This covers " + scope + ", and only bugs that were reported here. " +
		"It does not cover breaking changes: read the changelog too."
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

func replyLook(a fix.Answer) ui.Look {
	l := ui.AnswerLook(a)
	l.Text = a.Version + " · " + basisOf(a)
	if a.Instead != "" {
		l.Text += ", another symptom"
	}
	return l
}
