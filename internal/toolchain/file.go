package toolchain

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/reprodesk/reprodesk/internal/record"
)

// maxBinary is about twice the largest provider, and stops a zip bomb.
const maxBinary = 2 << 30

// File returns a provider's local build, whose version is LocalVersion. The file
// is a Linux program or a release's zip. It is copied, so that building it anew
// cannot change a run under way.
func (t *Toolchain) File(provider, file string) (*Lease, error) {
	p, err := providerProduct("", provider)
	if err != nil {
		return nil, err
	}
	if file, err = filepath.Abs(file); err != nil {
		return nil, err
	}
	build := record.Build{Name: p.name(), Version: LocalVersion, Source: LocalFile}
	key := LocalFile + " " + p.name() + " " + fingerprint(file)
	lease, err := t.cache.fill(context.Background(), key, build, func(dir string) (string, error) {
		binary, err := unpack(p, file, dir)
		if err == nil && !runsHere(binary) {
			err = fmt.Errorf("%s is not a Linux program for this processor: build it with `GOOS=linux GOARCH=%s go build`", file, runtime.GOARCH)
		}
		return binary, err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the provider binary: %w", err)
	}
	return lease, nil
}

// fingerprint changes whenever the file does, and costs no reading.
func fingerprint(file string) string {
	var stat unix.Stat_t
	if unix.Stat(file, &stat) != nil {
		return file
	}
	// `cp -p` keeps the time of modification, but not that of change.
	return fmt.Sprintln(file, stat.Ino, stat.Size, stat.Mtim, stat.Ctim)
}

// unpack copies a binary, or the one inside a zip, into dir.
func unpack(p product, file, dir string) (string, error) {
	if info, err := os.Stat(file); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", file)
	}
	binary := filepath.Join(dir, "binary")
	if !strings.HasSuffix(file, ".zip") {
		f, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer f.Close()
		return binary, save(binary, f)
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return "", noBuild(fmt.Errorf("%s is not a whole zip: %w", filepath.Base(file), err))
	}
	defer archive.Close()
	for _, member := range archive.File {
		if !member.Mode().IsRegular() || !p.isBinary(path.Base(member.Name)) {
			continue
		}
		if member.UncompressedSize64 > maxBinary {
			return "", noBuild(errTooLarge)
		}
		r, err := member.Open()
		if err != nil {
			return "", noBuild(fmt.Errorf("%s cannot be unpacked: %w", filepath.Base(file), err))
		}
		return binary, errors.Join(save(binary, r), r.Close())
	}
	return "", noBuild(fmt.Errorf("%s holds no program of %s", filepath.Base(file), p.name()))
}

var errTooLarge = errors.New("it is larger than 2 GiB")

func save(file string, r io.Reader) error {
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	n, err := io.Copy(f, io.LimitReader(r, maxBinary+1))
	if n > maxBinary {
		err = noBuild(errTooLarge)
	}
	return errors.Join(err, f.Close())
}
