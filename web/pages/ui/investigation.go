package ui

import (
	"fmt"
	"net/url"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func InvestigationURL(id int64) string { return fmt.Sprint("/investigations/", id) }

func InvestigationsURL(provider string) string { return ProviderURL(provider) + "/investigations" }

func ResourceURL(provider, resourceType string) string {
	return ProviderURL(provider) + "/resources/" + url.PathEscape(resourceType)
}

var InvestigationLooks = map[workflow.InvestigationState]Look{
	workflow.InvestigationHeld:     {"Waits for a maintainer", "lock", ToneWarn},
	workflow.InvestigationQueued:   {"Queued", "circle-dashed", ToneNone},
	workflow.InvestigationRunning:  {"Running", "loader-circle", ToneInfo},
	workflow.InvestigationDone:     {"Done", "check", ToneNone},
	workflow.InvestigationFailed:   {"No answer", "circle-alert", ToneWarn},
	workflow.InvestigationOutdated: {"Outdated", "history", ToneNone},
}

var ChangeLooks = map[fix.Change]Look{
	fix.NowFixed:      {"Fixes it", "check", ToneGood},
	fix.StillGood:     {"Not affected", "check", ToneGood},
	fix.NewFailure:    {"New failure", "circle-x", ToneBad},
	fix.NotFixed:      {"Does not fix it", "circle-x", ToneBad},
	fix.StillAffected: {"Still affected", "circle-dot", ToneWarn},
	fix.NotCompared:   {"Not compared", "circle-minus", ToneNone},
}

// CheckedLook does not draw as a fix what leaves another symptom, and marks one that is simulated.
func CheckedLook(c commits.Checked) Look {
	l := ChangeLooks[c.Change]
	if c.Change == fix.NowFixed && !c.Fixed() {
		return Look{"Another symptom in its place", "triangle-alert", ToneWarn}
	} else if c.Fixed() && c.Evidence == record.Simulated {
		l.Text += " (simulated)"
	}
	return l
}
