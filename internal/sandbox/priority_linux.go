package sandbox

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// niceness lets pages, webhooks and Postgres go before a stranger's program.
// Where the kernel refuses it, runs merely compete with them as equals.
const niceness = 10

// lowerThread makes the calling goroutine nicer, and so all that it starts.
func lowerThread() {
	runtime.LockOSThread()
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, niceness)
}

// lowerSession makes the sandbox's session nicer, and reports whether that is done.
// A kernel with autogroups shares the CPU between sessions first, and a sandbox has its own.
func (t tree) lowerSession() bool {
	ours, err := os.ReadFile("/proc/self/autogroup")
	if err != nil {
		return true
	}
	for pid, inside := range t {
		if !inside {
			continue
		}
		file := "/proc/" + strconv.Itoa(pid) + "/autogroup"
		// bubblewrap itself stays in our session.
		theirs, err := os.ReadFile(file)
		if err == nil && !bytes.Equal(theirs, ours) && os.WriteFile(file, []byte(strconv.Itoa(niceness)), 0) == nil {
			return true
		}
	}
	return false
}
