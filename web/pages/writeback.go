package pages

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/auth"
)

var modeLooks = map[publish.Mode]look{
	publish.Off:     {"Off", "circle-minus", toneNone},
	publish.Preview: {"Preview", "search", toneInfo},
	publish.On:      {"On", "message-square", toneGood},
}

type writeBackView struct {
	repositoryView
	// Stored are the settings that hold, and Form those that the form shows.
	Stored, Form publish.Settings
	Samples      []publish.Answer
	Problems     []store.PublicationProblemsRow
}

func (p *Pages) showWriteBack(c echo.Context) error {
	v, err := p.loadRepository(c)
	if err != nil {
		return err
	}
	return p.renderWriteBack(c, v, nil)
}

// renderWriteBack shows the stored settings, unless a refused form has others.
func (p *Pages) renderWriteBack(c echo.Context, repository repositoryView, refused *publish.Settings) (err error) {
	ctx, id, v := c.Request().Context(), repository.Repository.ID, writeBackView{repositoryView: repository}
	if v.Stored, err = publish.Load(ctx, p.Store, id); err == nil && v.Stored.Mode != publish.Off {
		if v.Samples, err = publish.Samples(ctx, p.Store, id, v.Stored); err == nil {
			v.Problems, err = p.Store.PublicationProblems(ctx, id)
		}
	}
	if err != nil {
		return fmt.Errorf("loading the write-back of repository %d: %w", id, err)
	}
	f := frame{Title: "Write-back: " + v.Repository.Name, Nav: repositoriesURL}
	f.Crumbs = []link{{"Repositories", repositoriesURL}, {v.Repository.Name, v.url("")}, {Text: "Write-back"}}
	if v.Form = v.Stored; refused != nil {
		v.Form, f.Status = *refused, http.StatusUnprocessableEntity
	}
	return p.render(c, f, writeBackPage(v))
}

func (p *Pages) configureWriteBack(c echo.Context) error {
	v, err := p.loadRepository(c)
	if err != nil {
		return err
	}
	form := publish.Settings{Mode: publish.Mode(c.FormValue("mode")), Site: c.FormValue("site"), Labels: store.Labels{}}
	for _, state := range publish.States() {
		form.Labels[state] = c.FormValue("label_" + state)
	}
	ctx, publisher := c.Request().Context(), publish.Publisher{Store: p.Store, GitHub: p.GitHub.Syncer.GitHub}
	err = publisher.Configure(ctx, v.Repository, form, auth.From(ctx).Name)
	if refusal, refused := errors.AsType[triage.RefusalError](err); refused {
		v.Refusal = string(refusal)
		return p.renderWriteBack(c, v, &form)
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, v.url("/write-back"))
}
