package toolchain

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

func (c *compiler) packagesDir() string { return filepath.Join(c.cache.dir, "compile", "go") }
func (c *compiler) modulesDir() string  { return filepath.Join(c.cache.dir, "compile", "modules") }

// useCache keeps the compile cache from being trimmed. The last compile to call done trims it.
func (c *compiler) useCache(ctx context.Context) (done func(), err error) {
	if err := errors.Join(makeShared(c.packagesDir()), makeShared(c.modulesDir())); err != nil {
		return nil, err
	}
	lock := flock.New(c.cache.path(locksDir, "compile cache"))
	if _, err := lock.TryRLockContext(ctx, 25*time.Millisecond); err != nil {
		return nil, err
	}
	return func() {
		_ = lock.Unlock()
		if alone, _ := lock.TryLock(); alone {
			c.trim()
			_ = lock.Unlock()
		}
	}, nil
}

// trim removes the packages that were used longest ago until the cache fits. Modules
// are only usable whole, so they all go once they take half of the room.
// What cannot be removed now is tried again after the next compile.
func (c *compiler) trim() {
	_, moduleBytes := filesBelow(c.modulesDir())
	if moduleBytes > c.limit/2 && os.RemoveAll(c.modulesDir()) == nil {
		moduleBytes = 0
	}
	files, total := filesBelow(c.packagesDir())
	// The go command renews the time of each file that it uses.
	slices.SortFunc(files, func(a, b cachedFile) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if total+moduleBytes > c.limit && os.Remove(file.path) == nil {
			total -= file.Size()
		}
	}
}

type cachedFile struct {
	fs.FileInfo
	path string
}

// filesBelow passes over files that vanish while it looks.
func filesBelow(dir string) (files []cachedFile, total int64) {
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files, total = append(files, cachedFile{info, path}), total+info.Size()
		}
		return nil
	})
	return files, total
}
