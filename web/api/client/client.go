// Package client calls as much of a desk's API as `reprodesk check` needs.
package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/hashicorp/go-retryablehttp"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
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

// call repeats a request a few times after a rate limit or a failure of the desk. Sending a check twice does no harm.
func (c Client) call(ctx context.Context, method, path string, body []byte, into any) error {
	base := strings.TrimSuffix(strings.TrimRight(c.URL, "/"), api.Prefix)
	r, err := retryablehttp.NewRequestWithContext(ctx, method, base+api.Prefix+path, body)
	if err != nil || r.URL.Host == "" {
		return fmt.Errorf("%q is no desk's URL: write it like https://desk.example.com", c.URL)
	}
	if r.Header.Set("Content-Type", "application/json"); c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	client := retryablehttp.NewClient()
	client.RetryMax, client.RetryWaitMin, client.HTTPClient.Timeout = 3, 100*time.Millisecond, 2*time.Minute
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	response, err := client.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, 16*api.LargeBody))
	var problem huma.ErrorModel
	switch status := response.StatusCode; {
	case err != nil, status == http.StatusNoContent && into == nil,
		status == http.StatusOK && into != nil && json.Unmarshal(answer, into) == nil:
		return err
	case json.Unmarshal(answer, &problem) != nil || problem.Detail == "":
		return fmt.Errorf("the answer, %s, is not that of Reprodesk's API: check the desk's URL", response.Status)
	}
	for _, detail := range problem.Errors {
		problem.Detail += "; " + detail.Error()
	}
	return fmt.Errorf("%s: %s", response.Status, problem.Detail)
}
