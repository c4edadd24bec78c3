package localpg

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

// keeperName is the argv[0] under which this program is the keeper.
const keeperName = "reprodesk-postgres-keeper"

// The keeper takes over before main, so that every program that links this
// package, a test included, can be one. It also keeps Postgres a child of the
// main thread: a parent-death signal fires when the spawning thread ends.
func init() {
	if len(os.Args) != 3 || os.Args[0] != keeperName {
		return
	}
	if err := keep(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "keeper:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func startKeeper(f folder, bin string, lock *os.File) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding this program, to start Postgres: %w", err)
	}
	if info, err := os.Stat(f.log()); err == nil && info.Size() > 8<<20 {
		_ = os.Rename(f.log(), f.log()+".old")
	}
	log, err := os.OpenFile(f.log(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("opening Postgres's log: %w", err)
	}
	defer log.Close()
	cmd := &exec.Cmd{
		Path: self, Args: []string{keeperName, f.dir, bin}, Dir: "/",
		Env:    []string{"GORACE=atexit_sleep_ms=0"},
		Stdout: log, Stderr: log, ExtraFiles: []*os.File{lock},
		// It runs in its own session, so Ctrl-C does not reach it and the program can finish its writes.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting Postgres: %w", err)
	}
	go func() { _ = cmd.Wait() }() // How it ended is in the log.
	return nil
}

// keep runs Postgres until it ends or has no user left.
func keep(dir, bin string) error {
	syscall.CloseOnExec(3) // This is keeper.lock, which a stray backend must not inherit.
	f, err := openFolder(dir)
	if err != nil {
		return err
	}
	users, err := syscall.Open(f.usersLock(), syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening %s: %w", f.usersLock(), err)
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGINT, syscall.SIGTERM)

	cmd := exec.Command(filepath.Join(bin, "postgres"), "-D", f.home(), "-p", port,
		"-c", "listen_addresses=", "-c", "unix_socket_directories="+f.socket,
		"-c", "cluster_name="+f.cluster, "-c", "max_connections=200", "-c", "jit=off", "-c", "log_checkpoints=off")
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"LC_ALL=C"}, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: f.account}
	stopWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting Postgres: %w", err)
	}
	go func() {
		for errors.Is(syscall.Flock(users, syscall.LOCK_EX), syscall.EINTR) {
			continue
		}
		stop <- syscall.SIGINT
	}()
	go func() {
		<-stop
		_ = cmd.Process.Signal(syscall.SIGINT) // Postgres's fast, clean shutdown
	}()
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("running Postgres: %w", err)
	}
	_ = os.Remove(f.socket)
	return nil
}
