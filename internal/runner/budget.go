package runner

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// limits returns one run's caps. CPU time is the cap that an endless loop meets.
// The wall cap is for what waits for ever, and leaves room for a loaded machine
// and for the minutes that cloud providers sleep.
func limits(simulated bool) sandbox.Limits {
	l := sandbox.Limits{
		CPU: 2 * time.Minute, Wall: 10 * time.Minute,
		Memory: 2 << 30, Tasks: 512, Disk: 256 << 20, Files: 10_000, Output: 16 << 20,
	}
	if simulated {
		l.CPU, l.Wall, l.Memory = 10*time.Minute, 30*time.Minute, 4<<30
	}
	return l
}

// budget bounds the runs that go on at once. Simulated runs have their own queue, so that they never hold
// up the quick local ones. It is wider, since they may wait in real time where their sleeps cannot be
// skipped.
type budget struct {
	local, simulated *semaphore.Weighted
	memory           *semaphore.Weighted
	bytes            int64
}

func newBudget() *budget {
	cores := int64(runtime.GOMAXPROCS(0))
	// The other half is for Postgres, the pages and the page cache.
	bytes := machineMemory() / 2
	return &budget{
		local: semaphore.NewWeighted(2 * cores), simulated: semaphore.NewWeighted(4 * cores),
		memory: semaphore.NewWeighted(bytes), bytes: bytes,
	}
}

// enter waits for room. A run that is bigger than the whole budget runs alone.
func (b *budget) enter(ctx context.Context, memory int64, simulated bool) (leave func(), err error) {
	slots := b.local
	if simulated {
		slots = b.simulated
	}
	if err := slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	memory = min(memory, b.bytes)
	if err := b.memory.Acquire(ctx, memory); err != nil {
		slots.Release(1)
		return nil, err
	}
	return func() { b.memory.Release(memory); slots.Release(1) }, nil
}

var memTotal = regexp.MustCompile(`MemTotal:\s*(\d+) kB`)

// machineMemory returns the bytes of the machine, or of the container if it has fewer.
func machineMemory() int64 {
	total := int64(4 << 30)
	meminfo, _ := os.ReadFile("/proc/meminfo") // If it cannot be read, the guess above is used.
	if m := memTotal.FindSubmatch(meminfo); m != nil {
		if kilobytes, err := strconv.ParseInt(string(m[1]), 10, 64); err == nil {
			total = kilobytes << 10
		}
	}
	limit, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // Outside a container this file is missing, or says "max".
	if bytes, err := strconv.ParseInt(strings.TrimSpace(string(limit)), 10, 64); err == nil {
		total = min(total, bytes)
	}
	return total
}
