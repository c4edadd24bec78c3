package localpg

import (
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }

// processTitles returns the command line of each process, by pid.
func processTitles(context.Context) (map[int]string, error) {
	entries, err := os.ReadDir("/proc")
	titles := map[int]string{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			line, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline") // The process may have just ended.
			titles[pid] = strings.ReplaceAll(string(line), "\x00", " ")
		}
	}
	return titles, err
}
