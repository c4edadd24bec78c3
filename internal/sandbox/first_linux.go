package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net"
	"os"
	"os/signal"
	"path"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// firstPath is where this program lies inside, and so how it knows its part.
	firstPath = "/sandbox/first"
	controlFD = 3
)

// initCalled guards against a program that would start its own main inside.
var initCalled bool

// Init must be the first call in main and in TestMain. In a process that was
// started as a sandbox's first, it serves the sandbox and never returns.
func Init() {
	initCalled = true
	if os.Args[0] != firstPath || os.Getpid() != 1 {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "the sandbox's first process:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// first is the sandbox's first process. When it exits, the kernel ends all others.
type first struct {
	limits   Limits
	children *children
}

func serve() error {
	// The others run as the same user, and must not trace or signal this process.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT)
	control, err := unixConn(os.NewFile(controlFD, "control"))
	if err != nil {
		return err
	}
	requests := make(chan request)
	go func() {
		for {
			var req request
			if readFrame(control, math.MaxInt32, &req) != nil {
				// The parent is done or dead. bubblewrap's own --die-with-parent
				// follows a thread, and misses a parent that dies during start-up.
				os.Exit(0)
			}
			requests <- req
		}
	}()
	f := &first{children: newChildren()}
	for req := range requests {
		if err := f.answer(control, req); err != nil {
			return err
		}
	}
	return nil
}

// unixConn takes over a socket's file.
func unixConn(file *os.File) (*net.UnixConn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	control, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(errors.New("the control channel is no Unix socket"), conn.Close())
	}
	return control, nil
}

func (f *first) answer(control *net.UnixConn, req request) error {
	var (
		rep    reply
		err    error
		rights []byte
	)
	if req.Op == opListen || req.Op == opDial {
		var fd int
		if fd, err = loopbackSocket(req.Op, req.Port); err == nil {
			defer unix.Close(fd) // The parent has its own copy by then.
			rights = unix.UnixRights(fd)
		}
	} else {
		rep, err = f.do(req)
	}
	if err != nil {
		rep.Error, rep.Missing = err.Error(), errors.Is(err, fs.ErrNotExist)
		if errors.Is(err, syscall.ENOSPC) {
			rep.Cap = CapDisk
		}
	}
	message, err := frame(rep)
	if err != nil {
		return err
	}
	sent, _, err := control.WriteMsgUnix(message, rights, nil)
	if err == nil && sent < len(message) {
		_, err = control.Write(message[sent:])
	}
	return err
}

func (f *first) do(req request) (reply, error) {
	switch req.Op {
	case opLimit:
		f.limits = req.Limits
		return reply{}, setRlimits(req.Limits)
	case opWrite:
		return reply{}, writeEntries(req.Entries)
	case opRemove:
		return reply{}, removePaths(req.Paths)
	case opRead:
		return readFile(req.Paths[0], f.limits.Output)
	case opRun:
		return f.children.run(req.Command, f.limits)
	case opStart:
		return f.children.start(req.Command)
	case opPeek, opLine, opStop:
		return f.children.look(req.PID, req.Op)
	default:
		return reply{}, errors.New("unknown request " + strconv.Quote(string(req.Op)))
	}
}

// setRlimits has the kernel back up the watch, which only looks now and then.
// The limits are wider than the caps, so that as a rule the watch comes first.
func setRlimits(l Limits) error {
	for resource, value := range map[int]int64{
		unix.RLIMIT_CORE:  0,
		unix.RLIMIT_DATA:  2*l.Memory + 1<<30,
		unix.RLIMIT_NPROC: 2 * int64(l.Tasks),
	} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return err
		}
		limit.Max = min(limit.Max, uint64(max(value, 0)))
		limit.Cur = limit.Max
		if err := unix.Setrlimit(resource, &limit); err != nil {
			return err
		}
	}
	return nil
}

// loopbackSocket makes a socket in the sandbox's network, to be handed out.
func loopbackSocket(kind op, port int) (int, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	address := &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}
	if kind == opDial {
		err = unix.Connect(fd, address)
	} else if err = unix.Bind(fd, address); err == nil {
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}

func writeEntries(entries []Entry) error {
	for _, e := range entries {
		if err := e.write(); err != nil {
			return err
		}
	}
	return nil
}

func (e Entry) write() error {
	if e.Folder {
		return os.MkdirAll(e.Path, 0o755) //nolint:gosec // Providers see these modes, so they are a checkout's.
	}
	if err := os.MkdirAll(path.Dir(e.Path), 0o755); err != nil { //nolint:gosec // As above.
		return err
	}
	// Whatever is there may be a link or a pipe.
	if err := os.RemoveAll(e.Path); err != nil {
		return err
	}
	if e.Link != "" {
		return os.Symlink(e.Link, e.Path)
	}
	return os.WriteFile(e.Path, e.Content, 0o644) //nolint:gosec // As above.
}

func removePaths(paths []string) error {
	for _, name := range paths {
		if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
	}
	return nil
}

func readFile(name string, limit int) (reply, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0) //nolint:gosec // This runs inside.
	if err != nil {
		return reply{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return reply{}, errors.Join(fmt.Errorf("%s is no regular file", name), err)
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return reply{Cap: CapOutput}, nil
	}
	return reply{Content: content}, err
}
