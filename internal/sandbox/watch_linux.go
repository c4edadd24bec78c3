package sandbox

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"
)

// watchEvery is how often the caps are checked. A shorter time costs more CPU, and a longer one lets a
// program get further past a cap.
const watchEvery = 200 * time.Millisecond

// clockTick is USER_HZ, which Linux fixes at 100 for programs.
const clockTick = 10 * time.Millisecond

// usage is what one process, or a tree of them, holds and has used.
type usage struct {
	cpu    time.Duration
	memory int64
	tasks  int
}

// watch ends the sandbox at the caps that bubblewrap does not have.
func (b *Box) watch(ctx context.Context, root int) {
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	t, lowered := tree{root: true}, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		switch used, err := t.usage(); {
		case err != nil:
			b.end(err)
		case used.tasks > b.limits.Tasks:
			b.end(b.limits.reached(CapTasks))
		case used.memory > b.limits.Memory:
			b.end(b.limits.reached(CapMemory))
		case used.cpu > b.limits.CPU:
			b.end(b.limits.reached(CapCPU))
		case !lowered:
			lowered = t.lowerSession()
		}
		pids := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(pid int) bool { return !t[pid] || pid == root })
		b.inside.Store(&pids)
	}
}

func (b *Box) processes() []int {
	if pids := b.inside.Load(); pids != nil {
		return *pids
	}
	return nil
}

// tree says of each known process whether it descends from the sandbox. That
// never changes, as orphans go to the first process, so others are read once.
type tree map[int]bool

func (t tree) usage() (usage, error) {
	alive, err := processes()
	if err != nil {
		return usage{}, err
	}
	for pid := range t {
		if !alive[pid] {
			delete(t, pid)
		}
	}
	var total usage
	for pid := range alive {
		if inside, _ := t.holds(pid); !inside {
			continue
		}
		if _, used, err := readStat(pid); err == nil {
			total = usage{total.cpu + used.cpu, total.memory + used.memory, total.tasks + used.tasks}
		}
	}
	return total, nil
}

// holds reports whether a process belongs to the sandbox. It fails if the process or an ancestor has just
// ended, and is then asked again at the next look.
func (t tree) holds(pid int) (bool, error) {
	if inside, known := t[pid]; known || pid <= 1 {
		return inside, nil
	}
	parent, _, err := readStat(pid)
	if err != nil {
		return false, err
	}
	inside, err := t.holds(parent)
	if err == nil {
		t[pid] = inside
	}
	return inside, err
}

func processes() (map[int]bool, error) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer proc.Close()
	names, err := proc.Readdirnames(0)
	pids := make(map[int]bool, len(names))
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids[pid] = true
		}
	}
	return pids, err
}

func readStat(pid int) (parent int, used usage, err error) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return 0, usage{}, err
	}
	return parseStat(stat)
}

// parseStat reads the fields of proc_pid_stat(5). The name before them is the
// process's own choice, and may hold spaces and brackets.
func parseStat(stat []byte) (parent int, used usage, err error) {
	const state, ppid, utime, stime, cutime, cstime, threads, rss = 3, 4, 14, 15, 16, 17, 20, 24
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= rss-state {
		return 0, usage{}, errors.New("a process's stat file is too short")
	}
	field := func(n int) int64 {
		value, bad := strconv.ParseInt(string(fields[n-state]), 10, 64)
		err = errors.Join(err, bad)
		return value
	}
	used = usage{
		cpu:    time.Duration(field(utime)+field(stime)+field(cutime)+field(cstime)) * clockTick,
		memory: field(rss) * int64(os.Getpagesize()),
		tasks:  int(field(threads)),
	}
	parent = int(field(ppid))
	return parent, used, err
}
