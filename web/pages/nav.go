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

// adminLinks close the side bar, for those who are signed in.
var adminLinks = []navLink{
	{Text: "Add a report", URL: "/import", Icon: "plus"},
	{Text: "Repositories", URL: repositoriesURL, Icon: "folder-git-2"},
	{Text: "Deliveries", URL: deliveriesURL, Icon: "webhook"},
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
}

// maxProviders keeps the side bar to a screen. Search finds the rest.
const maxProviders = 12

func (p *Pages) side(ctx context.Context, current string) (side, error) {
	admin := auth.From(ctx).Admin
	rows, err := p.Store.CountIssues(ctx, admin)
	if err != nil {
		return side{}, fmt.Errorf("counting the issues: %w", err)
	}
	all := navLink{Text: "All issues", URL: "/", Icon: "inbox"}
	byQueue, byProvider := map[store.Queue]int64{}, map[string]int64{}
	for _, row := range rows {
		all.Count += row.Issues
		byQueue[row.Queue] += row.Issues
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
	s := side{Groups: []navGroup{{Links: []navLink{all}}, queues, providers}, Current: current, Demo: p.Sessions.Open}
	if admin {
		s.Groups = append(s.Groups, navGroup{Title: "Desk", Links: adminLinks})
		if p.Missing != nil {
			s.Missing = p.Missing()
		}
	}
	return s, nil
}
