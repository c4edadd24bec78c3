package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Box is an open sandbox. It serves one call at a time. Once it has ended,
// every call returns the cause: a *CapError, or its context's.
type Box struct {
	limits Limits
	end    context.CancelCauseFunc
	cause  func() error
	// gone is closed when bubblewrap has exited, and log holds what it said.
	gone chan struct{}
	log  *stream
	// inside holds the host's ids of the processes that bubblewrap has started, as the watch last saw them.
	inside atomic.Pointer[[]int]

	mu      sync.Mutex
	control *net.UnixConn
}

var errClosed = errors.New("the sandbox is closed")

// supervise starts bubblewrap, and ends it with ctx or at a cap.
func (b *Box) supervise(ctx context.Context, cmd *exec.Cmd) error {
	started := make(chan error)
	go func() {
		// --die-with-parent kills the sandbox when the thread that started it exits, so this goroutine keeps its thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(b.gone)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // A failure is reported from bubblewrap's log, which says more than its status.
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	ctx, b.end = context.WithCancelCause(ctx)
	b.cause = func() error { return context.Cause(ctx) }
	wall := time.AfterFunc(b.limits.Wall, func() { b.end(b.limits.reached(CapWall)) })
	context.AfterFunc(ctx, func() {
		wall.Stop()
		// Closing the control socket ends the first process, and with it all others. Killing bubblewrap is only the
		// fallback, because a kill during start-up leaves its child waiting for ever.
		_ = b.control.Close()
		select {
		case <-b.gone:
		case <-time.After(2 * time.Second):
			_ = cmd.Process.Kill()
		}
	})
	go b.watch(ctx, cmd.Process.Pid)
	return nil
}

// Close ends every process inside and drops the scratch folder.
func (b *Box) Close() {
	b.end(errClosed)
	<-b.gone
}

// call makes one request. The file is a socket that came with the reply, or nil.
func (b *Box) call(req request) (reply, *os.File, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	rep, file, err := b.exchange(req)
	switch {
	case err != nil && b.cause() == nil:
		select {
		case <-b.gone:
		case <-time.After(5 * time.Second):
		}
		if said := bytes.TrimSpace(b.log.tail()); len(said) > 0 {
			err = errors.New(string(said))
		}
		b.end(fmt.Errorf("the sandbox ended: %w", err))
	case rep.Cap != "":
		b.end(b.limits.reached(rep.Cap))
	}
	switch err = b.cause(); {
	case err != nil:
	case rep.Missing && req.Op == opRead:
		err = fs.ErrNotExist
	case rep.Error == "":
		return rep, file, nil
	case req.Op == opRead || req.Op == opWrite || req.Op == opRemove || req.Op == opList:
		err = fmt.Errorf("%w: %s", ErrFile, rep.Error)
	case req.Op == opRun || req.Op == opStart:
		err = &ProgramError{Path: req.Commands[0].Path, Err: errors.New(rep.Error)}
	default:
		err = errors.New("in the sandbox: " + rep.Error)
	}
	if file != nil {
		err = errors.Join(err, file.Close())
	}
	return reply{}, nil, err
}

func (b *Box) exchange(req request) (rep reply, file *os.File, err error) {
	message, err := frame(req)
	if err != nil {
		return rep, nil, err
	}
	if _, err := b.control.Write(message); err != nil {
		return rep, nil, err
	}
	var r io.Reader = b.control
	if req.Op == opListen || req.Op == opDial {
		// A descriptor comes with the reply's first byte.
		head, rights := make([]byte, 1), make([]byte, syscall.CmsgSpace(4))
		n, size, _, _, err := b.control.ReadMsgUnix(head, rights)
		if err != nil {
			return rep, nil, err
		}
		file, r = receivedFile(rights[:size]), io.MultiReader(bytes.NewReader(head[:n]), r)
	}
	// A reply holds two streams for each command, and base64 makes each a third longer.
	err = readFrame(r, 3*max(b.limits.Output, tailSize)*max(len(req.Commands), 1), &rep)
	return rep, file, err
}
