package toolchain

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

// The sources, as REPRODESK_SOURCES and record.Build name them.
const (
	Mirror   = "mirror"
	Conda    = "conda"
	Registry = "registry"
	Source   = "source"
	// OnPath is the source of an engine that was found on PATH.
	OnPath = "path"
	// LocalFile is the source of a build that was named by its path.
	LocalFile = "file"
)

// LocalVersion is the version of a build that was named by its path.
const LocalVersion = "local"

// DefaultCacheSize holds about fifty builds of the largest providers.
const DefaultCacheSize = 20 << 30

// DefaultCompileCacheSize holds the packages of a few releases of the largest providers.
const DefaultCompileCacheSize = 10 << 30

// Config says where builds come from and where they are kept. The zero value works.
type Config struct {
	// Sources are asked in order. The default is mirror, conda, registry, and then
	// source for the providers that have a checkout.
	Sources []string
	// Mirror is the mirror folder. Without one, that source has nothing.
	Mirror string
	// CacheDir defaults to the user's cache folder or, for root, /var/cache/reprodesk.
	CacheDir string
	// CacheSize caps the bytes of cached builds; the default is DefaultCacheSize.
	// Builds in use are never evicted, so they can exceed it for a while.
	CacheSize int64
	// CompileCacheSize caps the compiler's cache between compiles; the default is DefaultCompileCacheSize.
	CompileCacheSize int64
	// Checkouts holds the folder of a provider's git repository, by its "namespace/name" in lower case.
	Checkouts map[string]string
	// Commits lets a version name any commit of a checkout. It is off where strangers choose versions, as a checkout may hold forks' code.
	Commits bool
	// SourceURL is the host of the other providers' repositories. The default is GitHub.
	SourceURL string
	// docsHost is where documentation and tests are fetched from. It is empty if the sources are named, and source is not among them.
	docsHost string
	// Engines pins the version of an engine.
	Engines map[record.Engine]string
	// Registries overrides the base URL of an engine's registry.
	Registries map[record.Engine]string
	// CondaChannel is conda-forge unless it gives the URL of a copy.
	CondaChannel string
	// Progress, if set, hears of downloads and warnings, one call at a time.
	Progress func(string)
}

// engines lists what is known of each engine. Its default version is the newest that
// a source has and that is older than before: OpenTofu up to the series that is supported
// here, and Terraform up to its last release under the MPL. Each engine uses its own
// registry, because the terms of Terraform's allow downloads for Terraform alone.
var engines = map[record.Engine]struct{ before, condaPackage, registry string }{
	record.Tofu:      {"1.13.0", "opentofu", "https://registry.opentofu.org"},
	record.Terraform: {"1.6.0", "terraform", "https://registry.terraform.io"},
}

// ConfigFromEnv reads the REPRODESK_ variables that docs/builds.md lists.
func ConfigFromEnv() (Config, error) {
	cfg := Config{
		Sources:      strings.FieldsFunc(strings.ToLower(os.Getenv("REPRODESK_SOURCES")), func(r rune) bool { return r == ',' || r == ' ' }),
		Mirror:       os.Getenv("REPRODESK_MIRROR"),
		CacheDir:     os.Getenv("REPRODESK_CACHE_DIR"),
		CondaChannel: os.Getenv("REPRODESK_CONDA_CHANNEL"),
		SourceURL:    os.Getenv("REPRODESK_SOURCE_URL"),
		Checkouts:    map[string]string{},
		Engines:      map[record.Engine]string{},
		Registries:   map[record.Engine]string{},
	}
	for name, into := range map[string]*int64{"REPRODESK_CACHE_SIZE": &cfg.CacheSize, "REPRODESK_COMPILE_CACHE_SIZE": &cfg.CompileCacheSize} {
		text := os.Getenv(name)
		size, err := humanize.ParseBytes(text)
		if text != "" && (err != nil || size == 0 || size > math.MaxInt64) {
			return Config{}, fmt.Errorf("%s is %q: write a size like 20GiB", name, text)
		}
		*into = int64(size)
	}
	for pair := range strings.FieldsFuncSeq(os.Getenv("REPRODESK_CHECKOUTS"), func(r rune) bool { return r == ',' }) {
		provider, dir, _ := strings.Cut(strings.TrimSpace(pair), "=")
		absolute, err := filepath.Abs(dir)
		if provider = strings.ToLower(provider); err != nil || dir == "" || !providerName.MatchString(provider) {
			return Config{}, fmt.Errorf("REPRODESK_CHECKOUTS has %q: write it like hashicorp/azurerm=/path/to/repository", pair)
		}
		cfg.Checkouts[provider] = absolute
	}
	for engine := range engines {
		prefix := "REPRODESK_" + strings.ToUpper(string(engine))
		if text := os.Getenv(prefix + "_VERSION"); text != "" {
			v, err := version.Parse(text)
			if err != nil {
				return Config{}, fmt.Errorf("%s_VERSION: %w", prefix, err)
			}
			cfg.Engines[engine] = v
		}
		if url := os.Getenv(prefix + "_REGISTRY"); url != "" {
			cfg.Registries[engine] = url
		}
	}
	return cfg, nil
}

func (c Config) withDefaults() (Config, error) {
	if len(c.Sources) == 0 || slices.Contains(c.Sources, Source) {
		c.docsHost = cmp.Or(c.SourceURL, "https://github.com")
	}
	if len(c.Sources) == 0 {
		c.Sources, c.SourceURL = []string{Mirror, Conda, Registry}, ""
		if len(c.Checkouts) > 0 {
			c.Sources = append(c.Sources, Source)
		}
	} else {
		c.SourceURL = cmp.Or(c.SourceURL, "https://github.com")
	}
	for _, name := range c.Sources {
		if !slices.Contains([]string{Mirror, Conda, Registry, Source}, name) {
			return c, fmt.Errorf("unknown source %q: REPRODESK_SOURCES takes mirror, conda, registry and source", name)
		}
	}
	if c.Mirror != "" && slices.Contains(c.Sources, Mirror) && !isFolder(c.Mirror) {
		return c, fmt.Errorf("the mirror %s is not a folder: correct or unset REPRODESK_MIRROR", c.Mirror)
	}
	for provider, dir := range c.Checkouts {
		if !isFolder(filepath.Join(dir, "objects")) && !exists(filepath.Join(dir, ".git")) {
			return c, fmt.Errorf("%s is no git repository: correct %s in REPRODESK_CHECKOUTS", dir, provider)
		}
	}
	c.CacheSize, c.CompileCacheSize = cmp.Or(c.CacheSize, DefaultCacheSize), cmp.Or(c.CompileCacheSize, DefaultCompileCacheSize)
	c.CondaChannel = cmp.Or(c.CondaChannel, "conda-forge")
	var err error
	if c.CacheDir == "" {
		if c.CacheDir, err = defaultCacheDir(); err != nil {
			return c, fmt.Errorf("finding a cache folder (set REPRODESK_CACHE_DIR): %w", err)
		}
	}
	c.CacheDir, err = filepath.Abs(c.CacheDir)
	return c, err
}

func defaultCacheDir() (string, error) {
	// Postgres refuses root, and the user that runs it cannot enter root's home.
	const system = "/var/cache/reprodesk"
	if os.Geteuid() == 0 && makeShared(system) == nil {
		return system, nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "reprodesk"), err
}

func isFolder(path string) bool { return exists(path + "/.") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
