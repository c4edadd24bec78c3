// Package toolchain finds engine and provider builds in a mirror folder, on
// conda-forge and in provider registries, or compiles them from source. It keeps them
// in a cache that several processes can share.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/version"
)

var (
	// ErrNoBuild means that no source within reach has a usable build of that version.
	ErrNoBuild = errors.New("no build")
	// ErrUnknownProvider means that no source within reach has any version of it.
	ErrUnknownProvider = errors.New("unknown provider")
	// ErrOutOfReach means that a source did not answer, or that a download broke off. Asking later may help.
	ErrOutOfReach = errors.New("out of reach")
)

// Toolchain hands out builds. It is safe for concurrent use.
type Toolchain struct {
	// given is the configuration that New got, and cfg has its defaults too.
	given, cfg Config
	// source compiles commits, also where it is not among the sources of releases.
	source  *sourceCode
	cache   *cache
	conda   *conda
	sources []source

	// chosenEngines holds the default version of each engine that was asked for.
	chosenEngines sync.Map
	// unfetched holds the time at which fetching a release's tag last failed.
	unfetched sync.Map
	launcher  atomic.Pointer[sandbox.Launcher]

	mu     sync.Mutex
	warned map[string]bool
}

// New opens the cache. It asks no source for anything yet.
func New(given Config) (*Toolchain, error) {
	cfg, err := given.withDefaults()
	if err != nil {
		return nil, err
	}
	t := &Toolchain{given: given, cfg: cfg, warned: map[string]bool{}}
	if t.cache, err = openCache(cfg.CacheDir, cfg.CacheSize); err != nil {
		return nil, fmt.Errorf("opening the cache (set REPRODESK_CACHE_DIR to a writable folder): %w", err)
	}
	t.conda = &conda{channel: cfg.CondaChannel, cache: t.cache, say: t.say}
	compiler := &compiler{cache: t.cache, limit: cfg.CompileCacheSize, launcher: t.Launcher, say: t.say}
	t.source = &sourceCode{checkouts: cfg.Checkouts, host: cfg.SourceURL, compiler: compiler, investigating: cfg.Commits}
	for _, name := range cfg.Sources {
		switch name {
		case Conda:
			t.sources = append(t.sources, t.conda)
		case Mirror:
			t.sources = append(t.sources, mirror{dir: cfg.Mirror})
		case Registry:
			t.sources = append(t.sources, newRegistry(cfg.Registries, t.say))
		case Source:
			t.sources = append(t.sources, t.source)
		}
	}
	return t, nil
}

// CacheDir returns the cache's folder. Others may keep small files of their own there.
func (t *Toolchain) CacheDir() string { return t.cfg.CacheDir }

// Launcher returns what opens sandboxes, once one has been seen to work. If none does,
// the error wraps sandbox.ErrUnavailable and names the cure.
func (t *Toolchain) Launcher(ctx context.Context) (*sandbox.Launcher, error) {
	if launcher := t.launcher.Load(); launcher != nil {
		return launcher, nil
	}
	launcher, err := sandbox.New(ctx, func(ctx context.Context) (string, error) { return t.Program(ctx, "bubblewrap", "bwrap") })
	t.launcher.Store(launcher)
	return launcher, err
}

// Versions returns the versions of a provider that some source lists, oldest
// first. Remote lists may be up to an hour old. A source out of reach is a
// warning, unless no other answers.
func (t *Toolchain) Versions(ctx context.Context, engine record.Engine, provider string) ([]string, error) {
	return t.versions(ctx, engine, provider, false)
}

// Poll is Versions with every source asked anew.
func (t *Toolchain) Poll(ctx context.Context, engine record.Engine, provider string) ([]string, error) {
	return t.versions(ctx, engine, provider, true)
}

func (t *Toolchain) versions(ctx context.Context, engine record.Engine, provider string, fresh bool) ([]string, error) {
	_, found, err := t.findProvider(ctx, engine, provider, fresh)
	return found.versions(), err
}

// Release is a version of a provider that some source lists.
type Release struct {
	Version string
	// Compile is set if no build exists yet, so that the first run on it takes minutes.
	Compile bool
	// Withdrawn is set if the engine's registry lists newer versions and not this one,
	// so that users cannot install it. Without the registry among the sources, it is never set.
	Withdrawn bool
}

// Releases is Versions, with what is known of each.
func (t *Toolchain) Releases(ctx context.Context, engine record.Engine, provider string) ([]Release, error) {
	p, found, err := t.findProvider(ctx, engine, provider, false)
	built, published := map[string]bool{}, []string{}
	for src, listed := range found.lists {
		for _, r := range listed {
			built[r.Version] = built[r.Version] || src.name() != Source || t.cache.has(buildKey(src, p, r))
			if src.name() == Registry {
				published = append(published, r.Version)
			}
		}
	}
	published = version.Sorted(published)
	var releases []Release
	for _, v := range found.versions() {
		at, listed := slices.BinarySearchFunc(published, v, version.Compare)
		releases = append(releases, Release{Version: v, Compile: !built[v], Withdrawn: !listed && at < len(published)})
	}
	return releases, err
}

func (t *Toolchain) findProvider(ctx context.Context, engine record.Engine, provider string, fresh bool) (product, search, error) {
	p, err := providerProduct(engine, provider)
	if err != nil {
		return p, search{}, err
	}
	found, err := t.askAll(ctx, p, fresh)
	if err == nil && len(found.lists) == 0 {
		err = t.notFound(p, "", found)
	}
	return p, found, err
}

// Provider returns a provider's build, fetching it if need be.
func (t *Toolchain) Provider(ctx context.Context, engine record.Engine, provider, v string) (*Lease, error) {
	p, err := providerProduct(engine, provider)
	if err != nil {
		return nil, noBuild(err)
	}
	if v, err = version.Parse(v); err != nil {
		return nil, fmt.Errorf("%w of %s: %w", ErrNoBuild, p.name(), err)
	}
	if version.Commit(v) != "" {
		return t.commit(ctx, p, v)
	}
	return t.obtain(ctx, p, v)
}

func (t *Toolchain) say(format string, args ...any) {
	if t.cfg.Progress != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.cfg.Progress(fmt.Sprintf(format, args...))
	}
}

// warn says a thing once: a search over many versions meets it many times.
func (t *Toolchain) warn(message string) {
	t.mu.Lock()
	said := t.warned[message]
	t.warned[message] = true
	t.mu.Unlock()
	if !said {
		t.say("warning: %s", message)
	}
}

// Answer is what one source said when it was asked for a provider.
type Answer struct {
	Source string
	// Asked is false for a source that is not set up, such as a mirror with no folder.
	Asked    bool
	Versions int
	Err      error
}

// Probe asks each source anew, and keeps their answers apart.
func (t *Toolchain) Probe(ctx context.Context, engine record.Engine, provider string) ([]Answer, error) {
	p, err := providerProduct(engine, provider)
	if err != nil {
		return nil, err
	}
	var answers []Answer
	for _, src := range t.sources {
		answer := Answer{Source: src.name(), Asked: src.origin(p) != ""}
		if answer.Asked {
			var releases []release
			releases, answer.Err = t.list(ctx, src, p, true)
			versions := map[string]bool{}
			for _, r := range releases {
				versions[r.Version] = true
			}
			answer.Versions = len(versions)
		}
		answers = append(answers, answer)
	}
	return answers, nil
}
