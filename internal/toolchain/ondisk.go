package toolchain

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
)

// maxEntry tells a build's entry in the index from a list of versions, without reading either.
const maxEntry = 512

// Cached returns the builds that are in the cache, in no order.
func (t *Toolchain) Cached() []record.Build {
	var builds []record.Build
	dir := filepath.Join(t.cache.dir, indexDir)
	for _, file := range entries(dir) {
		if info, err := file.Info(); err != nil || info.Size() > maxEntry {
			continue
		}
		var e entry
		if data, err := os.ReadFile(filepath.Join(dir, file.Name())); err != nil || json.Unmarshal(data, &e) != nil || e.SHA256 == "" {
			continue
		}
		if _, err := os.Stat(t.cache.binary(e.SHA256)); err == nil {
			builds = append(builds, e.Build)
		}
	}
	return builds
}

// Has reports whether the build is on this machine, for either engine.
func (t *Toolchain) Has(provider, v string) bool {
	for engine := range engines {
		p, err := providerProduct(engine, provider)
		if err != nil {
			return false
		}
		if slices.ContainsFunc(t.sources, func(src source) bool { return t.onDisk(src, p, v) }) {
			return true
		}
	}
	return false
}

func (t *Toolchain) onDisk(src source, p product, v string) bool {
	if src.origin(p) == "" {
		return false
	}
	if src.name() == Mirror {
		releases, _ := src.list(context.Background(), p) // A folder that cannot be read has nothing.
		return slices.ContainsFunc(releases, func(r release) bool { return r.Version == v })
	}
	return t.cache.has(buildKey(src, p, release{Version: v}))
}
