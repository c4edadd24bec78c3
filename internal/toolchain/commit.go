package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/version"
)

// commit returns the build of a version that names a commit. No source has those, so it is always compiled from the checkout.
func (t *Toolchain) commit(ctx context.Context, p product, v string) (*Lease, error) {
	repository, given := t.Checkout(p.provider)
	if !t.cfg.Commits {
		return nil, fmt.Errorf("%w of %s: on a desk, only an investigation compiles a commit", ErrNoBuild, version.Words(v))
	} else if !given {
		return nil, fmt.Errorf("%w of %s: it needs a checkout of %s in REPRODESK_CHECKOUTS", ErrNoBuild, version.Words(v), p.name())
	}
	commit, err := repository.Commit(ctx, v)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w of %s: the checkout of %s lacks it", ErrNoBuild, version.Words(v), p.name())
	} else if err != nil {
		return nil, err
	}
	return t.install(ctx, t.source, p, release{Version: v, Commit: commit})
}

// Clone brings the cache's own copy of a repository up to date, with the further refs, and returns its folder.
// A checkout of the provider is never changed, but spares the download of all that it has.
func (t *Toolchain) Clone(ctx context.Context, provider string, from checkout.Remote, refs ...string) (string, error) {
	dir := t.cache.path(repositoriesDir, from.URL)
	unlock, err := t.cache.lock(ctx, "clone "+from.URL)
	if err != nil {
		return "", err
	}
	defer unlock()
	reference, _ := t.Checkout(provider)
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = checkout.Repository{Dir: dir}.Mirror(ctx, from, reference.Dir, refs...)
	}
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", from.URL, err)
	}
	return dir, nil
}

// ClonePublic is Clone from the host of providers' repositories. It returns "" if there is a checkout, or that host is not to be asked.
func (t *Toolchain) ClonePublic(ctx context.Context, provider string) (string, error) {
	if _, given := t.Checkout(provider); given || t.cfg.docsHost == "" {
		return "", nil
	}
	return t.Clone(ctx, provider, checkout.Remote{URL: repositoryURL(t.cfg.docsHost, provider)})
}

// For returns a toolchain on the same cache for one job that a maintainer wants, which may compile commits.
// It tells progress, and takes dir as the provider's checkout unless that is empty.
func (t *Toolchain) For(provider, dir string, progress func(string)) (*Toolchain, error) {
	cfg := t.given
	cfg.Commits, cfg.Progress, cfg.Checkouts = true, progress, map[string]string{}
	if maps.Copy(cfg.Checkouts, t.given.Checkouts); dir != "" {
		cfg.Checkouts[strings.ToLower(provider)] = dir
	}
	return New(cfg)
}
