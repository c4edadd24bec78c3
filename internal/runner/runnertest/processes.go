package runnertest

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// process returns the name and parent of a process that is alive.
func process(pid int) (name string, parent int, alive bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // It may have ended.
	_, rest, _ := strings.Cut(string(stat), "(")
	name, rest, _ = strings.Cut(rest, ") ")
	var state string
	_, err := fmt.Sscan(rest, &state, &parent)
	return name, parent, err == nil && state != "Z"
}

// Alive reports whether a process still runs.
func Alive(pid int) bool {
	_, _, alive := process(pid)
	return alive
}

// Below returns the names of a process's living descendants, by pid.
func Below(ancestor int) map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		name, above, alive := process(pid)
		for above > 1 && above != ancestor {
			_, above, _ = process(above)
		}
		if alive && above == ancestor {
			found[pid] = name
		}
	}
	return found
}
