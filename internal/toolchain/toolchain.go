// Package toolchain finds engine and provider builds in a mirror folder, on
// conda-forge and in provider registries, and keeps them in a cache that several
// processes can share. It never runs a build.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

var (
	// ErrNoBuild means that no source within reach has a usable build of that version.
	ErrNoBuild = errors.New("no build")
	// ErrUnknownProvider means that no source within reach has any version of it.
	ErrUnknownProvider = errors.New("unknown provider")
	// ErrOutOfReach means that a source did not answer. Asking later may help.
	ErrOutOfReach = errors.New("out of reach")
)

// Toolchain hands out builds. It is safe for concurrent use.
type Toolchain struct {
	cfg     Config
	cache   *cache
	conda   *conda
	sources []source

	mu     sync.Mutex
	warned map[string]bool
}

// New opens the cache. It asks no source for anything yet.
func New(cfg Config) (*Toolchain, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	t := &Toolchain{cfg: cfg, warned: map[string]bool{}}
	if t.cache, err = openCache(cfg.CacheDir, cfg.CacheSize); err != nil {
		return nil, fmt.Errorf("opening the cache (set REPRODESK_CACHE_DIR to a writable folder): %w", err)
	}
	t.conda = &conda{channel: cfg.CondaChannel, cache: t.cache, say: t.say}
	for _, name := range cfg.Sources {
		switch name {
		case Conda:
			t.sources = append(t.sources, t.conda)
		case Mirror:
			t.sources = append(t.sources, mirror{dir: cfg.Mirror})
		case Registry:
			t.sources = append(t.sources, newRegistry(cfg.Registries, t.say))
		}
	}
	return t, nil
}

// CacheDir returns the cache's folder. Others may keep small files of their own there.
func (t *Toolchain) CacheDir() string { return t.cfg.CacheDir }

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
	p, err := providerProduct(engine, provider)
	if err != nil {
		return nil, err
	}
	found := search{fresh: fresh}
	for _, src := range t.sources {
		if _, err := t.ask(ctx, src, p, &found); err != nil {
			return nil, err
		}
	}
	if len(found.versions) == 0 {
		return nil, t.notFound(p, "", found)
	}
	return version.Sorted(found.versions), nil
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
	return t.obtain(ctx, p, v)
}

// Engine returns the engine's pinned build, fetching it if need be. The empty
// engine is OpenTofu. No scenario is to blame for a missing engine, so the error
// is never ErrNoBuild.
func (t *Toolchain) Engine(ctx context.Context, engine record.Engine) (*Lease, error) {
	p, err := engineProduct(engine)
	if err != nil {
		return nil, err
	}
	pinned := cmp.Or(t.cfg.Engines[p.engine], engines[p.engine].version)
	lease, err := t.obtain(ctx, p, pinned)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s. Put micromamba on PATH with conda among REPRODESK_SOURCES, or put the program at %s/%s/%[2]s in the REPRODESK_MIRROR folder", err.Error(), p.engine, pinned)
	}
	return lease, err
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
