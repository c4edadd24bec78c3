// Package sandbox runs a stranger's programs under bubblewrap, with no network,
// no host environment and no host files but those named.
//
// A sandbox's first process is this program itself. It starts
// commands and handles files on request. The one writable folder is a tmpfs that
// exists only inside, so the host never follows a path that a stranger made.
package sandbox

import (
	"errors"
	"io/fs"
	"path"
	"time"
)

// Scratch is the only folder that a stranger's program can write to.
const Scratch = "/scratch"

// Spec says what a sandbox holds.
type Spec struct {
	// Programs maps a path inside to an executable on the host. The libraries
	// that it links come along. All are read-only.
	Programs map[string]string
	// Folders maps a path inside to a folder on the host, read-only.
	Folders map[string]string
	// Writable maps a path inside to a folder on the host that the sandbox may change.
	// It is only for programs that the operator trusts, such as a compiler, and has no cap on its size.
	Writable map[string]string
	// Scratched are top-level folders, such as /etc, that lead to those of the same name in the scratch folder.
	Scratched []string
	// AllLibraries adds the host's whole folder of system libraries, for an
	// interpreter that loads them as it goes.
	AllLibraries bool
	Limits       Limits
}

// Limits caps a sandbox over its whole life. Each must be positive.
type Limits struct {
	// CPU is the cap that a busy program meets. Unlike Wall, it does not come
	// sooner on a loaded machine.
	CPU  time.Duration
	Wall time.Duration
	// Memory is the resident bytes of all processes together.
	Memory int64
	// Tasks counts processes and threads.
	Tasks int
	// Disk and Files cap the scratch folder's bytes and entries.
	Disk  int64
	Files int
	// Output caps the bytes of one command's stream, and of one file read out.
	Output int
}

// Command is a program to run inside. Its environment is Env and nothing else.
type Command struct {
	Path string
	Args []string
	Env  []string
	Dir  string
}

// Output is what a command has written, and how it ended.
type Output struct {
	Stdout, Stderr []byte
	Exited         bool
	// Code is the exit status, or 128 plus the signal that ended the command.
	Code int
}

// Entry is a file, a folder or a symbolic link to make inside.
type Entry struct {
	Path    string
	Content []byte
	Folder  bool
	Link    string
}

// Found is a file, a folder or a link that is in the scratch folder.
type Found struct {
	Path string
	Mode fs.FileMode
	Size int64
}

// Cap names a limit.
type Cap string

// The caps.
const (
	CapCPU    Cap = "CPU time"
	CapWall   Cap = "time"
	CapMemory Cap = "memory"
	CapTasks  Cap = "processes and threads"
	CapDisk   Cap = "disk space"
	CapFiles  Cap = "files"
	CapOutput Cap = "output"
)

// CapError says that a sandbox was ended for reaching a limit.
type CapError struct {
	Cap Cap
	// Limit is the limit's value, for people.
	Limit string
}

func (e *CapError) Error() string {
	return "it reached the sandbox's cap on " + string(e.Cap) + " (" + e.Limit + ")"
}

// ErrUnavailable is wrapped by the errors of New, whose text names the cure.
var ErrUnavailable = errors.New("the sandbox cannot start, so nothing will be run")

// ErrFile is wrapped when a file inside cannot be made or read, as when a
// stranger's program has put something else in its place.
var ErrFile = errors.New("a file in the sandbox is not usable")

// ProgramError says that a program cannot be started on this machine.
type ProgramError struct {
	// Path is the program's, inside.
	Path string
	Err  error
}

func (e *ProgramError) Error() string {
	return path.Base(e.Path) + " cannot run here: " + e.Err.Error()
}

func (e *ProgramError) Unwrap() error { return e.Err }
