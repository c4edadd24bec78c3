package sandbox

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// idleLookEvery is how long a sandbox must have used no CPU to count as idle.
	idleLookEvery = 5 * time.Millisecond
	// longestSkip covers every poll and fixed sleep. A timer that is further off is a timeout that nothing waits for.
	longestSkip = 10 * time.Minute
	// mostSkipped keeps one process short of the two hours after which gRPC expects a quick answer to a ping.
	mostSkipped = 100 * time.Minute
)

// SkipIdleTime moves the monotonic clock of some Go programs on to their next timer whenever
// nothing else can happen first: all processes inside are asleep, the listener's server has
// answered all that it was sent, and allowed agrees. Timers thus fire in the order that they
// would have, and no timeout fires while there is work to do. The time of day stays real.
//
// The programs are named by their files on the host. The server must use the listener that
// is returned. Where the kernel or the processor does not allow this, time passes as usual.
func (b *Box) SkipIdleTime(listener net.Listener, programs []string, allowed func() bool) net.Listener {
	s := &skipper{box: b, programs: programs, allowed: allowed, listener: &answeringListener{Listener: listener}}
	s.clocks = map[int]*clock{}
	go s.run()
	return s.listener
}

type skipper struct {
	box      *Box
	programs []string
	allowed  func() bool
	listener *answeringListener
	// clocks holds nil for a process whose clock is not to be moved.
	clocks map[int]*clock
}

func (s *skipper) run() {
	tick := time.NewTicker(idleLookEvery)
	defer tick.Stop()
	// fruitless is the CPU time at which the last look found no timer to skip to.
	var before, fruitless time.Duration
	for {
		select {
		case <-s.box.gone:
			s.forget(nil)
			return
		case <-tick.C:
		}
		pids := s.box.processes()
		used := cpuTime(pids)
		if used == before && used != fruitless && !slices.ContainsFunc(pids, awake) && s.quiet(pids) && !s.skip(pids, used) {
			fruitless = used
		}
		before = used
	}
}

// awake tells a process that waits for a core from one that sleeps. It spares a busy machine the table of sockets, which is slow to read.
func awake(pid int) bool {
	_, asleep := nextTimer(pid)
	return !asleep
}

// quiet looks in the order in which a request travels, so that none can pass between two looks.
func (s *skipper) quiet(pids []int) bool {
	return len(pids) > 0 && s.allowed() && s.listener.answered(pids[len(pids)-1]) && s.allowed()
}

// skip moves the clocks if all processes are still asleep. It returns false if there is no point in trying again.
func (s *skipper) skip(pids []int, used time.Duration) (again bool) {
	s.forget(pids)
	timers := map[int]timer{}
	for _, pid := range pids {
		next, asleep := nextTimer(pid)
		if !asleep {
			return true
		}
		if next.in > 0 && next.in <= longestSkip && s.clockOf(pid) != nil {
			timers[pid] = next
		}
	}
	if cpuTime(pids) != used {
		return true
	}
	for pid, next := range timers {
		if c := s.clocks[pid]; c.skipped+next.in <= mostSkipped && c.advance(next.in) == nil {
			// Go takes this signal as a cue to look at its timers.
			again = unix.Tgkill(pid, next.thread, unix.SIGURG) == nil || again
		}
	}
	return again
}

func (s *skipper) clockOf(pid int) *clock {
	if _, known := s.clocks[pid]; !known {
		s.clocks[pid] = nil
		running, err := os.Stat(fmt.Sprintf("/proc/%d/exe", pid))
		if err == nil && slices.ContainsFunc(s.programs, func(program string) bool {
			info, err := os.Stat(program)
			return err == nil && os.SameFile(info, running)
		}) {
			s.clocks[pid], _ = openClock(pid) // Its time then stays real.
		}
	}
	return s.clocks[pid]
}

// forget lets go of the processes that have ended.
func (s *skipper) forget(alive []int) {
	for pid, c := range s.clocks {
		if !slices.Contains(alive, pid) {
			c.close()
			delete(s.clocks, pid)
		}
	}
}

// cpuTime adds up the processes' CPU clocks, whose ids clock_getcpuclockid(3) would give.
func cpuTime(pids []int) (total time.Duration) {
	for _, pid := range pids {
		var used unix.Timespec
		if unix.ClockGettime(int32(^pid<<3|2), &used) == nil {
			total += time.Duration(used.Nano())
		}
	}
	return total
}

// timer is a Go program's next timer, and the thread that waits for it.
type timer struct {
	in     time.Duration
	thread int
}

// nextTimer reads the system call that each thread is blocked in. An idle Go program has one
// thread in epoll_pwait, whose fourth argument is the milliseconds until its next timer.
func nextTimer(pid int) (next timer, asleep bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid)) // The pattern is well-formed.
	for _, thread := range threads {
		call, _ := os.ReadFile(thread + "/syscall")
		fields := strings.Fields(string(call))
		switch {
		case len(fields) == 0:
		case fields[0] == "running" || fields[0] == "-1" || fields[0] == strconv.Itoa(unix.SYS_WRITE):
			return timer{}, false
		case fields[0] == strconv.Itoa(unix.SYS_EPOLL_PWAIT) && len(fields) > 4:
			milliseconds, _ := strconv.ParseInt(fields[4], 0, 32) // "For ever" is too large, and so becomes the largest.
			next.in = time.Duration(milliseconds) * time.Millisecond
			next.thread, _ = strconv.Atoi(filepath.Base(thread))
		}
	}
	return next, true
}
