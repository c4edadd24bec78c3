package localpg

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// tryLock returns the locked file, or nil where somebody else holds the lock.
// It is a plain file, so that a child can inherit it.
func tryLock(path string, how int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("opening the data folder's lock: %w", err)
	}
	if err = syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}

func isFree(path string, how int) bool {
	file, err := tryLock(path, how)
	if file != nil {
		_ = file.Close()
	}
	return file != nil || err != nil
}
