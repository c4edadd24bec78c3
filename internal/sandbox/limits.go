package sandbox

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/dustin/go-humanize"
)

func (l Limits) check() error {
	if l.CPU <= 0 || l.Wall <= 0 || l.Memory <= 0 || l.Tasks <= 0 || l.Disk <= 0 || l.Files <= 0 || l.Output <= 0 {
		return errors.New("opening a sandbox: every limit must be positive")
	}
	return nil
}

func (l Limits) reached(c Cap) *CapError {
	size := func(n int64) string { return humanize.IBytes(uint64(max(n, 0))) }
	return &CapError{Cap: c, Limit: map[Cap]string{
		CapCPU:    l.CPU.String(),
		CapWall:   l.Wall.String(),
		CapMemory: size(l.Memory),
		CapTasks:  strconv.Itoa(l.Tasks),
		CapDisk:   size(l.Disk),
		CapFiles:  strconv.Itoa(l.Files),
		CapOutput: size(int64(l.Output)),
	}[c]}
}

// refusals are what Go programs print when the kernel denies them something.
// The kernel can be quicker than the watch, and its refusal looks like a crash.
var refusals = []struct {
	text string
	cap  Cap
}{
	{"fatal error: out of memory", CapMemory},
	{"fatal error: runtime: out of memory", CapMemory},
	{"fatal error: runtime: cannot allocate memory", CapMemory},
	{"runtime: failed to create new OS thread", CapTasks},
	{"pthread_create failed", CapTasks},
	{"no space left on device", CapDisk},
}

// Refusal returns the *CapError that a failed program's text shows, or nil.
func (l Limits) Refusal(text []byte) error {
	// The engines wrap their messages at any space.
	text = bytes.ReplaceAll(text, []byte("\n"), []byte(" "))
	for _, r := range refusals {
		if bytes.Contains(text, []byte(r.text)) {
			return l.reached(r.cap)
		}
	}
	return nil
}
