package main

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"
)

var (
	signInLink  = regexp.MustCompile(`/sign-in\?\S+`)
	hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	listedIssue = regexp.MustCompile(`data-row="(\d+)"`)
)

// admin is a signed-in maintainer, on the page that was last answered.
type admin struct {
	client        http.Client
	address, page string
}

// decisions accepts the first issue of a queue again and again. Each time counts until the queue's new page has arrived.
func (b bench) decisions(ctx context.Context, s *server, databaseURL string, count int) error {
	link, err := b.command(ctx, databaseURL, "sign-in").Output()
	if err != nil {
		return fmt.Errorf("making a sign-in link: %w", err)
	}
	a := admin{address: s.address}
	a.client.Jar, _ = cookiejar.New(nil) // With no options it cannot fail.
	for _, step := range [][2]string{{"GET", string(signInLink.Find(link))}, {"POST", "/sign-in"}, {"GET", "/?q=queue%3Aneeds_info"}} {
		if err := a.ask(ctx, step[0], step[1], url.Values{}); err != nil {
			return err
		}
	}
	took := make([]time.Duration, count)
	for n := range took {
		first, started := listedIssue.FindStringSubmatch(a.page), time.Now()
		if first == nil {
			return fmt.Errorf("the queue is empty after %d decisions", n)
		}
		if err := a.ask(ctx, "POST", "/triage", url.Values{"do": {"accept"}, "issue": {first[1]}}); err != nil {
			return err
		}
		if took[n] = time.Since(started); !strings.Contains(a.page, "Accepted") {
			return fmt.Errorf("issue %s was not accepted", first[1])
		}
	}
	fmt.Printf("A decision and the queue's new page: p50 %.0f ms, p95 %.0f ms.\n", percentile(took, 50), percentile(took, 95))
	return nil
}

// ask sends a request with the present page's hidden fields, and follows its redirects.
func (a *admin) ask(ctx context.Context, method, path string, form url.Values) error {
	for _, field := range hiddenField.FindAllStringSubmatch(a.page, -1) {
		form.Set(field[1], html.UnescapeString(field[2]))
	}
	request, err := http.NewRequestWithContext(ctx, method, a.address+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if a.page = string(page); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s answered %s", method, request.URL.Path, response.Status)
	}
	return err
}
