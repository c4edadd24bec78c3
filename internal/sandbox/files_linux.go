package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file has the first process's operations on the scratch folder. None of it runs on the host.

func writeEntries(entries []Entry) error {
	for _, e := range entries {
		if err := e.write(); err != nil {
			return err
		}
	}
	return nil
}

func (e Entry) write() error {
	if e.Folder {
		return os.MkdirAll(e.Path, 0o755)
	}
	if err := os.MkdirAll(path.Dir(e.Path), 0o755); err != nil {
		return err
	}
	// Whatever is there may be a link or a pipe.
	if err := os.RemoveAll(e.Path); err != nil {
		return err
	}
	if e.Link != "" {
		return os.Symlink(e.Link, e.Path)
	}
	return os.WriteFile(e.Path, e.Content, 0o644)
}

func removePaths(paths []string) error {
	for _, name := range paths {
		if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
	}
	return nil
}

func readFile(name string, limit int) (reply, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return reply{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return reply{}, errors.Join(fmt.Errorf("%s is no regular file", name), err)
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return reply{Cap: CapOutput}, nil
	}
	return reply{Content: content}, err
}

func listScratch(limit int) (reply, error) {
	var rep reply
	err := filepath.WalkDir(Scratch, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != Scratch && entry.Type() != fs.ModeSocket {
			if info, gone := entry.Info(); gone == nil {
				rep.Found = append(rep.Found, Found{name, info.Mode(), info.Size()})
			}
		}
		if len(rep.Found) > limit {
			rep = reply{Cap: CapFiles}
			return fs.SkipAll
		}
		return err
	})
	return rep, err
}
