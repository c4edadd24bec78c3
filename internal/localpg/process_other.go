//go:build !linux

package localpg

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// With no parent-death signal, the next start clears a killed keeper's Postgres.
func stopWithParent(*syscall.SysProcAttr) {}

// processTitles returns the command line of each process, by pid.
func processTitles(ctx context.Context) (map[int]string, error) {
	out, err := exec.CommandContext(ctx, "/bin/ps", "-axww", "-o", "pid=,command=").Output()
	titles := map[int]string{}
	for line := range strings.Lines(string(out)) {
		number, title, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(number); err == nil {
			titles[pid] = strings.TrimSpace(title)
		}
	}
	return titles, err
}
