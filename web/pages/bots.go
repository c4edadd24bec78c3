package pages

import (
	"context"
	"fmt"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
)

// fromBots is what came for an issue through the API.
type fromBots struct {
	Checks []store.Check
	// Held are the proposals that wait for a maintainer.
	Held []heldProposal
}

type heldProposal struct {
	store.Proposal
	Scenario scenario.Scenario
}

func (p *Pages) readBots(ctx context.Context, bugID int64) (b fromBots, err error) {
	if b.Checks, err = p.Store.ChecksOfBug(ctx, store.ChecksOfBugParams{BugID: bugID, Most: 10}); err != nil {
		return b, fmt.Errorf("loading the checks of bug %d: %w", bugID, err)
	}
	held, err := p.Store.HeldProposals(ctx, bugID)
	if err != nil {
		return b, fmt.Errorf("loading the proposals for bug %d: %w", bugID, err)
	}
	for _, proposal := range held {
		sc, err := proposal.Scenario()
		if err != nil {
			return b, err
		}
		b.Held = append(b.Held, heldProposal{proposal, sc})
	}
	return b, nil
}

func (p *Pages) adoptProposal(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error {
		return propose.Adopt(c.Request().Context(), h, idOf(c.Param("proposal")), number(c.FormValue("base")))
	})
}

var changeLooks = map[fix.Change]look{
	fix.NowFixed:      {"Fixes it", "check", toneGood},
	fix.StillGood:     {"Not affected", "check", toneGood},
	fix.NewFailure:    {"New failure", "circle-x", toneBad},
	fix.NotFixed:      {"Does not fix it", "circle-x", toneBad},
	fix.StillAffected: {"Still affected", "circle-dot", toneWarn},
	fix.NotCompared:   {"Not compared", "circle-minus", toneNone},
}
