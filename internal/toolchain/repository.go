package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/version"
)

// retryFetchAfter is how long a release whose source could not be fetched is left alone.
const retryFetchAfter = 10 * time.Minute

// Source returns a git repository that has a provider's releases: the operator's checkout, or else one in the cache,
// into which each release's tag is fetched once. It reports false if that is not allowed, or has failed.
func (t *Toolchain) Source(ctx context.Context, provider string, releases ...string) (checkout.Repository, bool) {
	if repository, given := t.Checkout(provider); given || t.cfg.docsHost == "" || len(releases) == 0 {
		return repository, given
	}
	url := repositoryURL(t.cfg.docsHost, provider)
	repository := checkout.Repository{Dir: t.cache.path(repositoriesDir, "tags "+url)}
	for _, release := range releases {
		if _, err := version.Parse(release); err != nil {
			return repository, false
		}
		key := url + " " + release
		if failed, known := t.unfetched.Load(key); known && time.Since(failed.(time.Time)) < retryFetchAfter {
			return repository, false
		}
		if err := t.fetchTag(ctx, repository, url, release); err != nil {
			if ctx.Err() == nil {
				t.unfetched.Store(key, time.Now())
				t.say("going on without the documentation and tests of %s %s: %v", provider, release, err)
			}
			return repository, false
		}
	}
	return repository, true
}

func (t *Toolchain) fetchTag(ctx context.Context, repository checkout.Repository, url, release string) error {
	unlock, err := t.cache.lock(ctx, "repository "+url)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := repository.Commit(ctx, release); err == nil {
		return nil
	}
	if err := os.MkdirAll(repository.Dir, 0o700); err != nil {
		return err
	}
	// Git leaves this lock behind when it is killed, and nobody else is at work here.
	_ = os.Remove(filepath.Join(repository.Dir, "shallow.lock"))
	t.say("downloading the documentation and tests of %s from %s", release, url)
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	return repository.Fetch(ctx, url, "refs/tags/v"+release+":refs/tags/v"+release)
}
