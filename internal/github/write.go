package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// write makes one change to a repository's issues.
func (c *Client) write(ctx context.Context, repository, method, path string, body any) (answer, error) {
	return c.writeTo(ctx, repository, method, strings.TrimSuffix("issues/"+path, "/"), body)
}

// writeTo makes one change in a repository, at a pace that GitHub allows.
func (c *Client) writeTo(ctx context.Context, repository, method, path string, body any) (answer, error) {
	turn := c.writes.Reserve()
	if wait := turn.Delay(); wait > c.cfg.Patience {
		turn.Cancel()
		return answer{}, &LimitError{Until: time.Now().Add(wait)}
	} else if wait > 0 {
		if err := c.cfg.Wait(ctx, wait, "GitHub allows 500 writes an hour"); err != nil {
			return answer{}, err
		}
	}
	got, err := c.call(ctx, repository, request{method: method, path: "repos/" + repository + "/" + path, body: body})
	if err != nil {
		return got, fmt.Errorf("writing to %s: %w", repository, err)
	}
	return got, nil
}

// Post comments on an issue. After an error the comment may be there all the same.
func (c *Client) Post(ctx context.Context, repository string, number int32, text string) (id int64, err error) {
	var comment Comment
	got, err := c.write(ctx, repository, http.MethodPost, fmt.Sprint(number, "/comments"), map[string]string{"body": text})
	if err == nil {
		err = got.decode(&comment)
	}
	return comment.ID, err
}

// Edit replaces a comment's text.
func (c *Client) Edit(ctx context.Context, repository string, commentID int64, text string) error {
	_, err := c.write(ctx, repository, http.MethodPatch, fmt.Sprint("comments/", commentID), map[string]string{"body": text})
	return err
}

// React adds a reaction, such as "+1", to a comment. A second time changes nothing.
func (c *Client) React(ctx context.Context, repository string, commentID int64, reaction string) error {
	_, err := c.write(ctx, repository, http.MethodPost, fmt.Sprint("comments/", commentID, "/reactions"),
		map[string]string{"content": reaction})
	return err
}

// Relabel adds and removes labels, and leaves the others.
func (c *Client) Relabel(ctx context.Context, repository string, number int32, add, remove []string) error {
	for _, label := range remove {
		_, err := c.write(ctx, repository, http.MethodDelete, fmt.Sprint(number, "/labels/", url.PathEscape(label)), nil)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	if len(add) == 0 {
		return nil
	}
	_, err := c.write(ctx, repository, http.MethodPost, fmt.Sprint(number, "/labels"), map[string][]string{"labels": add})
	return err
}

// Reassign takes one login off an issue and puts another on. Either may be empty.
// GitHub passes over one that cannot be assigned.
func (c *Client) Reassign(ctx context.Context, repository string, number int32, from, to string) error {
	for _, change := range [][2]string{{http.MethodDelete, from}, {http.MethodPost, to}} {
		if change[1] == "" {
			continue
		}
		_, err := c.write(ctx, repository, change[0], fmt.Sprint(number, "/assignees"), map[string][]string{"assignees": {change[1]}})
		if err != nil {
			return err
		}
	}
	return nil
}

// Open opens an issue. After an error the issue may be there all the same.
func (c *Client) Open(ctx context.Context, repository, title, text string) error {
	_, err := c.write(ctx, repository, http.MethodPost, "", map[string]string{"title": title, "body": text})
	return err
}
