package issue

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

var cloudMethods = []string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodPost, http.MethodDelete}

type formValues = url.Values

// cloudForm holds the three forms that tell the simulated cloud what to do.
type cloudForm struct {
	// Do names the form that is open.
	Do      string
	Refusal string
	values  map[string]formValues
}

func (f cloudForm) of(do string) formValues { return f.values[do] }

// newCloudForm fills the forms in from the pasted error.
func newCloudForm(v issueView) cloudForm {
	refuse, answer := formValues{"status": {"400"}}, formValues{"method": {http.MethodGet}}
	text, refusal, quoted := v.pastedRefusal()
	if quoted {
		refuse = formValues{"status": {fmt.Sprint(refusal.Status)}, "code": {refusal.Code}, "message": {refusal.Message}}
	}
	if v.Shown != nil {
		if named, ok := v.Shown.Run.Named(text, v.symptom().ResourceType()); ok {
			refuse["method"], refuse["step"] = []string{named.Method}, []string{fmt.Sprint(named.Step)}
			refuse["url"], answer["url"] = []string{named.Target()}, []string{named.Target()}
		}
	}
	step := formValues{"address": {v.symptom().Address}, "step": {"1"}}
	return cloudForm{Do: "refuse", values: map[string]formValues{"refuse": refuse, "answer": answer, "step": step}}
}

// editCloud shows the forms, and saves the one that is sent.
func editCloud(c *ui.Request, v issueView) error {
	if v.Revision == nil {
		return echo.NewHTTPError(http.StatusNotFound, "This issue has no scenario yet. Write one first.")
	}
	form, sent := newCloudForm(v), c.Request().PostForm
	if c.Request().Method == http.MethodPost {
		sc, note, err := assumeInScenario(v.Revision.Scenario.Clone(), sent)
		if err == nil {
			err = v.As(c.Desk.Name).Revise(c.Ctx, ui.Number(sent.Get("base")), sc, note)
		}
		if !c.Refused(err, &form.Refusal) {
			return c.SeeOther(v.url(""), err)
		}
		if c.Status == http.StatusConflict {
			form.Refusal += " Check the form, and save it again."
		}
		form.Do, form.values[sent.Get("do")] = sent.Get("do"), sent
	}
	return c.Show(v.frame("Cloud"), cloudPage(v, form))
}

// assumeInScenario makes the edit that a form asks for, and words it for the list of revisions.
func assumeInScenario(sc scenario.Scenario, sent formValues) (_ scenario.Scenario, note string, err error) {
	field := func(name string) string { return strings.TrimSpace(thread.Clean(sent.Get(name))) }
	do, step := field("do"), int(ui.Number(cmp.Or(field("step"), "0")))
	set, err := readFields(field("set"))
	switch rule := int(ui.Number(field("rule"))); {
	case err != nil:
		return sc, "", err
	case do == "remove" && rule >= 1 && rule <= len(sc.CloudRules):
		sc.CloudRules = slices.Delete(sc.CloudRules, rule-1, rule)
		return sc, fmt.Sprintf("Removed cloud rule %d.", rule), nil
	case step < 0 || step > len(sc.Steps) || (do == "step" && step == 0):
		return sc, "", triage.Refuse("Choose a step from 1 to %d.", len(sc.Steps))
	case len(set) == 0 && (do == "answer" || (do == "step" && !sent.Has("delete"))):
		return sc, "", triage.RefusalError(`Name a field to change, such as properties.state = "Disabled".`)
	case do == "step":
		change := scenario.CloudChange{Address: field("address"), Set: set, Delete: sent.Has("delete")}
		return triage.WithCloudStep(sc, step, change), fmt.Sprintf("Added a cloud step after step %d.", step), nil
	case do != "refuse" && do != "answer":
		return sc, "", triage.RefusalError("There is no such rule. Open the issue again.")
	case field("url") == "":
		return sc, "", triage.RefusalError("Say what the request's URL contains, or the rule would meet every request.")
	}
	rule := scenario.CloudRule{Method: field("method"), URLContains: field("url"), BodyContains: field("body"), Step: step, Set: set}
	if do == "refuse" {
		rule.Refuse = &scenario.Refusal{Status: int(ui.Number(field("status"))), Code: field("code"), Message: field("message")}
	}
	sc.CloudRules = append(sc.CloudRules, rule)
	return sc, fmt.Sprintf("Added cloud rule %d.", len(sc.CloudRules)), nil
}

// readFields reads lines of "dotted.path = JSON".
func readFields(text string) (fields map[string]any, err error) {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		path, source, _ := strings.Cut(line, "=")
		var value any
		if path = strings.TrimSpace(path); path == "" || record.DecodeJSON([]byte(source), &value) != nil {
			return nil, triage.Refuse(`Line %d of the fields is not a path, an equals sign and a JSON value. `+
				`Text needs quotes: properties.state = "Disabled".`, i+1)
		}
		if fields == nil {
			fields = map[string]any{}
		}
		fields[path] = value
	}
	return fields, nil
}
