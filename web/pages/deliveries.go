package pages

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	deliveriesURL     = "/deliveries"
	deliveriesPerPage = 50
)

var deliveryLooks = map[workflow.DeliveryState]look{
	workflow.DeliveryQueued:  {"Queued", "circle-dashed", toneInfo},
	workflow.DeliveryApplied: {"Applied", "check", toneGood},
	workflow.DeliveryIgnored: {"Ignored", "circle-minus", toneNone},
	workflow.DeliveryFailed:  {"Failed", "circle-alert", toneBad},
}

type deliveriesView struct {
	Rows      []store.RecentDeliveriesRow
	HasSecret bool
	// Site is this desk's address, as the browser has it.
	Site       string
	OnlyFailed bool
	// Self is the page's own address, and Older the next page's or "".
	Self, Older string
}

func (v deliveriesView) busy() bool {
	return slices.ContainsFunc(v.Rows, func(d store.RecentDeliveriesRow) bool { return d.State == workflow.DeliveryQueued })
}

func (p *Pages) showDeliveries(c echo.Context) (err error) {
	v := deliveriesView{HasSecret: p.GitHub.HasSecret, Site: c.Scheme() + "://" + c.Request().Host, Self: c.Request().URL.RequestURI()}
	query := store.RecentDeliveriesParams{Before: cmp.Or(idOf(c.QueryParam("before")), math.MaxInt64), Most: deliveriesPerPage + 1}
	if v.OnlyFailed = c.QueryParam("state") == string(workflow.DeliveryFailed); v.OnlyFailed {
		query.State = string(workflow.DeliveryFailed)
	}
	if v.Rows, err = p.Store.RecentDeliveries(c.Request().Context(), query); err != nil {
		return fmt.Errorf("listing the deliveries: %w", err)
	}
	if len(v.Rows) > deliveriesPerPage {
		v.Rows = v.Rows[:deliveriesPerPage]
		v.Older = fmt.Sprintf("%s?state=%s&before=%d", deliveriesURL, query.State, v.Rows[deliveriesPerPage-1].ID)
	}
	return p.render(c, frame{Title: "Deliveries", Nav: deliveriesURL}, deliveriesPage(v))
}

func (p *Pages) replayDelivery(c echo.Context) error {
	err := githubsync.Replay(c.Request().Context(), p.Store, idOf(c.Param("id")))
	if errors.Is(err, githubsync.ErrNoPayload) {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, asSentence(err))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, deliveriesURL)
}
