package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/version"
)

// maxPages bounds the lists that are read whole.
const maxPages = 100

var repositoryName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}/[\w.-]{1,100}$`)

func validName(name string) bool {
	return repositoryName.MatchString(name) && !strings.HasSuffix(name, "/.") && !strings.HasSuffix(name, "/..")
}

// ParseRepository returns "owner/name" from that, or from the address of one of
// the repository's pages.
func (c *Client) ParseRepository(text string) (string, error) {
	name := strings.TrimSpace(text)
	if first, _, _ := strings.Cut(name, "/"); strings.EqualFold(first, c.web.Host) {
		name = c.web.Scheme + "://" + name
	}
	name = strings.Replace(name, "git@"+c.web.Host+":", c.URL()+"/", 1)
	if u, err := url.Parse(name); err == nil && u.Host != "" {
		if err := c.checkHost(u); err != nil {
			return "", err
		}
		parts := strings.Split(strings.Trim(u.Path, "/"), "/")
		name = strings.Join(parts[:min(len(parts), 2)], "/")
	}
	if name = strings.TrimSuffix(strings.TrimSuffix(name, "/"), ".git"); !validName(name) {
		return "", fmt.Errorf("%.120q is not a repository: write it like hashicorp/terraform-provider-random", text)
	}
	return name, nil
}

func (c *Client) checkHost(u *url.URL) error {
	if strings.TrimPrefix(strings.ToLower(u.Host), "www.") != c.web.Host {
		return fmt.Errorf("%.100q is not the configured GitHub, %s: name another with --github-url", u.Host, c.URL())
	}
	return nil
}

// ProviderOf returns the provider that a repository's name stands for, or "".
func ProviderOf(repository string) string {
	owner, name, _ := strings.Cut(strings.ToLower(repository), "/")
	name, found := strings.CutPrefix(name, "terraform-provider-")
	if !found || name == "" {
		return ""
	}
	if owner == "terraform-providers" || owner == "opentofu" { // These hold HashiCorp's providers from before they moved, and forks of them.
		owner = "hashicorp"
	}
	return owner + "/" + name
}

// Repository describes a repository. It follows a rename, so the name may differ.
// Private is set unless a visitor with no account can read it.
func (c *Client) Repository(ctx context.Context, name string) (Repository, error) {
	var repository Repository
	_, err := c.getJSON(ctx, name, "repos/"+name, &repository)
	if err == nil && (repository.ID == 0 || !validName(repository.Name)) {
		err = errors.New("the answer names no repository, so check the GitHub URL")
	}
	if err == nil && !repository.Private && c.IsEnterprise() && !c.Anonymous() {
		repository.Private, err = c.closedToVisitors(ctx, repository.Name)
	}
	if err != nil {
		return Repository{}, fmt.Errorf("looking up %s %s: %w", name, c.Identity(), err)
	}
	return repository, nil
}

// Milestones returns all of a repository's milestones.
func (c *Client) Milestones(ctx context.Context, repository string) ([]Milestone, error) {
	milestones, err := pages[Milestone](ctx, c, repository, "milestones?state=all&per_page=100", maxPages)
	if err != nil {
		return nil, fmt.Errorf("listing the milestones of %s: %w", repository, err)
	}
	return milestones, nil
}

// Releases returns the newest hundred releases, or all.
func (c *Client) Releases(ctx context.Context, repository string, all bool) ([]Release, error) {
	most := 1
	if all {
		most = 10 // GitHub lists no more than a thousand
	}
	releases, err := pages[Release](ctx, c, repository, "releases?per_page=100", most)
	if err != nil {
		return nil, fmt.Errorf("listing the releases of %s: %w", repository, err)
	}
	return releases, nil
}

// File is a file on the default branch.
type File struct {
	Path string `json:"path"`
	// SHA changes with the content.
	SHA  string `json:"sha"`
	URL  Text   `json:"html_url"`
	Type string `json:"type"`
}

var changelogName = regexp.MustCompile(`(?i)^changelog[\w.-]*$`)

// Changelogs lists the changelog files. Some providers keep one per major version.
func (c *Client) Changelogs(ctx context.Context, repository string) ([]File, error) {
	var all, changelogs []File
	_, err := c.getJSON(ctx, repository, "repos/"+repository+"/contents/", &all)
	if err != nil && !errors.Is(err, ErrNotFound) { // An empty repository has no contents.
		return nil, fmt.Errorf("listing the files of %s: %w", repository, err)
	}
	for _, file := range all {
		if file.Type == "file" && changelogName.MatchString(file.Path) {
			changelogs = append(changelogs, file)
		}
	}
	return changelogs, nil
}

// Read returns a file of the default branch. The raw form is asked for, as the
// JSON form ends at 1 MB, which changelogs pass.
func (c *Client) Read(ctx context.Context, repository, path string) (string, error) {
	got, err := c.call(ctx, repository, request{path: "repos/" + repository + "/contents/" + path, accept: "application/vnd.github.raw+json"})
	if err != nil {
		return "", fmt.Errorf("reading %s of %s: %w", path, repository, err)
	}
	return string(got.body), nil
}

// IsEnterprise reports whether this is another GitHub than github.com. There a repository
// that is not marked private may still be closed to the public, as it is in private mode.
func (c *Client) IsEnterprise() bool { return c.URL() != DefaultURL }

// closedToVisitors asks for a repository with no credentials. A rate limit is an error, and no answer.
func (c *Client) closedToVisitors(ctx context.Context, name string) (bool, error) {
	got, err := c.send(ctx, c.visitor, request{path: "repos/" + name})
	if IsOutOfReach(err) {
		return true, nil
	}
	var seen Repository
	return got.decode(&seen) != nil || seen.ID == 0 || seen.Private, err
}

// Files returns a function for lab.Options.Files, which reads one repository.
func (c *Client) Files(repository string) func(ctx context.Context, path string) (string, error) {
	return func(ctx context.Context, path string) (string, error) {
		text, err := c.Read(ctx, repository, path)
		if errors.Is(err, ErrNotFound) {
			err = fs.ErrNotExist
		}
		return text, err
	}
}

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
	_ = json.Unmarshal(got.body, &entry) // GitHub answers with a list for a folder, which is not a submodule.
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
