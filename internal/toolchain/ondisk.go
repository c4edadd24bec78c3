package toolchain

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/reprodesk/reprodesk/internal/record"
)

// maxEntry is the largest size of a build's entry in the index. Larger files are lists of versions, and need not be read.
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
		if exists(t.cache.binary(e.SHA256)) {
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
		if _, _, ok := t.onDisk(context.Background(), p, v); ok {
			return true
		}
	}
	return false
}

// onDisk returns the first source whose build is on this machine. It asks no remote source.
func (t *Toolchain) onDisk(ctx context.Context, p product, v string) (source, release, bool) {
	for _, src := range t.sources {
		known := storedList{Releases: []release{{Version: v}}}
		switch {
		case src.origin(p) == "":
			continue
		case src.local(p):
			known.Releases, _ = src.list(ctx, p) // A folder that cannot be read has nothing.
		case src.name() == Source:
			t.cache.read(listKey(src, p), &known) // Only the list tells a version's commit.
		}
		for _, r := range known.Releases {
			if r.Version == v && (src.name() == Mirror || t.cache.has(buildKey(src, p, r))) {
				return src, r, true
			}
		}
	}
	return nil, release{}, false
}
