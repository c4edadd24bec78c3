package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/checkout"
)

// sourceCode compiles a provider's releases from the tags of its repository.
type sourceCode struct {
	checkouts map[string]string
	// host has the repositories of providers with no checkout. If it is empty, those are not compiled.
	host     string
	compiler *compiler
	// investigating has its compiles take turns among themselves, so that a report's release waits behind none of them.
	investigating bool
}

func (s *sourceCode) name() string { return Source }

func (s *sourceCode) origin(p product) string {
	if !strings.Contains(p.provider, "/") || s.host == "" {
		return s.checkouts[p.provider]
	}
	return cmp.Or(s.checkouts[p.provider], repositoryURL(s.host, p.provider))
}

// repositoryURL names a provider's repository as both registries require.
func repositoryURL(host, provider string) string {
	return strings.TrimSuffix(host, "/") + "/" + strings.Replace(provider, "/", "/terraform-provider-", 1)
}

func (s *sourceCode) local(p product) bool { return s.checkouts[p.provider] != "" }

func (s *sourceCode) list(ctx context.Context, p product) ([]release, error) {
	var tags []checkout.Tag
	var err error
	if s.local(p) {
		tags, err = checkout.Repository{Dir: s.origin(p)}.Tags(ctx)
	} else {
		ctx, cancel := context.WithTimeout(ctx, documentTime)
		defer cancel()
		tags, err = checkout.Repository{Dir: s.compiler.cache.dir}.RemoteTags(ctx, s.origin(p))
	}
	var releases []release
	for _, tag := range tags {
		releases = append(releases, release{Version: tag.Version, Commit: tag.Commit})
	}
	return releases, err
}

func (s *sourceCode) fetch(ctx context.Context, p product, r release, dir string) (string, error) {
	what, repository := p.name()+" "+r.Version, checkout.Repository{Dir: s.origin(p)}
	if !s.local(p) {
		s.compiler.say("downloading the source of %s", what)
		repository.Dir = filepath.Join(dir, "repository")
		if err := os.Mkdir(repository.Dir, 0o700); err != nil {
			return "", err
		}
		ctx, cancel := context.WithTimeout(ctx, downloadTime)
		defer cancel()
		if err := repository.Fetch(ctx, s.origin(p), r.Commit); err != nil {
			return "", err
		}
	}
	// Two releases of one provider share most packages, which should be compiled only once.
	waiting := time.AfterFunc(time.Second, func() { s.compiler.say("%s waits for another build to be compiled", what) })
	unlock, err := s.compiler.cache.lock(ctx, fmt.Sprint("compile ", p.name(), " ", s.investigating))
	waiting.Stop()
	if err != nil {
		return "", err
	}
	defer unlock()
	return s.compiler.compile(ctx, what, repository, r.Commit, dir)
}

// Checkout returns the repository that REPRODESK_CHECKOUTS gives for a provider, if it gives one.
func (t *Toolchain) Checkout(provider string) (checkout.Repository, bool) {
	dir, ok := t.cfg.Checkouts[strings.ToLower(provider)]
	return checkout.Repository{Dir: dir}, ok
}
