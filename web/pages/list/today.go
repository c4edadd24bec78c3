package list

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// todayRows is how many of each kind the morning's page shows.
const todayRows = 6

// todayPart is one kind of work, with its newest issues.
type todayPart struct {
	Title, Query string
	desk.Found
}

type todayView struct {
	Parts []todayPart
	// Investigations are the last week's, and all that wait for a maintainer.
	Investigations []desk.InvestigationEntry
	Since          time.Time
}

// nextAct names what to do with an issue in a queue, and the place on its page at which that is done.
func nextAct(row desk.Listed) ui.Link {
	text := map[workflow.Queue]string{
		workflow.QueueRegressed: "Reopen it", workflow.QueueStillFailing: "Tell the fix's author", workflow.QueueReadyToClose: "Close it",
		workflow.QueueNeedsInfo: "Ask the reporter", workflow.QueueNotReproduced: "Ask the reporter",
		workflow.QueueNeedsAssertion: "Say what should hold",
	}[row.Queue]
	if text == "" {
		return ui.Link{Text: "Read the reproduction", URL: ui.IssueURL(row.ID) + "#reproduction"}
	}
	return ui.Link{Text: text, URL: ui.IssueURL(row.ID) + "#standing"}
}

func showToday(c *ui.Request) (err error) {
	const unreported = `author:"` + investigate.FindingsAuthor + `"`
	v := todayView{Parts: []todayPart{
		{Title: "Newly reproduced", Query: "queue:reproduced -" + unreported},
		{Title: "Changed by a release", Query: "queue:regressed,still_failing,ready_to_close"},
		{Title: "Found by a release check", Query: "queue:reproduced " + unreported},
		{Title: "Waiting for one answer", Query: "queue:needs_assertion,needs_info,not_reproduced"},
	}}
	v.Since, err = c.Desk.NoteVisit(c.Ctx)
	for i := 0; i < len(v.Parts) && err == nil; i++ {
		v.Parts[i].Found, err = c.Desk.Find(c.Ctx, search.Search{Query: v.Parts[i].Query, Sort: "changed", Size: todayRows})
	}
	if err == nil {
		v.Investigations, err = recentInvestigations(c)
	}
	if err != nil {
		return err
	}
	return c.Show(ui.Frame{Title: "Today", Nav: "/today"}, todayPage(v))
}

func recentInvestigations(c *ui.Request) ([]desk.InvestigationEntry, error) {
	counts, err := c.Desk.Count(c.Ctx)
	var all []desk.InvestigationEntry
	for provider := range counts.Providers {
		more, errMore := c.Desk.Investigations(c.Ctx, provider, "")
		if all = append(all, more...); !errors.Is(errMore, desk.ErrNotFound) {
			err = errors.Join(err, errMore)
		}
	}
	all = slices.DeleteFunc(all, func(i desk.InvestigationEntry) bool {
		return i.State == workflow.InvestigationOutdated || i.State != workflow.InvestigationHeld && time.Since(i.CreatedAt) > 7*day
	})
	slices.SortFunc(all, func(a, b desk.InvestigationEntry) int { return cmp.Compare(b.ID, a.ID) })
	return all[:min(len(all), 2*todayRows)], err
}
