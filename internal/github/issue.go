package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// Issue returns one issue. It follows a transfer, so the repository may differ.
func (c *Client) Issue(ctx context.Context, repository string, number int32) (Issue, error) {
	var issue Issue
	if _, err := c.getJSON(ctx, repository, fmt.Sprintf("repos/%s/issues/%d", repository, number), &issue); err != nil {
		return Issue{}, fmt.Errorf("fetching %s#%d: %w", repository, number, err)
	}
	return issue, nil
}

// CommentsOn returns all the comments on one issue, oldest first.
func (c *Client) CommentsOn(ctx context.Context, repository string, number int32) ([]Comment, error) {
	comments, err := pages[Comment](ctx, c, repository, fmt.Sprintf("issues/%d/comments?per_page=100", number), maxPages)
	if err != nil {
		return nil, fmt.Errorf("fetching the comments on %s#%d: %w", repository, number, err)
	}
	return comments, nil
}

// NewestIssues returns the hundred issues and pull requests that were opened last.
func (c *Client) NewestIssues(ctx context.Context, repository string) ([]Issue, error) {
	return pages[Issue](ctx, c, repository, "issues?state=all&per_page=100", 1)
}

// IsURL reports whether a command's argument is an address and not a file.
func IsURL(arg string) bool {
	return strings.HasPrefix(arg, "https://") || strings.HasPrefix(arg, "http://")
}

var issuePath = regexp.MustCompile(`^/([^/]+/[^/]+)/(?:issues|pull)/(\d{1,9})(?:/|$)`)

// Thread fetches the issue at a page's address, with its comments and the files
// that it links. skipped hears of each link that could not be read.
func (c *Client) Thread(ctx context.Context, address string, skipped func(error)) (thread.Thread, error) {
	var m []string
	u, err := url.Parse(strings.TrimSpace(address))
	if err == nil {
		m = issuePath.FindStringSubmatch(u.Path)
	}
	if m == nil || !validName(m[1]) {
		return thread.Thread{}, fmt.Errorf("%.200q is not an issue's address: write it like %s/OWNER/REPO/issues/123", address, c.URL())
	}
	if err := c.checkHost(u); err != nil {
		return thread.Thread{}, err
	}
	number, _ := strconv.ParseInt(m[2], 10, 32) // It has at most nine digits.
	issue, err := c.Issue(ctx, m[1], int32(number))
	if err != nil {
		return thread.Thread{}, err
	}
	if issue.PullRequest != nil {
		return thread.Thread{}, errors.New("that is a pull request: give the address of the issue that it fixes")
	}
	t := thread.Thread{
		Repository: cmp.Or(issue.RepositoryName(), m[1]), Number: int(issue.Number), URL: string(issue.URL),
		Title: string(issue.Title), Closed: issue.Closed(), Labels: issue.LabelNames(), Posts: []thread.Post{issue.post()},
	}
	if issue.Type.Name != "" {
		t.Labels = append(t.Labels, "type: "+string(issue.Type.Name))
	}
	if !c.Anonymous() {
		repository, err := c.Repository(ctx, t.Repository)
		if err != nil {
			return thread.Thread{}, err
		}
		t.Private = repository.Private
	}
	if issue.Comments > 0 {
		comments, err := c.CommentsOn(ctx, t.Repository, issue.Number)
		if err != nil {
			return thread.Thread{}, err
		}
		for _, comment := range comments {
			if !thread.IsOurs(string(comment.Body)) {
				t.Posts = append(t.Posts, comment.post())
			}
		}
	}
	for _, link := range c.Links(t) {
		text, err := c.Linked(ctx, link)
		if err != nil {
			skipped(err)
		}
		t.Attach(link, text)
	}
	return t, nil
}
