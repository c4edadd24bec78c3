package issue

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/markup"
	"github.com/reprodesk/reprodesk/web/pages/ui"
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

func showEdit(c *ui.Request, v issueView) error {
	form := editForm{Base: v.Bug.Revision, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: v.Bug.Provider, Symptom: v.symptom(),
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: ""}}},
	}}
	if v.Revision != nil {
		form.Scenario = v.Revision.Scenario
	}
	return c.Show(v.frame("Edit"), editPage(v, form))
}

func saveEdit(c *ui.Request, v issueView) error {
	form, err := readEdit(c)
	if do := c.FormValue("do"); err == nil && do != "save" {
		form.rearrange(do)
		return c.Show(v.frame("Edit"), editPage(v, form))
	}
	if err == nil {
		err = v.As(c.Desk.Name).Revise(c.Ctx, form.Base, form.Scenario, form.Note, split(form.Versions)...)
	}
	if !c.Refused(err, &form.Refusal) {
		return c.SeeOther(v.url(""), err)
	}
	if conflict, ok := errors.AsType[triage.ConflictError](err); ok {
		form.Base = conflict.Newest
		form.Refusal += " Your text is below. Save it again to make it the newest revision; the other is kept."
	}
	return c.Show(v.frame("Edit"), editPage(v, form))
}

// readEdit lays the form's fields over the scenario that the form was made from.
func readEdit(c *ui.Request) (form editForm, err error) {
	form = editForm{
		Base: ui.Number(c.FormValue("base")), Note: c.FormValue("note"), Versions: c.FormValue("versions"), JSON: c.FormValue("json"),
	}
	if form.AsJSON = c.Request().PostForm.Has("json"); form.AsJSON {
		form.Scenario, err = scenario.Parse([]byte(form.JSON))
		return form, triage.Refusal(err)
	}
	if err := json.Unmarshal([]byte(c.FormValue("scenario")), &form.Scenario); err != nil {
		return form, echo.NewHTTPError(http.StatusBadRequest, "The form holds no scenario. Open the editor again.")
	}
	for i := range form.Scenario.Steps {
		step := &form.Scenario.Steps[i]
		step.Action = scenario.Action(c.Field(fmt.Sprint("action-", i)))
		step.ProviderVersion = scenario.Pin(strings.TrimPrefix(c.Field(fmt.Sprint("version-", i)), "v"))
		for j, name := range fileNames(step.Files) {
			// A browser changes every line end, so only a change beyond that is an edit.
			if text := thread.Clean(c.FormValue(fmt.Sprint("file-", i, "-", j))); text != thread.Clean(step.Files[name]) {
				if dropped := triage.EditFile(step, name, text); dropped {
					form.Note = strings.TrimSpace(form.Note + fmt.Sprintf(" A port of step %d to other versions was dropped.", i+1))
				}
			}
		}
	}
	form.Scenario.Symptom = scenario.Symptom{
		Kind: scenario.Kind(c.Field("kind")), Step: int(ui.Number(c.Field("step"))), Address: c.Field("address"),
		Attributes: split(c.Field("attributes")),
		Signature:  c.Field("signature"), Assertion: c.Field("assertion"),
	}
	return form, nil
}

// rearrange does what one of the editor's other buttons asks for.
func (f *editForm) rearrange(do string) {
	steps := f.Scenario.Steps
	at := int(ui.Number(strings.TrimPrefix(do, "remove-")))
	switch {
	case do == "json":
		f.AsJSON, f.JSON = true, prose.JSON(f.Scenario, "  ")
	case do == "fields":
		f.AsJSON = false
	case do == "add" && len(steps) > 0:
		last := steps[len(steps)-1].Clone()
		f.Scenario.Steps = append(steps, scenario.Step{
			Action: scenario.Apply, Files: last.Files, Folders: last.Folders, Links: last.Links, Variants: last.Variants,
		})
	case at >= 1 && at <= len(steps) && len(steps) > 1:
		f.Scenario = triage.WithoutStep(f.Scenario, at)
	}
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

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// faults shows what is wrong with a file in the editor, each thing at its line: its
// syntax errors, or else what the engine said when this very text last ran.
func (v issueView) faults(step int, name, text string) string {
	at := map[int]string{}
	if scenario.IsConfig(name) && len(text) <= scenario.MaxStepBytes/16 {
		if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); diags.HasErrors() && diags[0].Subject != nil {
			at[diags[0].Subject.Start.Line] = diags[0].Summary + ". " + diags[0].Detail
		}
	}
	if len(at) == 0 && v.Shown != nil && step < len(v.Shown.Run.Steps) && v.Shown.Run.Steps[step].Files[name] == text {
		failure, _ := v.Shown.Run.Steps[step].Failure()
		for _, d := range failure.Errors() {
			if d.File == name && at[d.Line] == "" {
				at[d.Line] = "On " + v.Shown.Run.Steps[step].ProviderVersion + ": " + d.Summary + ". " + d.Detail
			}
		}
	}
	return markup.Faults(text, at)
}
