package toolchain

import (
	"encoding/json"
	"os"
	"path/filepath"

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
