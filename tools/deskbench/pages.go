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
}{
	{"all issues", func(_, n int) string { return list("", n, 1+n/4) }},
	{"a queue", func(_, n int) string { return list(pick(n, "queue:needs_info", "queue:closed", "is:open"), n, 1+n/12) }},
	{"the middle page", func(issues, n int) string { return list("", n, issues/search.PageSize/2+n/4) }},
	{"the last page", func(issues, n int) string { return list("", n, issues/search.PageSize) }},
	{"search: a rare word", func(_, n int) string { return list(fmt.Sprintf("rare%dx", n+2), n, 1) }},
	{"search: a word that all have", func(_, n int) string { return list(commonWord(n), n, 1) }},
	{"the last page of that", func(issues, n int) string { return list(commonWord(n), n, issues/search.PageSize) }},
	{"that word, and a qualifier", func(_, n int) string { return list(commonWord(n)+" is:open", n, 1) }},
	{"search: a resource", func(_, n int) string { return list(fmt.Sprint("is:open resource:random_type_", n), n, 1) }},
	{"search: broad qualifiers", func(_, n int) string {
		return list(pick(n, "symptom:error", "label:bug is:open", "outcome:needs_info", "status:fix_verified", "affects:3.5.0"), n, 1)
	}},
	{"a facet of all issues", func(_, n int) string { return list("", n, 1) + facet(n) }},
	{"a facet of a word that all have", func(_, n int) string { return list(commonWord(n), n, 1) + facet(n) }},
	{"search: a word left out", func(_, n int) string { return list(fmt.Sprintf("is:open -rare%dx", n+2), n, 1) }},
	{"search: a rare word and a common one", func(_, n int) string { return list(fmt.Sprintf("rare%dx %s", n+2, commonWord(n)), n, 1) }},
	{"search: several values", func(_, n int) string {
		return list(pick(n, "symptom:error,crash", "-symptom:error", "-label:question is:open", "outcome:needs_info,reproduced"), n, 1)
	}},
	{"search: an author", func(_, n int) string { return list(fmt.Sprint("author:reporter", n+2), n, 1) }},
	{"an issue", func(issues, n int) string { return fmt.Sprint("/issues/", anIssue(issues, n)) }},
	{"API: issues", func(_, n int) string { return "/api/v1/issues?sort=" + pick(n, search.Sorts()...) }},
	{"API: an issue", func(issues, n int) string { return fmt.Sprint("/api/v1/issues/", anIssue(issues, n)) }},
}

func list(query string, n, page int) string {
	return fmt.Sprintf("/?q=%s&sort=%s&page=%d", url.QueryEscape(query), pick(n, search.Sorts()...), page)
}

func facet(n int) string { return "&facet=" + pick(n, store.FacetNames()...) }

func pick(n int, choices ...string) string { return choices[n%len(choices)] }

// commonWord returns a word of the model report, which every issue copies.
func commonWord(n int) string {
	return pick(n, "bcrypt", "password", "length", "exceeds", "bytes", "error", "hash", "resource", "version", "terraform", "provider")
}

// anIssue spreads the requests over the reproduced issues, whose pages are the fullest.
func anIssue(issues, n int) int { return 5 * (1 + n*7919%(issues/5)) }

// modelTitle is in every answer that shows an issue. An empty list would be quick.
const modelTitle = "random_password values fail"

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
		for n := range requests {
			for i, s := range servers {
				request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address+page.path(sizes[i], n), nil)
				if err != nil {
					return err
				}
				started := time.Now()
				if err := send(request, modelTitle); err != nil {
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
