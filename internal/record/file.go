package record

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
)

// File is a file, a folder or a link that a provider wrote, or an entry of a zip archive.
type File struct {
	// Mode is the permission as four octal digits.
	Mode   string `json:"mode"`
	Folder bool   `json:"folder"`
	Size   int64  `json:"size"`
	// Content is set for a short text.
	Content string `json:"content,omitempty"`
	// Entries is set for a zip archive. A folder's name ends in a slash.
	Entries map[string]File `json:"entries,omitzero"`
}

// The limits of what is kept of a file. An archive with more entries is taken for a plain file.
const (
	maxContent = 1 << 10
	maxEntries = 200
)

// ReadFile describes a file. data is its content, or nil where that was not read.
func ReadFile(mode fs.FileMode, size int64, data []byte) File {
	f := describeFile(mode, size, data)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(archive.File) > maxEntries {
		return f
	}
	f.Entries = map[string]File{}
	for _, entry := range archive.File {
		var start []byte
		if content, err := entry.Open(); err == nil {
			start, _ = io.ReadAll(io.LimitReader(content, maxContent+1)) // What is cut short is left out below.
		}
		if isText(entry.Name) {
			f.Entries[entry.Name] = describeFile(entry.Mode(), entry.FileInfo().Size(), start)
		}
	}
	return f
}

func describeFile(mode fs.FileMode, size int64, data []byte) File {
	bits := mode.Perm()
	for flag, bit := range map[fs.FileMode]fs.FileMode{fs.ModeSetuid: 0o4000, fs.ModeSetgid: 0o2000, fs.ModeSticky: 0o1000} {
		if mode&flag != 0 {
			bits |= bit
		}
	}
	f := File{Mode: fmt.Sprintf("%04o", uint32(bits)), Folder: mode.IsDir()}
	if !f.Folder {
		f.Size = size
	}
	if int64(len(data)) == size && size <= maxContent && isText(string(data)) {
		f.Content = string(data)
	}
	return f
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }
