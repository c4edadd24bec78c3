package toolchain

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// progressEvery is slow enough for a CI log and quick enough to show life.
var progressEvery = 2 * time.Second

// watchDownload announces a download and, until stop is called, how much of the
// archive has arrived in dir. A size of zero or less is unknown.
func watchDownload(say func(string, ...any), what, dir string, size int64) (stop func()) {
	total := ""
	if size > 0 {
		total = humanize.Bytes(uint64(size))
		say("downloading %s (%s)", what, total)
		total = " of " + total
	} else {
		say("downloading %s", what)
	}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		tick := time.NewTicker(progressEvery)
		defer tick.Stop()
		var last int64
		for {
			select {
			case <-quit:
				return
			case <-tick.C:
			}
			got := archiveBytes(dir)
			switch got {
			case last:
			case size:
				say("unpacking %s", what)
			default:
				say("downloading %s: %s%s", what, humanize.Bytes(uint64(got)), total)
			}
			last = got
		}
	}()
	return func() { close(quit); <-ended }
}

func archiveBytes(dir string) int64 {
	var total int64
	_ = filepath.WalkDir(dir, func(_ string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return nil // Files come and go during a download.
		}
		for _, suffix := range []string{".zip", ".conda", ".tar.bz2"} {
			if info, err := e.Info(); err == nil && strings.HasSuffix(e.Name(), suffix) {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
