package sandbox

import (
	"errors"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Listen opens a port on the sandbox's loopback, to be answered from outside.
// Port 0 is any free one.
func (b *Box) Listen(port int) (net.Listener, error) {
	_, file, err := b.call(request{Op: opListen, Port: port})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

// Dial connects to a port on the sandbox's loopback.
func (b *Box) Dial(port int) (net.Conn, error) { return b.dial(request{Op: opDial, Port: port}) }

// DialUnix connects to a Unix socket. Its path is looked up inside the sandbox.
func (b *Box) DialUnix(path string) (net.Conn, error) {
	return b.dial(request{Op: opDial, Paths: []string{path}})
}

func (b *Box) dial(req request) (net.Conn, error) {
	_, file, err := b.call(req)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileConn(file)
}

// openSocket runs in the first process, and makes the socket that is handed out.
func openSocket(req request) (int, error) {
	family, address := unix.AF_INET, unix.Sockaddr(&unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: req.Port})
	if len(req.Paths) > 0 {
		family, address = unix.AF_UNIX, &unix.SockaddrUnix{Name: req.Paths[0]}
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if req.Op == opDial {
		err = unix.Connect(fd, address)
	} else if err = unix.Bind(fd, address); err == nil {
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}

func receivedFile(rights []byte) *os.File {
	messages, err := syscall.ParseSocketControlMessage(rights)
	if err != nil || len(messages) == 0 {
		return nil
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil
	}
	for _, extra := range fds[1:] {
		_ = syscall.Close(extra)
	}
	return os.NewFile(uintptr(fds[0]), "socket")
}
