package sandbox

import (
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// answeringListener knows whether its server owes any client an answer. It takes
// the protocol to be one in which the server always has the last word.
type answeringListener struct {
	net.Listener
	conns sync.Map
}

func (l *answeringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return conn, err
	}
	c := &answeringConn{Conn: conn, listener: l}
	c.raw, err = socket.SyscallConn()
	l.conns.Store(c, nil)
	return c, err
}

// answered reports whether nothing waits in the kernel for the server, and the server has
// written after all that it has read. The process is any that shares the listener's network.
func (l *answeringListener) answered(pid int) bool {
	table, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/tcp", pid))
	address, ok := l.Addr().(*net.TCPAddr)
	if err != nil || !ok {
		return false
	}
	port := fmt.Sprintf(":%04X", address.Port)
	for line := range strings.Lines(string(table)) {
		const local, queues = 1, 4
		fields := strings.Fields(line)
		if len(fields) > queues && strings.HasSuffix(fields[local], port) && !strings.HasSuffix(fields[queues], ":00000000") {
			return false
		}
	}
	for key := range l.conns.Range {
		if c, ok := key.(*answeringConn); ok && c.reads.Load() != c.answered.Load() {
			return false
		}
	}
	return true
}

type answeringConn struct {
	net.Conn
	raw      syscall.RawConn
	listener *answeringListener
	// answered is the number of reads that came before the last write.
	reads, answered atomic.Int64
}

// Read counts bytes before it takes them from the kernel, so that they are always seen in one place or the other.
func (c *answeringConn) Read(p []byte) (int, error) {
	_ = c.raw.Read(func(fd uintptr) bool { // The read below meets the same error.
		n, _, err := unix.Recvfrom(int(fd), make([]byte, 1), unix.MSG_PEEK)
		if n > 0 {
			c.reads.Add(1)
		}
		return err == nil || (err != unix.EAGAIN && err != unix.EINTR)
	})
	return c.Conn.Read(p)
}

func (c *answeringConn) Write(p []byte) (int, error) {
	defer c.answered.Store(c.reads.Load())
	return c.Conn.Write(p)
}

func (c *answeringConn) Close() error {
	defer c.listener.conns.Delete(c)
	return c.Conn.Close()
}
