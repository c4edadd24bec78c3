package repositories

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

const (
	deliveriesURL     = "/deliveries"
	deliveriesPerPage = 50
)

var deliveryLooks = map[workflow.DeliveryState]ui.Look{
	workflow.DeliveryQueued:  ui.NewLook("Queued", "circle-dashed", ui.ToneInfo),
	workflow.DeliveryApplied: ui.NewLook("Applied", "check", ui.ToneGood),
	workflow.DeliveryIgnored: ui.NewLook("Ignored", "circle-minus", ui.ToneNone),
	workflow.DeliveryFailed:  ui.NewLook("Failed", "circle-alert", ui.ToneBad),
}

type deliveriesView struct {
	Rows      []desk.Delivery
	HasSecret bool
	// Site is this desk's address, as the browser has it.
	Site       string
	OnlyFailed bool
	// Self is the page's own address, and Older the next page's or "".
	Self, Older string
}

func (v deliveriesView) busy() bool {
	return slices.ContainsFunc(v.Rows, func(d desk.Delivery) bool { return d.State == workflow.DeliveryQueued })
}

func showDeliveries(c *ui.Request) (err error) {
	v := deliveriesView{HasSecret: c.HasWebhook, Site: c.Scheme() + "://" + c.Request().Host, Self: c.Request().URL.RequestURI()}
	var state string
	if v.OnlyFailed = c.QueryParam("state") == string(workflow.DeliveryFailed); v.OnlyFailed {
		state = string(workflow.DeliveryFailed)
	}
	if v.Rows, err = c.Desk.Deliveries(c.Ctx, state, ui.ID(c.QueryParam("before")), deliveriesPerPage+1); err != nil {
		return err
	}
	if len(v.Rows) > deliveriesPerPage {
		v.Rows = v.Rows[:deliveriesPerPage]
		v.Older = fmt.Sprintf("%s?state=%s&before=%d", deliveriesURL, state, v.Rows[deliveriesPerPage-1].ID)
	}
	return c.Show(ui.Frame{Title: "Deliveries", Nav: deliveriesURL}, deliveriesPage(v))
}
