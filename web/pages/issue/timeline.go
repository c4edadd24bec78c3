package issue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// entry is one line of the timeline.
type entry struct {
	ui.Look
	Detail, Who, URL string
	At               time.Time
	// Undated marks an entry whose At only gives it a place: a saved thread has no dates.
	Undated bool
}

const maxClaims = 100

// timeline holds claims, verdicts and changes of status together, newest first.
func (v issueView) timeline() []entry {
	first := entry{Look: ui.NewLook("Stored at this desk", "inbox", ui.ToneNone), At: v.Issue.CreatedAt}
	if v.Issue.OpenedAt != nil {
		first = entry{Look: ui.NewLook("Reported", "inbox", ui.ToneNone), Who: v.Issue.Author, At: *v.Issue.OpenedAt}
	}
	entries := []entry{first}
	for _, c := range v.Known.Claims[max(0, len(v.Known.Claims)-maxClaims):] {
		entries = append(entries, v.claimEntry(c))
	}
	for _, event := range slices.Backward(v.Events) {
		entries = append(entries, v.eventEntry(event))
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.At.Compare(b.At) })
	slices.Reverse(entries)
	return entries
}

var claimWords = map[claim.Kind]string{
	claim.Fixed: "Said to be fixed in", claim.Pending: "A fix is said to come in", claim.Affected: "Said to happen on",
	claim.Introduced: "Said to have begun in", claim.Works: "Said to work on", claim.Workaround: "A workaround is offered",
}

func (v issueView) claimEntry(c claim.Claim) entry {
	if c.Source == claim.Measured {
		return measuredEntry(c)
	}
	words := []string{claimWords[c.Kind]}
	if !c.About(v.Bug.Provider) && c.Kind != claim.Workaround {
		words = append(words, c.Product)
	}
	if words = append(words, c.Version); c.PullRequest > 0 && c.Version == "" {
		words = append(words, fmt.Sprintf("#%d", c.PullRequest))
	} else if c.PullRequest > 0 {
		words = append(words, fmt.Sprintf("(#%d)", c.PullRequest))
	}
	e := entry{
		Look: ui.NewLook(strings.Join(words, " "), "quote", ui.ToneInfo), At: cmp.Or(c.At, v.Issue.CreatedAt),
		Undated: c.At.IsZero(), Who: ui.Sentence(string(c.Source)),
	}
	if c.Quote != "" {
		e.Detail = "“" + c.Quote + "”"
	}
	if c.Source == claim.InThread {
		if e.Who, e.URL = cmp.Or(c.Author, string(c.Role)), postAnchor(c.Place.Post); c.Author != "" && c.Role != claim.User {
			e.Who += ", " + string(c.Role)
		}
	} else if ui.WebURL(c.URL) {
		e.URL = c.URL
	}
	return e
}

func measuredEntry(c claim.Claim) entry {
	e := entry{Look: ui.NewLook(c.Quote, "flask-conical", ui.ToneGood), Who: "Measured", URL: c.URL, At: c.At}
	if c.Kind == claim.Introduced {
		e.Tone = ui.ToneBad
	}
	if c.PullRequest > 0 {
		e.Who = fmt.Sprint("Pull request #", c.PullRequest, ", measured")
	}
	return e
}

func (v issueView) eventEntry(event desk.Event) entry {
	e := entry{Detail: event.Text, Who: event.Actor, At: event.CreatedAt}
	switch event.Kind {
	case workflow.EventOutcome:
		if e.Look = ui.OutcomeLooks[verdict.Outcome(event.Value)]; verdict.Outcome(event.Value) == verdict.Reproduced {
			e.Detail = "" // the entries around it say the same
		}
	case workflow.EventVerdict:
		e.Look = ui.VerdictLooks[verdict.Kind(event.Value)]
		e.Text += " on " + event.Version
	case workflow.EventStatus:
		e.Look = ui.StatusLooks[fix.Status(event.Value)]
		e.Text = "Status: " + strings.ToLower(e.Text)
	case workflow.EventScenario:
		if e.Look = (ui.NewLook("Scenario, revision "+event.Value, "file-code", ui.ToneNone)); event.Value == "" {
			e.Text = "Assertion given"
		}
	case workflow.EventRuling:
		e.Look = ui.NewLook(event.Value, "gavel", ui.ToneNone)
	case workflow.EventTriage:
		e.Look = ui.NewLook(event.Value, "user", ui.ToneNone)
	case workflow.EventDiscard:
		e.Look = ui.NewLook("Discarded the verdict on "+cmp.Or(event.Version, "every version"), "trash", ui.ToneNone)
	case workflow.EventRelease:
		e.Look = ui.NewLook("New release "+event.Version+" queued", "tag", ui.ToneNone)
		e.Who, e.URL = "What it changed", ui.ReleaseURL(v.Bug.Provider, event.Version)
	}
	return e
}
