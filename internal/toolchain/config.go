package toolchain

import (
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
	// LocalFile is the source of a build that was named by its path.
	LocalFile = "file"
)

// LocalVersion is the version of a build that was named by its path.
const LocalVersion = "local"

// DefaultCacheSize holds about fifty builds of the largest providers.
const DefaultCacheSize = 20 << 30

// Config says where builds come from and where they are kept. The zero value works.
type Config struct {
	// Sources are asked in order. The default is mirror, conda, registry.
	Sources []string
	// Mirror is the mirror folder. Without one, that source has nothing.
	Mirror string
	// CacheDir defaults to the user's cache folder or, for root, /var/cache/reprodesk.
	CacheDir string
	// CacheSize caps the bytes of cached builds; the default is DefaultCacheSize.
	// Builds in use are never evicted, so they can exceed it for a while.
	CacheSize int64
	// Engines overrides the pinned version of an engine.
	Engines map[record.Engine]string
	// Registries overrides the base URL of an engine's registry.
	Registries map[record.Engine]string
	// CondaChannel is conda-forge unless it gives the URL of a copy.
	CondaChannel string
	// Progress, if set, hears of downloads and warnings, one call at a time.
	Progress func(string)
}

// engines lists what is known of each engine. Terraform stays at its last
// release under the MPL, and each engine uses its own registry because the
// terms of Terraform's allow downloads for Terraform alone.
var engines = map[record.Engine]struct{ version, condaPackage, registry string }{
	record.Tofu:      {"1.11.5", "opentofu", "https://registry.opentofu.org"},
	record.Terraform: {"1.5.7", "terraform", "https://registry.terraform.io"},
}

// ConfigFromEnv reads the REPRODESK_ variables that docs/builds.md lists.
func ConfigFromEnv() (Config, error) {
	cfg := Config{
		Sources:      strings.FieldsFunc(strings.ToLower(os.Getenv("REPRODESK_SOURCES")), func(r rune) bool { return r == ',' || r == ' ' }),
		Mirror:       os.Getenv("REPRODESK_MIRROR"),
		CacheDir:     os.Getenv("REPRODESK_CACHE_DIR"),
		CondaChannel: os.Getenv("REPRODESK_CONDA_CHANNEL"),
		Engines:      map[record.Engine]string{},
		Registries:   map[record.Engine]string{},
	}
	if text := os.Getenv("REPRODESK_CACHE_SIZE"); text != "" {
		size, err := humanize.ParseBytes(text)
		if err != nil || size == 0 || size > math.MaxInt64 {
			return Config{}, fmt.Errorf("REPRODESK_CACHE_SIZE is %q: write a size like 20GiB", text)
		}
		cfg.CacheSize = int64(size)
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
	known := []string{Mirror, Conda, Registry}
	if len(c.Sources) == 0 {
		c.Sources = known
	}
	for _, name := range c.Sources {
		if !slices.Contains(known, name) {
			return c, fmt.Errorf("unknown source %q: REPRODESK_SOURCES takes mirror, conda and registry", name)
		}
	}
	if c.Mirror != "" && slices.Contains(c.Sources, Mirror) {
		if info, err := os.Stat(c.Mirror); err != nil || !info.IsDir() {
			return c, fmt.Errorf("the mirror %s is not a folder: correct or unset REPRODESK_MIRROR", c.Mirror)
		}
	}
	if c.CacheSize == 0 {
		c.CacheSize = DefaultCacheSize
	}
	if c.CondaChannel == "" {
		c.CondaChannel = "conda-forge"
	}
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
