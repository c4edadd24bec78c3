package main

import (
	"crypto/sha256"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/record"
)

// file is one recording. source is the name of the folder that it was found in.
type file struct {
	source  string
	traffic []record.Exchange
}

var versioning = regexp.MustCompile(`(?i)v1api|v?\d+|preview|beta|\.\w+$`)

// fifth puts a recording into one of five parts by its name. One test's recordings for several API versions fall together.
func fifth(path string) byte {
	return sha256.Sum256([]byte(strings.ToLower(versioning.ReplaceAllString(filepath.Base(path), ""))))[0] % 5
}

// load reads the recordings below the folders: those to learn from, and those that are held out.
func load(folders []string) (taught, held []file, err error) {
	unread := 0
	for _, folder := range folders {
		err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			known := slices.Contains([]string{".json", ".yaml", ".yml", ".har", ".log"}, filepath.Ext(path))
			if err != nil || entry.IsDir() || !known || *tuning && fifth(path) == 0 {
				return err
			}
			data, err := os.ReadFile(path)
			switch traffic, reading := learn.Read(data); {
			case reading != nil:
				unread++
			case fifth(path) == 0 || *tuning && fifth(path) == 1:
				held = append(held, file{filepath.Base(folder), traffic})
			default:
				taught = append(taught, file{filepath.Base(folder), traffic})
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	log.Printf("%d recordings to learn from and %d held out; %d files have no traffic", len(taught), len(held), unread)
	return taught, held, nil
}

func replay(book rulebook.Book, files []file) []learn.Recording {
	recordings := make([]learn.Recording, len(files))
	for i, f := range files {
		recordings[i] = learn.Replay(book, f.source, f.traffic)
	}
	return recordings
}
