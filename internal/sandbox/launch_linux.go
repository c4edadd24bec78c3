package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// Launcher opens sandboxes. It is safe for concurrent use.
type Launcher struct {
	bwrap string
	// self is this program's file, and selfLibraries what it links.
	self          string
	selfLibraries map[string]string
}

// New finds bubblewrap on PATH, or else through fetch, and proves that it works
// by opening a sandbox. Its error wraps ErrUnavailable and names the cure.
func New(ctx context.Context, fetch func(context.Context) (string, error)) (*Launcher, error) {
	l := &Launcher{selfLibraries: map[string]string{}}
	var err error
	if l.self, err = os.Executable(); err == nil {
		err = addLibraries(l.selfLibraries, selfLink)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	var failure error
	if l.bwrap, err = exec.LookPath("bwrap"); err == nil {
		if failure = l.probe(ctx); failure == nil {
			return l, nil
		}
	}
	// Only a missing or old bubblewrap is cured by another one.
	if failure == nil || cure(failure.Error(), appArmorRestricts()) == cureOld {
		if l.bwrap, err = fetch(ctx); err == nil {
			if failure = l.probe(ctx); failure == nil {
				return l, nil
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case failure == nil:
		return nil, fmt.Errorf("%w: bubblewrap is not on PATH and could not be fetched (%w). %s", ErrUnavailable, err, cureMissing)
	}
	return nil, fmt.Errorf("%w: %w. %s", ErrUnavailable, failure, cure(failure.Error(), appArmorRestricts()))
}

func (l *Launcher) probe(ctx context.Context) error {
	box, err := l.Open(ctx, Spec{Limits: Limits{
		CPU: time.Minute, Wall: 2 * time.Minute, Memory: 1 << 30, Tasks: 1024, Disk: 1 << 20, Files: 16, Output: 1 << 10,
	}})
	if err == nil {
		box.Close()
	}
	return err
}

// Open starts a sandbox, which lives until ctx ends, a cap is reached or it is closed.
func (l *Launcher) Open(ctx context.Context, spec Spec) (*Box, error) {
	if err := spec.Limits.check(); err != nil {
		return nil, err
	}
	mounts := maps.Clone(l.selfLibraries)
	maps.Copy(mounts, spec.Folders)
	for inside, program := range spec.Programs {
		mounts[inside] = program
		if err := addLibraries(mounts, program); err != nil {
			return nil, &ProgramError{Path: inside, Err: err}
		}
	}
	if libc := mounts[libraryFolder+"/libc.so.6"]; spec.AllLibraries && libc != "" {
		mounts[filepath.Dir(libc)] = filepath.Dir(libc)
	}
	b, err := l.start(ctx, isolation(mounts, spec), spec.Limits)
	if err != nil {
		return nil, fmt.Errorf("starting bubblewrap: %w", err)
	}
	if _, _, err := b.call(request{Op: opLimit, Limits: spec.Limits}); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (l *Launcher) start(ctx context.Context, options []string, limits Limits) (*Box, error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(pair[1]), "control")
	defer theirs.Close()
	control, err := unixConn(os.NewFile(uintptr(pair[0]), "control"))
	if err != nil {
		return nil, err
	}
	b := &Box{control: control, limits: limits, gone: make(chan struct{}), log: &stream{keep: 4 << 10}}
	cmd := &exec.Cmd{
		Path: l.bwrap, Args: append([]string{"bwrap"}, options...), Dir: "/",
		// bubblewrap's own environment would stay in the memory of its fork.
		Env: []string{}, Stderr: b.log, ExtraFiles: []*os.File{theirs},
		// Ctrl-C is for the parent, which then closes the sandbox.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if l.selfInPlace() {
		cmd.Args = append(cmd.Args, "--ro-bind", l.self, firstPath)
	} else {
		self, err := os.Open(selfLink)
		if err != nil {
			return nil, errors.Join(err, control.Close())
		}
		defer self.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, self)
		cmd.Args = append(cmd.Args, "--perms", "0555", "--ro-bind-data", strconv.Itoa(controlFD+1), firstPath)
	}
	cmd.Args = append(cmd.Args, "--remount-ro", "/", firstPath)
	if err := b.supervise(ctx, cmd); err != nil {
		return nil, errors.Join(err, control.Close())
	}
	return b, nil
}

const selfLink = "/proc/self/exe"

// selfInPlace is false once an upgrade has replaced this program's file. The
// running one is then copied in, which is slower than a mount.
func (l *Launcher) selfInPlace() bool {
	running, err := os.Stat(selfLink)
	if err != nil {
		return false
	}
	onDisk, err := os.Stat(l.self)
	return err == nil && os.SameFile(running, onDisk)
}

// isolation returns bubblewrap's options. There is no /proc and no /dev: the
// engines and providers need neither, and root could change a device's mode.
func isolation(mounts map[string]string, spec Spec) []string {
	args := []string{
		"--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
		"--uid", "1000", "--gid", "1000", "--hostname", "sandbox",
		"--new-session", "--die-with-parent", "--as-pid-1",
		"--clearenv", "--setenv", "LD_LIBRARY_PATH", libraryFolder, "--setenv", "GOMAXPROCS", "2",
		"--size", strconv.FormatInt(spec.Limits.Disk, 10), "--tmpfs", Scratch, "--chdir", Scratch,
	}
	for _, folder := range spec.Scratched {
		args = append(args, "--symlink", Scratch+folder, folder)
	}
	for _, inside := range slices.Sorted(maps.Keys(mounts)) {
		args = append(args, "--ro-bind", mounts[inside], inside)
	}
	for inside, folder := range spec.Writable {
		args = append(args, "--bind", folder, inside)
	}
	return args
}
