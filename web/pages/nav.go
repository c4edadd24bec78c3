package pages

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/auth"
)

// adminLinks close the side bar, each for those whose role opens it.
var adminLinks = []navLink{
	{Text: "Add a report", URL: "/import", Icon: "plus"},
	{Text: "Activity", URL: "/activity", Icon: "history"},
	{Text: "Workers", URL: "/workers", Icon: "cpu"},
	{Text: "Repositories", URL: repositoriesURL, Icon: "folder-git-2"},
	{Text: "Deliveries", URL: deliveriesURL, Icon: "webhook"},
	{Text: "API and tokens", URL: tokensURL, Icon: "terminal"},
}

func searchURL(query string) string { return "/?q=" + url.QueryEscape(query) }

type navLink struct {
	Text, URL, Icon string
	Tone            tone
	Count           int64
}

type navGroup struct {
	Title string
	Links []navLink
}

// side is the side bar, and what else every page shows.
type side struct {
	Groups  []navGroup
	Current string
	Demo    bool
	Missing []string
	// Decided is the decision that led to this page, and Here the page's address.
	Decided *store.Decision
	Here    string
}

// maxProviders keeps the side bar to a screen. Search finds the rest.
const maxProviders = 12

func (p *Pages) side(ctx context.Context, current string) (side, error) {
	viewer := auth.From(ctx)
	rows, err := p.Store.CountIssues(ctx, store.CountIssuesParams{Private: viewer.Private, Viewer: viewer.Name})
	if err != nil {
		return side{}, fmt.Errorf("counting the issues: %w", err)
	}
	all := navLink{Text: "All issues", URL: "/", Icon: "inbox"}
	byQueue, byProvider := map[store.Queue]int64{}, map[string]int64{}
	marked := []navLink{
		{Text: "Assigned to me", URL: searchURL("assignee:me"), Icon: "user"},
		{Text: "Accepted", URL: searchURL("is:accepted"), Icon: "check-check"},
		{Text: "Snoozed", URL: searchURL("is:snoozed"), Icon: "alarm-clock"},
	}
	for _, row := range rows {
		for i, counts := range []bool{row.Mine, row.Accepted, row.Snoozed} {
			if counts {
				marked[i].Count += row.Issues
			}
		}
		all.Count += row.Issues
		if !row.Accepted && !row.Snoozed {
			byQueue[row.Queue] += row.Issues
		}
		byProvider[row.Provider] += row.Issues
	}
	delete(byProvider, "")
	queues, providers := navGroup{Title: "Queues"}, navGroup{Title: "Providers"}
	for _, queue := range store.Queues() {
		if look := queueLooks[queue]; byQueue[queue] > 0 || !look.quiet {
			queues.Links = append(queues.Links, navLink{look.Text, searchURL("queue:" + string(queue)), look.Icon, look.Tone, byQueue[queue]})
		}
	}
	names := slices.Sorted(maps.Keys(byProvider))
	slices.SortStableFunc(names, func(a, b string) int { return int(byProvider[b] - byProvider[a]) })
	for _, name := range names[:min(len(names), maxProviders)] {
		providers.Links = append(providers.Links, navLink{Text: shortProvider(name), URL: providerURL(name), Icon: "box", Count: byProvider[name]})
	}
	views := navGroup{Title: "Views", Links: slices.DeleteFunc(marked, func(l navLink) bool { return l.Count == 0 })}
	if viewer.SharesViews() {
		saved, err := p.Store.SavedViews(ctx)
		if err != nil {
			return side{}, fmt.Errorf("listing the views: %w", err)
		}
		for _, view := range saved {
			views.Links = append(views.Links, navLink{Text: view.Name, URL: searchURL(view.Query), Icon: "bookmark"})
		}
	}
	top := navGroup{Links: []navLink{all, {Text: "Insights", URL: "/insights", Icon: "chart-column"}}}
	s := side{Groups: []navGroup{top, queues, views, providers}, Current: current, Demo: p.Sessions.Open}
	s.Groups = append(s.Groups, navGroup{Title: "Desk", Links: slices.DeleteFunc(slices.Clone(adminLinks), func(l navLink) bool { return !auth.Opens(viewer, l.URL) })})
	if viewer.Admin && p.Missing != nil {
		s.Missing = p.Missing()
	}
	return s, nil
}
