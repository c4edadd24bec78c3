// Package toolchain finds engine and provider builds in a mirror folder, on
// conda-forge and in provider registries, and keeps them in a cache that several
// processes can share. It never runs a build.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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

// product is a provider as one engine sees it or, with no provider, the engine itself.
type product struct {
	engine   record.Engine
	provider string
}

func (p product) name() string { return cmp.Or(p.provider, string(p.engine)) }

// providerType returns "random" for "hashicorp/random".
func (p product) providerType() string {
	_, typ, _ := strings.Cut(p.provider, "/")
	return typ
}

// isBinary reports whether a file of that name is the product's program.
func (p product) isBinary(name string) bool {
	if p.provider == "" {
		return name == string(p.engine)
	}
	rest, ok := strings.CutPrefix(name, "terraform-provider-"+p.providerType())
	return ok && (rest == "" || rest[0] == '_') && !notBinary.MatchString(rest)
}

var notBinary = regexp.MustCompile(`(\.(zip|json|sig|txt|md|pem)|SHA256SUMS)$`)

// A source is one place that has builds.
type source interface {
	name() string
	// origin tells apart sources of one name. It is empty if p cannot be there.
	origin(p product) string
	// list returns every release of p, and none for an unknown product.
	list(ctx context.Context, p product) ([]release, error)
	// fetch puts the release's binary somewhere inside dir, and returns its path.
	fetch(ctx context.Context, p product, r release, dir string) (string, error)
}

// release is one entry of a source's list. A version that was packaged more
// than once has several, the best first.
type release struct {
	Version string `json:"version"`
	// Location is a URL or a path, where the list gives one.
	Location string `json:"location,omitempty"`
	SHA256   string `json:"sha256,omitempty"`
	Size     int64  `json:"size,omitempty"`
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
func (t *Toolchain) Provider(ctx context.Context, engine record.Engine, provider, release string) (*Lease, error) {
	p, err := providerProduct(engine, provider)
	if err != nil {
		return nil, noBuild(err)
	}
	if release, err = version.Parse(release); err != nil {
		return nil, fmt.Errorf("%w of %s: %w", ErrNoBuild, p.name(), err)
	}
	return t.obtain(ctx, p, release)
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

// Has reports whether the build is on this machine, for either engine.
func (t *Toolchain) Has(provider, release string) bool {
	for engine := range engines {
		p, err := providerProduct(engine, provider)
		if err != nil {
			return false
		}
		if slices.ContainsFunc(t.sources, func(src source) bool { return t.onDisk(src, p, release) }) {
			return true
		}
	}
	return false
}

var providerName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}/[a-z0-9][a-z0-9_-]{0,63}$`)

func engineProduct(engine record.Engine) (product, error) {
	engine = cmp.Or(engine, record.Tofu)
	if _, ok := engines[engine]; !ok {
		return product{}, fmt.Errorf("unknown engine %q: choose tofu or terraform", engine)
	}
	return product{engine: engine}, nil
}

func providerProduct(engine record.Engine, provider string) (product, error) {
	p, err := engineProduct(engine)
	if err != nil {
		return p, err
	}
	if p.provider = strings.ToLower(provider); !providerName.MatchString(p.provider) {
		return p, fmt.Errorf("%w %q: write it like hashicorp/random", ErrUnknownProvider, provider)
	}
	return p, nil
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
