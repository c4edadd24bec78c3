// Package client calls as much of a desk's API as `reprodesk check` needs.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/web/api"
)

// Client calls one desk.
type Client struct {
	// URL is the desk's. Token may be empty.
	URL, Token string
}

// Selection names the scenarios to fetch. With neither Numbers nor Resources, it is all of the provider's.
type Selection struct {
	Provider, Repository string
	Numbers              []int32
	Resources            []string
}

// Scenarios returns the selected scenarios, from all pages.
func (c Client) Scenarios(ctx context.Context, s Selection) ([]desk.IssueScenario, error) {
	var numbers []string
	for _, number := range s.Numbers {
		numbers = append(numbers, fmt.Sprint(number))
	}
	query := url.Values{"repository": {s.Repository}, "resources": {strings.Join(s.Resources, ",")}, "numbers": {strings.Join(numbers, ",")}}
	var all []desk.IssueScenario
	for {
		var page api.Page[desk.IssueScenario]
		if err := c.call(ctx, http.MethodGet, "/providers/"+s.Provider+"/scenarios?"+query.Encode(), nil, &page); err != nil {
			return nil, fmt.Errorf("fetching scenarios from the desk: %w", err)
		}
		if all = append(all, page.Items...); page.Next == "" {
			return all, nil
		}
		query.Set("cursor", page.Next)
	}
}

// ReportChecks sends a commit's results, however many.
func (c Client) ReportChecks(ctx context.Context, report triage.CheckReport) error {
	for results := range slices.Chunk(report.Results, 100) {
		report.Results = results
		body, _ := json.Marshal(report) // It holds only strings and numbers.
		if err := c.call(ctx, http.MethodPost, "/checks", body, nil); err != nil {
			return fmt.Errorf("sending the results to the desk: %w", err)
		}
	}
	return nil
}

// call waits out a rate limit, a few times.
func (c Client) call(ctx context.Context, method, path string, body []byte, into any) error {
	for attempt := 1; ; attempt++ {
		response, answer, err := c.send(ctx, method, path, body) //nolint:bodyclose // send has read and closed it
		if err != nil {
			return err
		}
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		var problem huma.ErrorModel
		switch status := response.StatusCode; {
		case status == http.StatusTooManyRequests && attempt < 4:
			if err := pause.For(ctx, time.Duration(min(max(seconds, 1), 60))*time.Second); err != nil {
				return err
			}
		case status == http.StatusNoContent && into == nil, status == http.StatusOK && into != nil && json.Unmarshal(answer, into) == nil:
			return nil
		case json.Unmarshal(answer, &problem) == nil && problem.Detail != "":
			causes := []string{problem.Detail}
			for _, detail := range problem.Errors {
				causes = append(causes, detail.Error())
			}
			return fmt.Errorf("%s: %s", response.Status, strings.Join(causes, "; "))
		default:
			return fmt.Errorf("the answer, %s, is not that of Reprodesk's API: check the desk's URL", response.Status)
		}
	}
}

func (c Client) send(ctx context.Context, method, path string, body []byte) (*http.Response, []byte, error) {
	base := strings.TrimSuffix(strings.TrimRight(c.URL, "/"), api.Prefix)
	r, err := http.NewRequestWithContext(ctx, method, base+api.Prefix+path, bytes.NewReader(body))
	if err != nil || r.URL.Host == "" {
		return nil, nil, fmt.Errorf("%q is no desk's URL: write it like https://desk.example.com", c.URL)
	}
	if r.Header.Set("Content-Type", "application/json"); c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(r)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, 16*api.LargeBody))
	return response, answer, err
}
