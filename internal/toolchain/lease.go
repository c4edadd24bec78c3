package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/reprodesk/reprodesk/internal/record"
)

// Lease is a build that no process evicts until it is released.
type Lease struct {
	record.Build
	// Path is the binary: read-only, executable by all, and named by its digest.
	Path string

	release func()
}

// Release ends the lease. Calling it again does nothing.
func (l *Lease) Release() {
	if l != nil && l.release != nil {
		l.release()
	}
}

// lease holds a shared lock on key's binary, which the kernel drops if we die.
func (c *cache) lease(key string) (*Lease, bool) {
	var e entry
	if !c.read(key, &e) {
		return nil, false
	}
	path := c.binary(e.SHA256)
	f, info, ok := hold(path, syscall.LOCK_SH)
	if !ok {
		return nil, false
	}
	if info.Size() != e.Size {
		letGo(f)
		return nil, false
	}
	c.touch(e.SHA256)
	return &Lease{Build: e.Build, Path: path, release: sync.OnceFunc(func() { letGo(f) })}, true
}

// touch notes a use. It only orders evictions, so a failure is no matter.
func (c *cache) touch(digest string) {
	mark, now := filepath.Join(c.dir, usedDir, digest), time.Now()
	_ = os.WriteFile(mark, nil, 0o600)
	_ = os.Chtimes(mark, now, now) // The time that the kernel gives a file is too coarse to order uses.
}

func (c *cache) lastUse(build os.FileInfo) time.Time {
	if mark, err := os.Stat(filepath.Join(c.dir, usedDir, build.Name())); err == nil {
		return mark.ModTime()
	}
	return build.ModTime()
}

// hold locks the file at path, and makes sure that it was not evicted meanwhile.
func hold(path string, how int) (*os.File, os.FileInfo, bool) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, false
	}
	if syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB) == nil {
		opened, errOpened := f.Stat()
		named, errNamed := os.Stat(path)
		if errOpened == nil && errNamed == nil && os.SameFile(opened, named) {
			return f, opened, true
		}
	}
	letGo(f)
	return nil, nil, false
}

// letGo unlocks the file before closing it. Closing alone is not enough, as a child process shares the lock
// between fork and exec.
func letGo(f *os.File) {
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN)
	_ = f.Close()
}

// evict removes the builds that were used longest ago until the rest fit. One
// that cannot be removed now is tried again after the next download.
func (c *cache) evict() {
	var builds []os.FileInfo
	var total int64
	for _, e := range entries(filepath.Join(c.dir, buildsDir)) {
		if info, err := e.Info(); err == nil {
			builds = append(builds, info)
			total += info.Size()
		}
	}
	slices.SortFunc(builds, func(a, b os.FileInfo) int { return c.lastUse(a).Compare(c.lastUse(b)) })
	for _, build := range builds {
		if total <= c.limit {
			return
		}
		if f, _, ok := hold(c.binary(build.Name()), syscall.LOCK_EX); ok {
			if os.Remove(f.Name()) == nil {
				total -= build.Size()
				_ = os.Remove(filepath.Join(c.dir, usedDir, build.Name()))
			}
			letGo(f)
		}
	}
}

// sweep removes the half-made downloads of processes that died.
func (c *cache) sweep() {
	for _, e := range entries(filepath.Join(c.dir, stagingDir)) {
		l := flock.New(filepath.Join(c.dir, locksDir, e.Name()))
		if free, _ := l.TryLock(); free {
			_ = os.RemoveAll(filepath.Join(c.dir, stagingDir, e.Name()))
			_ = l.Unlock()
		}
	}
}
