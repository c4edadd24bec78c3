package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cites matches the number of an issue or a pull request, with its repository if that is named.
const cites = `:?[ \t]+(?:([\w.-]+/[\w.-]+)?#|https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/)(\d{1,9})\b`

var (
	notProse = regexp.MustCompile("(?s)<!--.*?-->|```.*?```|`[^`\n]*`")
	// closing is GitHub's own rule: a keyword stands before each issue.
	closing = regexp.MustCompile(`(?i)(\bnot |n't |\bpartially |\bpartly )?\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)` + cites)
	// reverting matches "Reverts owner/name#12", which GitHub's Revert button writes, and what people write in its place.
	reverting = regexp.MustCompile(`(?i)(\bnot |n't |\bpartially |\bpartly )?\brevert(?:s|ed|ing)?(?: PR| pull request)?` + cites)
	// revertedTitle matches the title that git gives to the revert of a squashed pull request.
	revertedTitle = regexp.MustCompile(`^Revert ".*\(#(\d{1,9})\)"`)
)

// Closes returns the numbers of a repository's issues that a pull request's description says it closes.
func Closes(description, repository string) []int32 { return cited(closing, description, repository) }

// Reverts returns the numbers of the pull requests that one says it reverts.
func Reverts(pull Issue, repository string) []int32 {
	return cited(reverting, revertedTitle.ReplaceAllString(string(pull.Title), "Reverts #$1")+"\n"+string(pull.Body), repository)
}

func cited(keyword *regexp.Regexp, text, repository string) []int32 {
	numbers := []int32{}
	for _, m := range keyword.FindAllStringSubmatch(notProse.ReplaceAllString(text, " "), -1) {
		number, _ := strconv.ParseInt(m[4], 10, 32) // It has at most nine digits.
		if in := m[2] + m[3]; m[1] == "" && number > 0 && (in == "" || strings.EqualFold(in, repository)) {
			numbers = append(numbers, int32(number))
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// Only GraphQL tells which issues were linked to a pull request in its side bar.
const linksQuery = `query($owner: String!, $name: String!, $after: String) { repository(owner: $owner, name: $name) {
	pullRequests(first: 100, after: $after, states: [OPEN, MERGED], orderBy: {field: UPDATED_AT, direction: DESC}) {
		pageInfo { hasNextPage endCursor }
		nodes { number updatedAt closingIssuesReferences(first: 20) { nodes { number repository { nameWithOwner } } } }
	} } }`

type linksPage struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []struct {
		Number                  int32
		UpdatedAt               time.Time
		ClosingIssuesReferences struct {
			Nodes []struct {
				Number     int32
				Repository struct{ NameWithOwner string }
			}
		}
	}
}

// LinkedIssues returns, for each pull request that has changed since a time, the issues that GitHub will close
// with it. It also returns the time from which to ask next. GitHub answers only a client with credentials.
func (c *Client) LinkedIssues(ctx context.Context, repository string, since time.Time) (map[int32][]int32, time.Time, error) {
	owner, name, _ := strings.Cut(repository, "/")
	variables, linked, newest := map[string]any{"owner": owner, "name": name}, map[int32][]int32{}, since
	for more := true; more; {
		page, err := c.linksPage(ctx, repository, variables)
		if err != nil {
			return nil, since, fmt.Errorf("asking which issues the pull requests of %s close: %w", repository, err)
		}
		more, variables["after"] = page.PageInfo.HasNextPage, page.PageInfo.EndCursor
		for _, pull := range page.Nodes {
			if pull.UpdatedAt.After(newest) {
				newest = pull.UpdatedAt
			}
			more, linked[pull.Number] = more && !pull.UpdatedAt.Before(since), []int32{}
			for _, issue := range pull.ClosingIssuesReferences.Nodes {
				if strings.EqualFold(issue.Repository.NameWithOwner, repository) {
					linked[pull.Number] = append(linked[pull.Number], issue.Number)
				}
			}
		}
	}
	return linked, newest, nil
}

func (c *Client) linksPage(ctx context.Context, repository string, variables map[string]any) (linksPage, error) {
	var answer struct {
		Data struct {
			Repository *struct{ PullRequests linksPage }
		}
		Errors []struct{ Message string }
	}
	path := strings.TrimSuffix(c.api.String(), "v3/") + "graphql"
	got, err := c.call(ctx, repository, request{
		method: http.MethodPost, path: path, body: map[string]any{"query": linksQuery, "variables": variables},
	})
	if err == nil {
		err = got.decode(&answer)
	}
	if err != nil || answer.Data.Repository == nil {
		return linksPage{}, cmp.Or(err, fmt.Errorf("%w: %.300v", ErrRefused, answer.Errors))
	}
	return answer.Data.Repository.PullRequests, nil
}
