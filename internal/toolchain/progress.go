package toolchain

import (
	"path/filepath"
	"slices"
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

func archiveBytes(dir string) (total int64) {
	files, _ := filesBelow(dir)
	for _, file := range files {
		if slices.Contains([]string{".zip", ".conda", ".bz2"}, filepath.Ext(file.path)) {
			total += file.Size()
		}
	}
	return total
}
