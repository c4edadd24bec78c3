package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"
)

// Cursor is a place in a list that is ordered by the time of the last update. It
// can be stored, and a walk resumed from it. The zero value is the list's start.
type Cursor struct {
	// Since is where the current query starts.
	Since time.Time `json:"since,omitzero"`
	// Next is GitHub's link to that query's next page, and Seen the last update
	// before that page.
	Next string    `json:"next,omitempty"`
	Seen time.Time `json:"seen,omitzero"`
}

// Issues hands take each page of the issues and pull requests that were updated
// from a cursor on, with the cursor that follows it. An item may come twice. The
// last cursor is the one from which to look for changes later.
func (c *Client) Issues(ctx context.Context, repository string, from Cursor, take func([]Issue, Cursor) error) error {
	return walk(ctx, c, repository, "issues?state=all&", from, take)
}

// Comments is like Issues, for all the comments of a repository.
func (c *Client) Comments(ctx context.Context, repository string, from Cursor, take func([]Comment, Cursor) error) error {
	return walk(ctx, c, repository, "issues/comments?", from, take)
}

const (
	// maxOverlap is how many items of a page may be fetched again to start a new query.
	maxOverlap = 10
	minPage    = 6
	// settling is how long an update may take to show in a list.
	settling = 2 * time.Minute
)

type updated interface{ updated() time.Time }

func walk[T updated](ctx context.Context, c *Client, repository, list string, at Cursor, take func([]T, Cursor) error) error {
	for size := 100; ; {
		path := at.Next
		if path == "" {
			path = fmt.Sprint("repos/", repository, "/", list, "sort=updated&direction=asc&per_page=", size)
			if !at.Since.IsZero() {
				path += "&since=" + at.Since.UTC().Format(time.RFC3339)
			}
		}
		var items []T
		got, err := c.getJSON(ctx, repository, path, &items)
		// Start a new query where GitHub refuses a high page number with 422, or a stored link leads to another server.
		restart := justBefore(at.Seen)
		if at.Next != "" && (errors.Is(err, errUnprocessable) || errors.Is(err, errElsewhere)) && restart.After(at.Since) {
			at = Cursor{Since: restart}
			continue
		}
		// GitHub answers 502 when it cannot make a page within ten seconds, and a smaller page is quicker to make.
		if errors.Is(err, errFailed) && size > minPage {
			if restart.After(at.Since) {
				at.Since = restart
			}
			size, at.Next = size/2, ""
			continue
		}
		if err != nil {
			return fmt.Errorf("listing the issues and comments of %s: %w", repository, err)
		}
		at = advance(at, items, got)
		if err := take(items, at); err != nil || got.next() == "" {
			return err
		}
	}
}

// advance avoids page numbers where it can: an item that is updated during a walk
// leaves its page, which shifts another to a page that has been read.
func advance[T updated](at Cursor, items []T, got answer) Cursor {
	if len(items) > 0 {
		at.Seen = items[len(items)-1].updated()
	}
	if at.Next = got.next(); at.Next == "" {
		since := at.Since
		if !at.Seen.IsZero() {
			since = at.Seen.Add(time.Second)
		}
		if settled := got.date().Add(-settling); since.After(settled) {
			since = settled
		}
		return Cursor{Since: since}
	}
	if link, err := url.Parse(at.Next); err == nil && link.Query().Has("after") {
		return at
	}
	restart := justBefore(at.Seen)
	if len(items) > maxOverlap && restart.After(at.Since) && items[len(items)-1-maxOverlap].updated().Before(restart) {
		return Cursor{Since: restart}
	}
	return at
}

// justBefore steps back a second, so that it does not matter whether GitHub's "since" includes its own second.
func justBefore(t time.Time) time.Time { return t.Add(-time.Second) }

// pages returns a short list whole, or its first pages.
func pages[T any](ctx context.Context, c *Client, repository, path string, most int) ([]T, error) {
	return pagesAs[T](ctx, c, repository, "repos/"+repository+"/"+path, most)
}

// pagesAs reads a list with the credentials for a repository, or for "" with the client's own.
func pagesAs[T any](ctx context.Context, c *Client, repository, path string, most int) ([]T, error) {
	var all []T
	for ; path != "" && most > 0; most-- {
		var items []T
		got, err := c.getJSON(ctx, repository, path, &items)
		if err != nil {
			return nil, err
		}
		all, path = append(all, items...), got.next()
	}
	return all, nil
}
