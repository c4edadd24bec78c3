package checkout

import (
	"context"
	"regexp"
)

// noRepository matches git's words for a repository that is not there. GitHub asks
// for a password when it has no public repository of that name.
var noRepository = regexp.MustCompile(`(?i)repository\b.* not found|does not appear to be a git repository|could not read Username`)

// RemoteTags is Tags for the repository at a URL. One that does not exist has none.
func (r Repository) RemoteTags(ctx context.Context, url string) ([]Tag, error) {
	out, err := r.git(ctx, "ls-remote", "--tags", "--", url)
	if err != nil && noRepository.MatchString(err.Error()) {
		return nil, nil
	}
	return parseTags(out), err
}

// Fetch makes the folder a bare repository with one commit from a URL, and none of its history.
func (r Repository) Fetch(ctx context.Context, url, commit string) error {
	if _, err := r.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	_, err := r.git(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, commit)
	return err
}
