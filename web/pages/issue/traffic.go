package issue

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// maxRequests bounds a step's part of the page.
const maxRequests = 60

// stepTraffic is a step's requests as people want them: no plumbing, and no read
// that got the same answer as before.
type stepTraffic struct {
	Shown             []record.Exchange
	All, Writes, Gaps int
}

func trafficOf(step record.Step) stepTraffic {
	t := stepTraffic{All: len(step.Traffic)}
	seen := map[string]bool{}
	for _, e := range step.Traffic {
		key := fmt.Sprint(e.Method, e.URL, e.Status, e.Response)
		if e.Plumbing() || (seen[key] && !e.Writes()) {
			continue
		}
		seen[key] = true
		if e.Gap != "" {
			t.Gaps++
		} else if e.Writes() {
			t.Writes++
		}
		t.Shown = append(t.Shown, e)
	}
	if len(t.Shown) > maxRequests {
		t.Shown = slices.DeleteFunc(t.Shown, func(e record.Exchange) bool { return e.Gap == "" && !e.Writes() })
		t.Shown = t.Shown[max(0, len(t.Shown)-maxRequests):]
	}
	return t
}

func (t stepTraffic) gist() string {
	text := fmt.Sprintf("%d in all, %d writing", t.All, t.Writes)
	if t.Gaps > 0 {
		text += fmt.Sprintf(", %d not simulated", t.Gaps)
	}
	return text
}

func (t stepTraffic) omissions() string {
	return fmt.Sprintf("Showing %d of %d: logins, polls and repeated reads are left out first.", len(t.Shown), t.All)
}

func statusTone(e record.Exchange) ui.Tone {
	switch {
	case e.Gap != "":
		return ui.ToneWarn
	// Providers ask whether a thing exists before they create it.
	case e.Status >= http.StatusBadRequest && (e.Status != http.StatusNotFound || e.Writes()):
		return ui.ToneBad
	}
	return ui.ToneNone
}

// sentBody is a request as it is compared. The URL is left out: its API version
// differs between most releases, and would hide what matters.
func sentBody(e *record.Exchange) string {
	if e == nil {
		return ""
	}
	return e.Method + "\n" + record.Pretty(e.Request)
}

// mostTelling is the difference to open: a request that one version had refused, or else the last.
func mostTelling(differences []record.Difference) int {
	refused := func(e *record.Exchange) bool { return e != nil && e.Status >= http.StatusBadRequest }
	if i := slices.IndexFunc(differences, func(d record.Difference) bool { return refused(d.Before) || refused(d.After) }); i >= 0 {
		return i
	}
	return len(differences) - 1
}

func differenceGist(d record.Difference, before, after string) string {
	switch {
	case d.Before == nil:
		return "only " + after
	case d.After == nil:
		return "only " + before
	case len(d.Fields) == 0:
		return "was " + d.Before.Method
	case len(d.Fields) == 1:
		return cmp.Or(d.Fields[0].Path, "the body")
	}
	return fmt.Sprint(len(d.Fields), " fields")
}

// pastedRefusal returns the first pasted error that quotes the cloud's own.
func (v issueView) pastedRefusal() (text string, refusal scenario.Refusal, ok bool) {
	for _, pasted := range v.Facts.Pasted {
		for _, d := range tfoutput.Diagnostics(pasted.Text) {
			text = d.Summary + "\n" + d.Detail
			if refusal, ok = record.QuotedRefusal(text); ok && !d.Warning {
				return text, refusal, true
			}
		}
	}
	return "", scenario.Refusal{}, false
}

// namedRequest returns the request that the reporter's cloud refused and ours did not.
func (v issueView) namedRequest() (record.Named, bool) {
	text, _, quoted := v.pastedRefusal()
	if !quoted || v.Shown == nil || v.symptom().Kind != scenario.Error || len(v.Bug.Strip.Measured(verdict.Affected)) > 0 {
		return record.Named{}, false
	}
	named, ok := v.Shown.Run.Named(text, v.symptom().ResourceType())
	return named, ok && (named.Status < http.StatusBadRequest || len(v.Revision.Scenario.CloudRules) > 0)
}

func (v issueView) besideRuns() []record.Run {
	if v.Beside == nil {
		return nil
	}
	return []record.Run{v.Beside.Run}
}

func describeRule(rule scenario.CloudRule) string {
	request := cmp.Or(rule.Method, "any request") + " …" + rule.URLContains + "…"
	if rule.BodyContains != "" {
		request += " with " + rule.BodyContains + " in its body"
	}
	if rule.Step > 0 {
		request += fmt.Sprint(", in step ", rule.Step)
	}
	if r := rule.Refuse; r != nil {
		return strings.TrimRight(fmt.Sprintf("Refuses %s: %d %s. %s", request, r.Status, r.Code, r.Message), " ")
	}
	var changes []string
	for _, change := range []struct {
		words  string
		fields any
	}{{"with", rule.Set}, {"filling in", rule.Fill}, {"replacing", rule.Replace}} {
		if text, _ := json.Marshal(change.fields); string(text) != "null" { // It came from JSON.
			changes = append(changes, change.words+" "+string(text))
		}
	}
	return fmt.Sprintf("Answers %s %s", request, strings.Join(changes, " and "))
}
