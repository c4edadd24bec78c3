package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/store"
)

// A page's path depends on the desk's size, and on the request's number.
var pages = []struct {
	name string
	path func(issues, n int) string
	// shows is in every answer. An empty one would be quick.
	shows string
}{
	{"all issues", func(_, n int) string { return list("", n, 1+n/4) }, modelTitle},
	{"a queue", func(_, n int) string { return list(pick(n, "queue:needs_info", "queue:closed", "is:open"), n, 1+n/12) }, modelTitle},
	{"the middle page", func(issues, n int) string { return list("", n, issues/search.PageSize/2+n/4) }, modelTitle},
	{"the last page", func(issues, n int) string { return list("", n, issues/search.PageSize) }, modelTitle},
	{"search: a rare word", searching(rareWord), modelTitle},
	{"search: a word that all have", searching(commonWord), modelTitle},
	{"the last page of that", func(issues, n int) string { return list(commonWord(n), n, issues/search.PageSize) }, modelTitle},
	{"that word, and a qualifier", searching(func(n int) string { return commonWord(n) + " is:open" }), modelTitle},
	{"that word, and a rare one", searching(func(n int) string { return commonWord(n) + " " + rareWord(n) }), modelTitle},
	{"search: a phrase, and a rare word", searching(func(n int) string { return `"values fail" ` + rareWord(n) }), modelTitle},
	{"search: a word left out", searching(func(n int) string { return "is:open -" + rareWord(n) }), modelTitle},
	{"search: a resource", searching(func(n int) string { return "is:open resource:" + aType(n) }), modelTitle},
	{"search: an author", searching(func(n int) string { return fmt.Sprint("author:reporter", n+2) }), modelTitle},
	{"search: broad qualifiers", searching(func(n int) string {
		return pick(n, "symptom:error", "label:bug is:open", "outcome:needs_info", "status:fix_verified", "affects:3.5.0")
	}), modelTitle},
	{"search: several values", searching(func(n int) string {
		return pick(n, "symptom:error,crash", "-symptom:error", "-label:question is:open", "outcome:needs_info,reproduced")
	}), modelTitle},
	{"a menu of all issues", func(_, n int) string { return menu("", n) }, "menu-item facet"},
	{"a menu of a word that all have", func(_, n int) string { return menu(commonWord(n), n) }, "menu-item facet"},
	{"an issue", func(issues, n int) string { return fmt.Sprint("/issues/", anIssue(issues, n)) }, modelTitle},
	{"Today", func(int, int) string { return "/today" }, modelTitle},
	{"Insights", func(_, n int) string { return "/insights?provider=" + pick(n, "", "hashicorp/random") }, "random_type_"},
	{"the heat map", func(_, n int) string { return fmt.Sprint(provider, "?page=", 1+n%3) }, modelTitle},
	{"an upgrade, for one resource", func(_, n int) string { return provider + "/upgrade?from=3.5.0&resources=" + aType(5*n) }, modelTitle},
	{"an upgrade, for all resources", func(int, int) string { return provider + "/upgrade?from=3.5.0" }, modelTitle},
	{"a release", func(int, int) string { return provider + "/releases/3.5.1" }, modelTitle},
	{"search: a phrase that all have", searching(func(int) string { return `"length exceeds"` }), modelTitle},
	{"API: issues", func(_, n int) string { return "/api/v1/issues?sort=" + pick(n, search.Sorts()...) }, modelTitle},
	{"API: an issue", func(issues, n int) string { return fmt.Sprint("/api/v1/issues/", anIssue(issues, n)) }, modelTitle},
}

const (
	provider   = "/providers/hashicorp/random"
	modelTitle = "random_password values fail"
	// perPage ends the requests for a slow page.
	perPage = 20 * time.Second
)

func searching(query func(n int) string) func(int, int) string {
	return func(_, n int) string { return list(query(n), n, 1) }
}

func list(query string, n, page int) string {
	return fmt.Sprintf("/?q=%s&sort=%s&page=%d", url.QueryEscape(query), pick(n, search.Sorts()...), page)
}

func menu(query string, n int) string {
	return "/menu?q=" + query + "&facet=" + pick(n, store.FacetNames()...)
}

func pick(n int, choices ...string) string { return choices[n%len(choices)] }

func rareWord(n int) string { return fmt.Sprintf("rare%dx", n+2) }

func aType(n int) string { return fmt.Sprint("random_type_", n) }

// commonWord returns a word of the model report, which every issue copies.
func commonWord(n int) string {
	return pick(n, "bcrypt", "password", "length", "exceeds", "bytes", "error", "hash", "resource", "version", "terraform", "provider")
}

// anIssue spreads the requests over the reproduced issues, whose pages are the fullest.
func anIssue(issues, n int) int { return 5 * (1 + n*7919%(issues/5)) }

// pages asks both desks in turn, one request at a time, so that they meet the same machine.
func (b bench) pages(ctx context.Context, urls [2]string, sizes [2]int, requests int) error {
	var servers [2]*server
	for i, database := range urls {
		var err error
		if servers[i], err = b.serve(ctx, database, "--no-workers"); err != nil {
			return err
		}
		defer servers[i].stop()
	}
	fmt.Printf("| ms | p95 at %d | p50 at %d | p95 | slowest | p50, large over small |\n| --- | --- | --- | --- | --- | --- |\n", sizes[0],
		sizes[1])
	for _, page := range pages {
		var took [2][]time.Duration
		for n, began := 0, time.Now(); n < requests && time.Since(began) < perPage; n++ {
			for i, s := range servers {
				request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address+page.path(sizes[i], n), nil)
				if err != nil {
					return err
				}
				started := time.Now()
				if err := send(request, page.shows); err != nil {
					return err
				}
				took[i] = append(took[i], time.Since(started))
			}
		}
		small, large := took[0], took[1]
		fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %.1f |\n", page.name,
			percentile(small, 95), percentile(large, 50), percentile(large, 95), percentile(large, 100), percentile(large, 50)/percentile(small, 50))
	}
	peak, err := servers[1].peakMegabytes()
	if err != nil {
		return err
	}
	fmt.Printf("\nThe large desk's server peaked at %d MB.\n", peak)
	return b.decisions(ctx, servers[1], urls[1], requests)
}

// percentile is in milliseconds, by the nearest rank.
func percentile(took []time.Duration, p int) float64 {
	slices.Sort(took)
	return took[(len(took)*p+99)/100-1].Seconds() * 1000
}
