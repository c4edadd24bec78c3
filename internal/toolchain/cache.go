package toolchain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/reprodesk/reprodesk/internal/record"
)

// The cache's folders.
const (
	// buildsDir holds each binary under its SHA-256.
	buildsDir = "builds"
	// indexDir holds small JSON files under the hash of a key.
	indexDir = "index"
	locksDir = "locks"
	// usedDir holds an empty file for each build, with the time of its last use.
	usedDir = "used"
	// stagingDir holds a folder for each fetch under way, named as its lock is.
	stagingDir = "staging"
	// repositoriesDir holds bare git repositories: a copy of each whose commits a desk has tested, and the tags whose documentation was read.
	repositoriesDir = "repositories"
)

// cache is shared between processes through renames and file locks alone, so
// that one killed at any moment leaves it whole.
type cache struct {
	dir   string
	limit int64
}

// entry says which binary a key stands for.
type entry struct {
	record.Build
	Size int64 `json:"size"`
}

func openCache(dir string, limit int64) (*cache, error) {
	for _, sub := range []string{"", buildsDir, indexDir, locksDir, usedDir, stagingDir} {
		if err := makeShared(filepath.Join(dir, sub)); err != nil {
			return nil, err
		}
	}
	return &cache{dir: dir, limit: limit}, nil
}

// makeShared makes a folder that other users can enter whatever the umask:
// under root, Postgres and the sandbox run as somebody else.
func makeShared(dir string) error {
	if isFolder(dir) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}

func (c *cache) path(sub, key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.dir, sub, hex.EncodeToString(sum[:16]))
}

func (c *cache) binary(digest string) string { return filepath.Join(c.dir, buildsDir, digest) }

// read reports whether key has a value. A damaged file counts as none.
func (c *cache) read(key string, value any) bool {
	data, err := os.ReadFile(c.path(indexDir, key))
	return err == nil && json.Unmarshal(data, value) == nil
}

func (c *cache) write(key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomic.WriteFile(c.path(indexDir, key), bytes.NewReader(data))
}

// lock waits for sole use of key, among goroutines and processes alike.
func (c *cache) lock(ctx context.Context, key string) (unlock func(), err error) {
	l := flock.New(c.path(locksDir, key))
	if _, err := l.TryLockContext(ctx, 25*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking the cache: %w", err)
	}
	return func() { _ = l.Unlock() }, nil
}

func (c *cache) has(key string) bool {
	var e entry
	if !c.read(key, &e) {
		return false
	}
	info, err := os.Stat(c.binary(e.SHA256))
	return err == nil && info.Size() == e.Size
}

// fill returns key's build. If the cache lacks it, one caller runs fetch, which
// puts the binary inside the folder given, while the others wait.
func (c *cache) fill(ctx context.Context, key string, build record.Build, fetch func(dir string) (string, error)) (*Lease, error) {
	if lease, ok := c.lease(key); ok {
		return lease, nil
	}
	dir, done, err := c.stage(ctx, key)
	if err != nil {
		return nil, err
	}
	defer done()
	if lease, ok := c.lease(key); ok {
		return lease, nil
	}
	path, err := fetch(dir)
	if err != nil {
		return nil, err
	}
	lease, err := c.admit(ctx, key, build, path)
	if err != nil {
		return nil, fmt.Errorf("caching %s %s in %s: %w", build.Name, build.Version, c.dir, err)
	}
	return lease, nil
}

// stage locks key and makes an empty folder for it. done removes both.
func (c *cache) stage(ctx context.Context, key string) (dir string, done func(), err error) {
	unlock, err := c.lock(ctx, key)
	if err != nil {
		return "", nil, err
	}
	dir = c.path(stagingDir, key)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		unlock()
		return "", nil, fmt.Errorf("making room in the cache: %w", err)
	}
	return dir, func() {
		_ = os.RemoveAll(dir) // If this fails, sweep removes the folder later.
		unlock()
	}, nil
}

// admit moves the file at path into the cache, and evicts others to make room.
func (c *cache) admit(ctx context.Context, key string, build record.Build, path string) (*Lease, error) {
	e := entry{Build: build}
	var err error
	if e.SHA256, e.Size, err = seal(path); err != nil {
		return nil, err
	}
	// Evictions happen only under this lock, so the new build cannot be evicted before it is leased.
	unlock, err := c.lock(ctx, "evict")
	if err != nil {
		return nil, err
	}
	defer unlock()
	// If the same binary is there already, it is not replaced, because somebody may hold a lease on it.
	if info, err := os.Stat(c.binary(e.SHA256)); err != nil || info.Size() != e.Size {
		if err := os.Rename(path, c.binary(e.SHA256)); err != nil {
			return nil, err
		}
	}
	if err := c.write(key, e); err != nil {
		return nil, err
	}
	lease, ok := c.lease(key)
	if !ok {
		return nil, errors.New("the build vanished as soon as it was stored")
	}
	c.evict()
	c.sweep()
	return lease, nil
}

// seal makes a file read-only and durable, and returns its digest and size.
func seal(path string) (digest string, size int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	hash := sha256.New()
	if size, err = io.Copy(hash, f); err != nil {
		return "", 0, err
	}
	return hex.EncodeToString(hash.Sum(nil)), size, errors.Join(f.Chmod(0o555), f.Sync())
}
