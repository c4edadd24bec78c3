package pages

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// maxFindings keeps a card to what a person reads. The highest ranks come first.
const maxFindings = 100

func firstFindings[T any](all []T) []T { return all[:min(len(all), maxFindings)] }

// showRelease says what one version fixed and broke, as a page or as JSON.
func (p *Pages) showRelease(c echo.Context) error {
	r, err := p.scope(c).Release(c.Request().Context(), c.Param("version"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Vary", "Accept")
	if wantsJSON(c) {
		return c.JSON(http.StatusOK, r)
	}
	return p.render(c, providerFrame(r.Provider, r.Version), releasePage(r))
}

type releaseSection struct {
	look
	About    string
	Findings []releases.Finding
}

// releaseSections puts bad news first.
func releaseSections(r releases.Release) []releaseSection {
	return []releaseSection{
		{look{"Broken again", "rotate-ccw", toneBad}, "Fixed once, and back.", r.Effects[fix.BreaksAgain]},
		{look{"Claimed fixes that still fail", "triangle-alert", toneBad}, "The runs contradict the claim.", r.Effects[fix.StillFails]},
		{look{"Introduced", "circle-dot", toneBad}, "The version run before this one is clean.", r.Effects[fix.Introduces]},
		{look{"Fixed", "check", toneGood}, "The version run before this one is affected.", r.Effects[fix.Fixes]},
		{look{"Said to be fixed", "quote", toneInfo}, "No run has confirmed it.", r.Effects[fix.ClaimsFix]},
		{queueLooks[workflow.QueueReadyToClose].look, "Still open, with a verified fix in this version or before.", r.ReadyToClose},
	}
}

func coverage(r releases.Release) string {
	if r.Reproduced == 0 {
		return "No bug of this provider has been reproduced yet."
	}
	text := fmt.Sprintf("Run on this version: %d of %s.", r.Ran, counted(r.Reproduced, "reproduced bug"))
	if r.Busy > 0 && !r.Waiting {
		text += fmt.Sprintf(" Work is under way on %d more.", r.Busy)
	}
	return text
}
