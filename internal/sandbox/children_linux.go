package sandbox

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tailSize is how much of a background process's stream is kept. Its log may be
// endless, and only the end, with any panic, matters.
const tailSize = 1 << 20

// lineWithin leaves the biggest provider time to start on a loaded machine.
const lineWithin = 3 * time.Minute

// children are the processes that the first process has started. It also inherits every orphan, so it waits
// for all of them itself and does not use os/exec.
type children struct {
	mu    sync.Mutex
	byPID map[int]*child
}

type child struct {
	pid            int
	stdout, stderr *stream
	exited         chan struct{}
	code           int
}

func newChildren() *children {
	c := &children{byPID: map[int]*child{}}
	deaths := make(chan os.Signal, 1)
	signal.Notify(deaths, syscall.SIGCHLD)
	go func() {
		for range deaths {
			c.reap()
		}
	}()
	return c
}

func (c *children) reap() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		if ch := c.byPID[pid]; ch != nil && !ch.done() {
			ch.code = status.ExitStatus()
			if status.Signaled() {
				ch.code = 128 + int(status.Signal())
			}
			close(ch.exited)
		}
	}
}

func (c *children) spawn(cmd Command, keep int) (*child, error) {
	// There is no /dev/null inside; an empty pipe reads the same.
	stdin, unused, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	if err := unused.Close(); err != nil {
		return nil, err
	}
	ch := &child{exited: make(chan struct{}), stdout: &stream{keep: keep}, stderr: &stream{keep: keep}}
	files := []uintptr{stdin.Fd()}
	for _, s := range []*stream{ch.stdout, ch.stderr} {
		w, err := s.open()
		if err != nil {
			return nil, err
		}
		defer w.Close()
		files = append(files, w.Fd())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	ch.pid, err = syscall.ForkExec(cmd.Path, append([]string{cmd.Path}, cmd.Args...), &syscall.ProcAttr{
		Dir: cmd.Dir, Env: append(cmd.Env, libraryPath), Files: files, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		return nil, &os.PathError{Op: "starting", Path: cmd.Path, Err: err}
	}
	c.byPID[ch.pid] = ch
	return ch, nil
}

// run starts commands side by side and waits for all, and watches the caps that only show inside.
func (c *children) run(commands []Command, limits Limits) (rep reply, err error) {
	var running []*child
	defer func() {
		for _, ch := range running {
			rep.Outputs = append(rep.Outputs, c.end(ch))
		}
		if reached := capReached(running, limits); reached != "" {
			rep = reply{Cap: reached}
		}
	}()
	for _, cmd := range commands {
		ch, err := c.spawn(cmd, limits.Output)
		if err != nil {
			return rep, err
		}
		running = append(running, ch)
	}
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	for _, ch := range running {
		for !ch.done() && capReached(running, limits) == "" {
			select {
			case <-ch.exited:
			case <-tick.C:
			}
		}
	}
	return rep, nil
}

func (c *children) start(cmd Command) (reply, error) {
	ch, err := c.spawn(cmd, tailSize)
	if err != nil {
		return reply{}, err
	}
	return reply{PID: ch.pid}, nil
}

func (c *children) look(pid int, kind op) (reply, error) {
	c.mu.Lock()
	ch := c.byPID[pid]
	c.mu.Unlock()
	switch {
	case ch == nil:
		return reply{}, errors.New("no such process")
	case kind == opStop:
		return reply{Outputs: []Output{c.end(ch)}}, nil
	case kind == opLine:
		select {
		case <-ch.stdout.line:
		case <-ch.exited:
		case <-time.After(lineWithin):
		}
	}
	return reply{Outputs: []Output{ch.output()}}, nil
}

// end kills a child with all that it left behind, and forgets it.
func (c *children) end(ch *child) Output {
	_ = syscall.Kill(-ch.pid, syscall.SIGKILL) // The group is usually gone already.
	<-ch.exited
	c.mu.Lock()
	delete(c.byPID, ch.pid)
	c.mu.Unlock()
	return ch.output()
}

func (ch *child) done() bool {
	select {
	case <-ch.exited:
		return true
	default:
		return false
	}
}

func (ch *child) output() Output {
	if !ch.done() {
		return Output{Stdout: ch.stdout.tail(), Stderr: ch.stderr.tail()}
	}
	// A process that left the group may hold the pipes open for ever.
	giveUp := time.Now().Add(5 * time.Second)
	for _, s := range []*stream{ch.stdout, ch.stderr} {
		select {
		case <-s.closed:
		case <-time.After(time.Until(giveUp)):
		}
	}
	return Output{Stdout: ch.stdout.tail(), Stderr: ch.stderr.tail(), Exited: true, Code: ch.code}
}

func capReached(running []*child, limits Limits) Cap {
	if slices.ContainsFunc(running, func(ch *child) bool { return ch.stdout.overflowed() || ch.stderr.overflowed() }) {
		return CapOutput
	}
	var disk unix.Statfs_t
	switch err := unix.Statfs(Scratch, &disk); {
	case err != nil, disk.Bavail == 0:
		return CapDisk
	case disk.Files-disk.Ffree > uint64(max(limits.Files, 0)):
		return CapFiles
	}
	return ""
}
