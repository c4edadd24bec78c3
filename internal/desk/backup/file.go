package backup

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// maxManifest is a hundred times what today's tables take.
const maxManifest = 1 << 20

// File is a backup that has been read through and found whole.
type File struct {
	Manifest
	// KeepTokens lets the API tokens that worked when the backup was made work after Restore.
	KeepTokens bool
	archive    *zip.Reader
}

// Open checks a backup, so that a bad one is refused before any database is touched.
func Open(r io.ReaderAt, size int64) (*File, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errors.New("it is not a file that `reprodesk backup` wrote, or it was cut short")
	}
	f := &File{archive: archive}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	for _, table := range f.Tables {
		// A zip's checksum is compared when a file's end is read.
		if err := f.read(table.file(), func(r io.Reader) error { _, err := io.Copy(io.Discard, r); return err }); err != nil {
			return nil, fmt.Errorf("it is damaged, so use another copy: %s: %w", table.file(), err)
		}
	}
	return f, nil
}

func (f *File) readManifest() error {
	err := f.read(manifestFile, func(r io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(r, maxManifest))
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &f.Manifest)
	})
	switch {
	case f.Format > format:
		return fmt.Errorf("it is from a newer release, with format %d where this one knows up to %d: upgrade Reprodesk", f.Format, format)
	case err != nil:
		return fmt.Errorf("it is damaged, or not a file that `reprodesk backup` wrote: %w", err)
	case f.Format < 1 || f.Schema.Desk < 1 || f.Schema.Queue < 1:
		return fmt.Errorf("it is not a file that `reprodesk backup` wrote: its %s names no format or schema", manifestFile)
	}
	return f.Schema.Check()
}

func (f *File) read(name string, use func(io.Reader) error) error {
	file, err := f.archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}
