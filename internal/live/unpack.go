package live

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
)

// Limits of an upload.
const (
	// MaxUpload is the size of the archive.
	MaxUpload = 8 << 20
	maxBytes  = 32 << 20
	maxFiles  = 4000
)

var errTooLarge = errors.New("the record is too large: the limit is 8 MiB, and 32 MiB or 4,000 files unpacked")

// inRecord matches a file of the record, whatever folders the archive has wrapped around it.
var inRecord = regexp.MustCompile(`(?:^|/)record[^/]*/(scenario|started|finished|step-\d+/.+)$|^(scenario|started|finished|step-\d+/.+)$`)

// contents gathers an archive's files in memory. Nothing is written to disk.
type contents struct {
	files        map[string]string
	bytes, count int
}

// unpack reads a tar.gz, or the tar or zip that a browser or a person made of it.
func unpack(upload io.Reader) (map[string]string, error) {
	data, err := io.ReadAll(io.LimitReader(upload, MaxUpload+1))
	if err != nil {
		return nil, fmt.Errorf("reading the upload: %w", err)
	}
	c := &contents{files: map[string]string{}}
	switch {
	case len(data) > MaxUpload:
		return nil, errTooLarge
	case len(data) == 0:
		return nil, errors.New("the file is empty: upload the record.tar.gz that run.sh leaves")
	case bytes.HasPrefix(data, []byte("PK")):
		err = c.readZip(data)
	case bytes.HasPrefix(data, []byte{0x1f, 0x8b}):
		err = c.readGzip(data)
	default:
		err = c.readTar(bytes.NewReader(data))
	}
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("the file is damaged or no archive (%w): upload the record.tar.gz that run.sh leaves", err)
	}
	return c.files, err
}

func (c *contents) readGzip(data []byte) error {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	// The limit also covers tar's headers and padding. Reading to the end makes gzip verify its checksum.
	limited := &io.LimitedReader{R: r, N: 2 * maxBytes}
	if err = c.readTar(limited); err == nil {
		_, err = io.Copy(io.Discard, limited)
	}
	if limited.N == 0 {
		return errTooLarge
	}
	return err
}

func (c *contents) readTar(r io.Reader) error {
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = c.add(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func (c *contents) readZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		if !member.Mode().IsRegular() {
			continue
		}
		r, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(c.add(member.Name, r), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) add(name string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes-c.bytes+1)))
	c.bytes, c.count = c.bytes+len(data), c.count+1
	if c.bytes > maxBytes || c.count > maxFiles {
		return errTooLarge
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	// macOS adds a ._ file beside each real one.
	if m := inRecord.FindStringSubmatch(name); m != nil && !strings.HasPrefix(path.Base(name), "._") && path.Base(name) != ".DS_Store" {
		c.files[m[1]+m[2]] = strings.ToValidUTF8(string(data), "\uFFFD")
	}
	return err
}
