//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
)

var errUnsupported = fmt.Errorf("%w: it needs Linux, and this is %s. "+
	"Run Reprodesk, or only its worker, in a Linux container or virtual machine (see docs/sandbox.md)",
	ErrUnavailable, runtime.GOOS)

// Launcher opens sandboxes on Linux.
type Launcher struct{}

// New refuses.
func New(context.Context, func(context.Context) (string, error)) (*Launcher, error) {
	return nil, errUnsupported
}

// Open refuses.
func (*Launcher) Open(context.Context, Spec) (*Box, error) { return nil, errUnsupported }

// Box is an open sandbox on Linux.
type Box struct{ limits Limits }

// Close does nothing.
func (*Box) Close() {}

// Listen refuses.
func (*Box) Listen(int) (net.Listener, error) { return nil, errUnsupported }

// Dial refuses.
func (*Box) Dial(int) (net.Conn, error) { return nil, errUnsupported }

// DialUnix refuses.
func (*Box) DialUnix(string) (net.Conn, error) { return nil, errUnsupported }

func (*Box) call(request) (reply, *os.File, error) { return reply{}, nil, errUnsupported }

// SkipIdleTime does nothing.
func (*Box) SkipIdleTime(listener net.Listener, _ []string, _ func() bool) net.Listener {
	return listener
}
