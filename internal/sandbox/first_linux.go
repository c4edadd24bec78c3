package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// firstPath is where this program lies inside, and so how it knows its part.
	firstPath = "/sandbox/first"
	controlFD = 3
)

// A process that was started as a sandbox's first serves it from here and never
// reaches main. That spares each run the start-up of the rest of the program.
func init() {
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
	// The modes of the files that providers write must not depend on who started the run.
	unix.Umask(0o022)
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
	lowerThread()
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
	var rights []byte
	rep, err := f.do(req)
	if rep.socket != 0 {
		defer unix.Close(rep.socket) // The parent has its own copy by then.
		rights = unix.UnixRights(rep.socket)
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
	case opList:
		return listScratch(f.limits.Files)
	case opRun:
		return f.children.run(req.Commands, f.limits)
	case opStart:
		return f.children.start(req.Commands[0])
	case opPeek, opLine, opStop:
		return f.children.look(req.PID, req.Op)
	case opListen, opDial:
		socket, err := openSocket(req)
		return reply{socket: socket}, err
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
