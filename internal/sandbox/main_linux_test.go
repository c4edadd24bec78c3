package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The test binary is also the program that tries the walls, under this name.
const probePath = "/probe"

func TestMain(m *testing.M) {
	if os.Args[0] != probePath {
		os.Exit(m.Run())
	}
	if err := probes[os.Args[1]](os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// probes each do one bounded thing, so they are harmless on the host too.
var probes map[string]func(arg string) error

func init() {
	probes = map[string]func(string) error{
		"read": func(name string) error {
			content, err := os.ReadFile(name)
			fmt.Print(string(content))
			return err
		},
		"write": func(name string) error { return os.WriteFile(name, []byte("written"), 0o600) },
		"pipe":  func(name string) error { return syscall.Mkfifo(name, 0o600) },
		"env":   func(string) error { fmt.Print(os.Environ()); return nil },
		"shell": func(shell string) error {
			return (&exec.Cmd{Path: shell, Args: []string{"sh", "-c", "echo ran"}, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}).Run()
		},
		"nice": func(string) error {
			priority, err := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
			fmt.Print(20 - priority)
			return err
		},
		"rendezvous": rendezvous,
		"dial":       dialProbe,
		"poll":       pollProbe,
		"greet":      greetProbe,
		"sleep":      func(string) error { time.Sleep(5 * time.Minute); return nil },
		"spin":       counted(spin),
		"memory": counted(func(megabytes int) error {
			block := make([]byte, megabytes<<20)
			for i := 0; i < len(block); i += 4096 {
				block[i] = 1
			}
			linger()
			runtime.KeepAlive(block)
			return nil
		}),
		"reserve": counted(func(gigabytes int) error { runtime.KeepAlive(make([]byte, gigabytes<<30)); return nil }),
		"threads": counted(func(n int) error {
			for range n {
				go func() { runtime.LockOSThread(); select {} }()
			}
			linger()
			return nil
		}),
		"orphans": counted(orphans),
		"fill":    counted(func(kilobytes int) error { return os.WriteFile("big", make([]byte, kilobytes<<10), 0o600) }),
		"files": counted(func(n int) (err error) {
			for i := range n {
				err = errors.Join(err, os.WriteFile(strconv.Itoa(i), nil, 0o600))
			}
			return err
		}),
		"print":  counted(func(bytes int) error { _, err := os.Stdout.Write(make([]byte, bytes)); return err }),
		"parent": parentProbe,
	}
}

func counted(probe func(int) error) func(string) error {
	return func(arg string) error {
		n, err := strconv.Atoi(arg)
		if err != nil {
			return err
		}
		return probe(n)
	}
}

// linger holds on for the watch to look: at length where a cap is expected.
func linger() {
	d, _ := time.ParseDuration(os.Getenv("LINGER"))
	time.Sleep(d)
}

func spin(milliseconds int) error {
	for {
		var used syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil || used.Utime.Nano()+used.Stime.Nano() > int64(milliseconds)*1e6 {
			linger()
			return err
		}
	}
}

// orphans starts processes in sessions of their own, which no signal to a group reaches.
func orphans(n int) error {
	for range n {
		attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 0, 0}, Sys: &syscall.SysProcAttr{Setsid: true}}
		if _, err := syscall.ForkExec(probePath, []string{probePath, "sleep", "orphan"}, attr); err != nil {
			return err
		}
	}
	linger()
	return nil
}

// rendezvous ends only once both of its two callers have begun.
func rendezvous(name string) error {
	err := os.WriteFile(name, nil, 0o600)
	for entries := []os.DirEntry(nil); err == nil && len(entries) < 2; entries, err = os.ReadDir(".") {
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

func dialProbe(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, conn)
	return err
}

func greetProbe(address string) error {
	listener, err := net.Listen("tcp", address)
	if err == nil {
		fmt.Println("listening")
		greet(listener)
	}
	return err
}

func greet(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = io.WriteString(conn, "hello")
		_ = conn.Close()
	}
}

// parentProbe opens a sandbox with a marked process in it, and waits to be killed.
func parentProbe(mark string) error {
	launcher, err := sharedLauncher()
	if err != nil {
		return err
	}
	box, err := launcher.Open(context.Background(), probeSpec(roomy))
	if err == nil {
		_, err = box.Run(probe("sleep", mark))
	}
	return err
}

// FetchBubblewrap is set in bubblewrap_linux_test.go.
var FetchBubblewrap func(context.Context) (string, error)

var sharedLauncher = sync.OnceValues(func() (*Launcher, error) { return New(context.Background(), FetchBubblewrap) })

// roomy has room for the race detector's shadow of what a probe reserves.
var roomy = Limits{CPU: time.Minute, Wall: 5 * time.Minute, Memory: 8 << 30, Tasks: 256, Disk: 8 << 20, Files: 1000, Output: 1 << 20}

func testBinary() string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return self
}

func probeSpec(limits Limits) Spec {
	return Spec{Programs: map[string]string{probePath: testBinary()}, Limits: limits}
}

func probe(name, arg string) Command {
	return Command{Path: probePath, Args: []string{name, arg}, Env: []string{"GOMAXPROCS=2"}, Dir: Scratch}
}

func launcher(t *testing.T) *Launcher {
	t.Helper()
	l, err := sharedLauncher()
	require.NoError(t, err)
	return l
}

func open(t *testing.T, spec Spec) *Box {
	t.Helper()
	box, err := launcher(t).Open(t.Context(), spec)
	require.NoError(t, err)
	t.Cleanup(box.Close)
	return box
}

// inside runs a probe in the sandbox, and returns all that it printed and whether it succeeded.
func inside(t *testing.T, box *Box, name, arg string) (string, bool) {
	t.Helper()
	output, err := box.Run(probe(name, arg))
	require.NoError(t, err)
	return string(output.Stdout) + raceWarning.ReplaceAllString(string(output.Stderr), ""), output.Code == 0
}

// raceWarning is what the race detector says where there is no /proc.
var raceWarning = regexp.MustCompile(`==\d+==WARNING: reading executable name.*\n`)

func hostProbe(name, arg string) *exec.Cmd {
	return &exec.Cmd{Path: testBinary(), Args: []string{probePath, name, arg}}
}

// onHost is the positive control: with no sandbox, the same probe succeeds.
func onHost(t *testing.T, name, arg string) string {
	t.Helper()
	output, err := hostProbe(name, arg).CombinedOutput()
	require.NoError(t, err, string(output))
	return string(output)
}
