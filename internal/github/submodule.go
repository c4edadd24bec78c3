package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/reprodesk/reprodesk/internal/version"
)

// Submodule is another repository's commit. The zero value is none.
type Submodule struct{ Repository, Commit string }

// Submodule returns the submodule at a path as of a tag, if it leads to this GitHub.
func (c *Client) Submodule(ctx context.Context, repository, path, tag string) (Submodule, error) {
	got, err := c.call(ctx, repository, request{path: "repos/" + repository + "/contents/" + path + "?ref=" + url.QueryEscape(tag)})
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Submodule{}, fmt.Errorf("reading %s of %s at %s: %w", path, repository, tag, err)
	}
	var entry struct {
		SHA string
		URL string `json:"submodule_git_url"`
	}
	_ = json.Unmarshal(got.body, &entry) // a folder is a list, and no submodule
	if name, err := c.ParseRepository(entry.URL); err == nil {
		return Submodule{Repository: name, Commit: entry.SHA}, nil
	}
	return Submodule{}, nil
}

// VersionsByCommit returns the versions that a public repository's tags name.
func (c *Client) VersionsByCommit(ctx context.Context, repository string) (map[string]string, error) {
	type tag struct {
		Name   string
		Commit struct{ SHA string }
	}
	// An App is not installed on somebody else's repository.
	tags, err := pagesAs[tag](ctx, c, "", "repos/"+repository+"/tags?per_page=100", 10)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("listing the tags of %s: %w", repository, err)
	}
	versions := map[string]string{}
	for _, t := range tags {
		if v, err := version.Parse(t.Name); err == nil && version.Less(versions[t.Commit.SHA], v) {
			versions[t.Commit.SHA] = v
		}
	}
	return versions, nil
}
