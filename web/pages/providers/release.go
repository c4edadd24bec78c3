package providers

import (
	"fmt"
	"net/http"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// maxFindings keeps a card to what a person reads. The highest ranks come first.
const maxFindings = 100

func firstFindings[T any](all []T) []T { return all[:min(len(all), maxFindings)] }

// showRelease says what one version fixed and broke, as a page or as JSON.
func showRelease(c *ui.Request) error {
	r, err := scopeOf(c).Release(c.Ctx, c.Param("version"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Vary", "Accept")
	if c.WantsJSON() {
		return c.JSON(http.StatusOK, r)
	}
	return c.Show(providerFrame(r.Provider, r.Version), releasePage(r))
}

type releaseSection struct {
	ui.Look
	About    string
	Findings []releases.Finding
}

// releaseSections puts bad news first.
func releaseSections(r releases.Release) []releaseSection {
	return []releaseSection{
		{ui.NewLook("Broken again", "rotate-ccw", ui.ToneBad), "Fixed once, and back.", r.Effects[fix.BreaksAgain]},
		{ui.NewLook("Claimed fixes that still fail", "triangle-alert", ui.ToneBad), "The runs contradict the claim.", r.Effects[fix.StillFails]},
		{ui.NewLook("Introduced", "circle-dot", ui.ToneBad), "The version run before this one is clean.", r.Effects[fix.Introduces]},
		{ui.NewLook("Fixed", "check", ui.ToneGood), "The version run before this one is affected.", r.Effects[fix.Fixes]},
		{ui.NewLook("Said to be fixed", "quote", ui.ToneInfo), "No run has confirmed it.", r.Effects[fix.ClaimsFix]},
		{ui.QueueLooks[workflow.QueueReadyToClose].Look, "Still open, with a verified fix in this version or before.", r.ReadyToClose},
	}
}

func coverage(r releases.Release) string {
	if r.Reproduced == 0 {
		return "No bug of this provider has been reproduced yet."
	}
	text := fmt.Sprintf("Run on this version: %d of %s.", r.Ran, ui.Counted(r.Reproduced, "reproduced bug"))
	if r.Busy > 0 && !r.Waiting {
		text += fmt.Sprintf(" Work is under way on %d more.", r.Busy)
	}
	return text
}
