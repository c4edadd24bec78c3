package pages

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

type importForm struct {
	Text, Provider, Refusal string
	Public                  bool
}

func (p *Pages) showImport(c echo.Context) error { return p.renderImport(c, importForm{}) }

func (p *Pages) renderImport(c echo.Context, form importForm) error {
	f := frame{Title: "Add a report", Nav: "/import"}
	if form.Refusal != "" {
		f.Status = http.StatusUnprocessableEntity
	}
	return p.render(c, f, importPage(form))
}

func (p *Pages) importReport(c echo.Context) error {
	form := importForm{Text: c.FormValue("text"), Provider: strings.TrimSpace(c.FormValue("provider")), Public: c.FormValue("public") != ""}
	options := ingest.Options{Priority: workflow.ForPerson, Public: form.Public}
	t, err := p.readReport(c, form.Text, &options)
	if err == nil && form.Provider != "" {
		options.Provider, err = scenario.ParseProvider(form.Provider)
	}
	if err != nil {
		form.Refusal = asSentence(err)
		return p.renderImport(c, form)
	}
	stored, err := ingest.Import(c.Request().Context(), p.Store, t, options)
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, issueURL(stored.IssueID))
}

func (p *Pages) readReport(c echo.Context, text string, options *ingest.Options) (thread.Thread, error) {
	if file, _, err := c.Request().FormFile("file"); err == nil {
		defer file.Close()
		return thread.Read(file)
	}
	switch words := strings.Fields(text[:min(len(text), 4096)]); {
	case len(words) == 0:
		return thread.Thread{}, errors.New("paste a report, or choose a file")
	case len(words) == 1 && webURL(words[0]) && p.Fetch == nil:
		return thread.Thread{}, errors.New("this desk fetches nothing from GitHub: paste the issue's text")
	case len(words) == 1 && webURL(words[0]):
		options.Fetched = true
		return p.Fetch(c.Request().Context(), words[0])
	}
	return thread.Parse([]byte(text))
}
