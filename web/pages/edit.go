package pages

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// editForm is a scenario being edited. All of it travels in the form, so that a
// refusal or a conflict loses nothing.
type editForm struct {
	Base     int32
	Scenario scenario.Scenario
	// JSON is the scenario as text, where AsJSON says that it is edited that way.
	AsJSON                  bool
	JSON                    string
	Note, Versions, Refusal string
}

func (p *Pages) showEdit(c echo.Context) error {
	v, err := p.view(c)
	if err == nil {
		err = p.chooseRuns(c, &v)
	}
	if err != nil {
		return err
	}
	form := editForm{Base: v.Bug.Revision, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: v.Bug.Provider, Symptom: v.symptom(),
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: ""}}},
	}}
	if v.Revision != nil {
		form.Scenario = v.Revision.Scenario
	}
	return p.render(c, v.frame("Edit"), editPage(v, form))
}

func (p *Pages) saveEdit(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	form, err := readEdit(c)
	if do := c.FormValue("do"); err == nil && do != "save" {
		form.rearrange(do)
		return p.render(c, v.frame("Edit"), editPage(v, form))
	}
	if err == nil {
		err = p.hand(c, v.Subject).Revise(c.Request().Context(), form.Base, form.Scenario, form.Note, split(form.Versions)...)
	}
	f := v.frame("Edit")
	if conflict, ok := errors.AsType[triage.ConflictError](err); ok {
		f.Status, form.Base = http.StatusConflict, conflict.Newest
		form.Refusal = conflict.Error() + " Your text is below. Save it again to make it the newest revision; the other is kept."
	} else if refusal, ok := errors.AsType[triage.RefusalError](err); ok {
		f.Status, form.Refusal = http.StatusUnprocessableEntity, string(refusal)
	} else if err != nil {
		return err
	} else {
		return c.Redirect(http.StatusSeeOther, v.url(""))
	}
	return p.render(c, f, editPage(v, form))
}

// readEdit lays the form's fields over the scenario that the form was made from.
func readEdit(c echo.Context) (form editForm, err error) {
	form = editForm{Base: number(c.FormValue("base")), Note: c.FormValue("note"), Versions: c.FormValue("versions"), JSON: c.FormValue("json")}
	if form.AsJSON = c.Request().PostForm.Has("json"); form.AsJSON {
		if form.Scenario, err = scenario.Parse([]byte(form.JSON)); err != nil {
			return form, triage.RefusalError(asSentence(err))
		}
		return form, nil
	}
	if err := json.Unmarshal([]byte(c.FormValue("scenario")), &form.Scenario); err != nil {
		return form, echo.NewHTTPError(http.StatusBadRequest, "The form holds no scenario. Open the editor again.")
	}
	field := func(name string) string { return strings.TrimSpace(thread.Clean(c.FormValue(name))) }
	for i := range form.Scenario.Steps {
		step := &form.Scenario.Steps[i]
		step.Action, step.ProviderVersion = scenario.Action(field(fmt.Sprint("action-", i))), scenario.Pin(strings.TrimPrefix(field(fmt.Sprint("version-", i)), "v"))
		for j, name := range fileNames(step.Files) {
			// A browser changes every line end, so only a change beyond that is an edit.
			if text := thread.Clean(c.FormValue(fmt.Sprint("file-", i, "-", j))); text != thread.Clean(step.Files[name]) {
				step.Files[name], step.Variants = text, nil
			}
		}
	}
	form.Scenario.Symptom = scenario.Symptom{
		Kind: scenario.Kind(field("kind")), Step: int(number(field("step"))), Address: field("address"),
		Attributes: split(field("attributes")),
		Signature:  field("signature"), Assertion: field("assertion"),
	}
	return form, nil
}

// rearrange does what one of the editor's other buttons asks for.
func (f *editForm) rearrange(do string) {
	steps := f.Scenario.Steps
	at := int(number(strings.TrimPrefix(do, "remove-")))
	switch {
	case do == "json":
		f.AsJSON, f.JSON = true, scenarioJSON(f.Scenario, "  ")
	case do == "fields":
		f.AsJSON = false
	case do == "add" && len(steps) > 0:
		last := steps[len(steps)-1].Clone()
		f.Scenario.Steps = append(steps, scenario.Step{Action: scenario.Apply, Files: last.Files, Folders: last.Folders, Links: last.Links, Variants: last.Variants})
	case at >= 1 && at <= len(steps) && len(steps) > 1:
		f.Scenario = triage.WithoutStep(f.Scenario, at)
	}
}

func scenarioJSON(sc scenario.Scenario, indent string) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	_ = enc.Encode(sc) // a scenario holds only what JSON can
	return text.String()
}

// actionChoices leaves out the actions that need more than files, unless the step has one.
func actionChoices(step scenario.Step) []scenario.Action {
	choices := []scenario.Action{scenario.Apply, scenario.Plan, scenario.Destroy}
	if !slices.Contains(choices, step.Action) {
		choices = append(choices, step.Action)
	}
	return choices
}

func rowsFor(text string) int { return min(max(strings.Count(text, "\n")+2, 6), 32) }
