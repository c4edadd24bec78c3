package ui

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
)

// adminLinks close the side bar, each for those whose role opens it.
var adminLinks = []navLink{
	{Text: "Add a report", URL: "/import", Icon: "plus"},
	{Text: "Activity", URL: "/activity", Icon: "history"},
	{Text: "Workers", URL: "/workers", Icon: "cpu"},
	{Text: "Repositories", URL: "/repositories", Icon: "folder-git-2"},
	{Text: "Deliveries", URL: "/deliveries", Icon: "webhook"},
	{Text: "API and tokens", URL: "/tokens", Icon: "terminal"},
}

type navLink struct {
	Text, URL, Icon string
	Tone            Tone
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
	Decided *desk.Decided
	Here    string
}

func (s side) signInURL() string {
	if s.Here == "/" || strings.HasPrefix(s.Here, auth.SignInPath) {
		return auth.SignInPath
	}
	return auth.SignInPath + "?back=" + url.QueryEscape(s.Here)
}

// maxProviders keeps the side bar to a screen. Search finds the rest.
const maxProviders = 12

func (c *Request) side(current string) (side, error) {
	viewer := c.Desk.Viewer
	if viewer.Name == "" && c.Sessions.RequireSignIn {
		return side{}, nil
	}
	counts, err := c.Desk.Count(c.Ctx)
	if err != nil {
		return side{}, err
	}
	views := markedLinks(counts)
	if viewer.SharesViews() {
		saved, err := c.Desk.Views(c.Ctx)
		if err != nil {
			return side{}, fmt.Errorf("listing the views: %w", err)
		}
		for _, view := range saved {
			views = append(views, navLink{Text: view.Name, URL: SearchURL(view.Query), Icon: "bookmark"})
		}
	}
	s := side{Current: current, Demo: c.Sessions.Open, Groups: []navGroup{
		{
			"", []navLink{
				{Text: "Today", URL: "/today", Icon: "alarm-clock"},
				{Text: "All issues", URL: "/", Icon: "inbox", Count: counts.All}, {Text: "Insights", URL: "/insights", Icon: "chart-column"},
			},
		},
		{"Queues", queueLinks(counts.Queues)},
		{"Views", views},
		{"Providers", providerLinks(counts.Providers)},
		{"Desk", slices.DeleteFunc(slices.Clone(adminLinks), func(l navLink) bool { return !auth.Opens(viewer, l.URL) })},
	}}
	if viewer.Admin && c.Missing != nil {
		s.Missing = c.Missing()
	}
	return s, nil
}

func queueLinks(counts map[workflow.Queue]int64) (links []navLink) {
	for _, queue := range workflow.Queues() {
		if look := QueueLooks[queue]; counts[queue] > 0 || !look.quiet {
			links = append(links, navLink{look.Text, SearchURL("queue:" + string(queue)), look.Icon, look.Tone, counts[queue]})
		}
	}
	return links
}

// markedLinks lead to what triage has set aside, where there is any.
func markedLinks(counts search.Counts) []navLink {
	return slices.DeleteFunc([]navLink{
		{Text: "Assigned to me", URL: SearchURL("assignee:me"), Icon: "user", Count: counts.Mine},
		{Text: "Accepted", URL: SearchURL("is:accepted"), Icon: "check-check", Count: counts.Accepted},
		{Text: "Snoozed", URL: SearchURL("is:snoozed"), Icon: "alarm-clock", Count: counts.Snoozed},
	}, func(l navLink) bool { return l.Count == 0 })
}

// providerLinks puts those with the most issues first.
func providerLinks(counts map[string]int64) (links []navLink) {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for _, name := range names[:min(len(names), maxProviders)] {
		links = append(links, navLink{Text: ShortProvider(name), URL: ProviderURL(name), Icon: "box", Count: counts[name]})
	}
	return links
}
