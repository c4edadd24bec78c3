package localpg

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	port = "5432" // only names the socket: there is no TCP
	// A socket's whole path has 103 bytes on macOS, and its name takes 14.
	maxSocketDir = 89
)

// folder is a data folder, with the names that follow from it.
type folder struct {
	dir, socket string
	// cluster stands in the title of each of its Postgres processes.
	cluster string
	// account is who Postgres runs as. It is nil unless we are root.
	account *syscall.Credential
}

// DefaultDir returns the data folder of that name for this user. Root's lies
// outside its home, where the account that Postgres runs as could not reach it.
func DefaultDir(name string) (string, error) {
	if os.Geteuid() == 0 {
		return filepath.Join("/var/lib", name), nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("choosing a data folder: %w: pass --data-dir", err)
	}
	return filepath.Join(home, ".local", "share", name), nil
}

func openFolder(dir string) (folder, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o711)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(dir)
	}
	if err != nil {
		return folder{}, fmt.Errorf("making the data folder: %w: choose another with --data-dir", err)
	}
	// The inode tells this folder from one of the same name in a container.
	id := sha256.Sum256(fmt.Append(nil, dir, stat(info).Dev, stat(info).Ino))
	f := folder{dir: dir, socket: filepath.Join(dir, "socket"), cluster: fmt.Sprintf("reprodesk-%x", id[:8])}
	if len(f.socket) > maxSocketDir || strings.ContainsAny(f.socket, `,"`) {
		f.socket = filepath.Join("/tmp", f.cluster) // TMPDIR is not used, since every command must find the same path.
	}
	if os.Geteuid() != 0 {
		return f, nil
	}
	if f.account, err = accountFor(f.home()); err != nil {
		return folder{}, err
	}
	if !mayEnter(info, f.account) {
		if err := os.Chmod(dir, info.Mode()|0o011); err != nil {
			return folder{}, fmt.Errorf("letting Postgres into the data folder: %w", err)
		}
	}
	return f, reachable(dir, f.account)
}

func (f folder) usersLock() string  { return filepath.Join(f.dir, "users.lock") }
func (f folder) keeperLock() string { return filepath.Join(f.dir, "keeper.lock") }
func (f folder) log() string        { return filepath.Join(f.dir, "postgres.log") }
func (f folder) home() string       { return filepath.Join(f.dir, "postgres") }

// major returns the version of Postgres that made the data, or "" if there is none.
func (f folder) major() string {
	text, _ := os.ReadFile(filepath.Join(f.home(), "PG_VERSION"))
	return strings.TrimSpace(string(text))
}

func (f folder) logTail() string {
	text, _ := os.ReadFile(f.log())
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-6):], "\n")
}

// prepare leaves the folder ready for a start. The caller holds keeper.lock.
func (f folder) prepare(ctx context.Context, bin string) error {
	if f.account != nil {
		if err := reachable(bin, f.account); err != nil {
			return err
		}
	}
	if err := f.makePrivate(f.socket); err != nil {
		return err
	}
	if f.major() == "" {
		return f.initdb(ctx, bin)
	}
	return f.clearLeftovers(ctx)
}

// initdb works under another name, so that a kill leaves no half-made data.
func (f folder) initdb(ctx context.Context, bin string) error {
	abandoned, _ := filepath.Glob(f.home() + ".new*")
	for _, dir := range abandoned {
		_ = os.RemoveAll(dir)
	}
	fresh := fmt.Sprintf("%s.new%d", f.home(), os.Getpid())
	if err := f.makePrivate(fresh); err != nil {
		return err
	}
	var out []byte
	var err error
	// Under plain C, which macOS needs, only ASCII letters have a case.
	for _, locale := range []string{"C.UTF-8", "C"} {
		cmd := exec.CommandContext(ctx, filepath.Join(bin, "initdb"), "-D", fresh, "-E", "UTF8", "--locale", locale, "-U", role, "-A", "trust")
		cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: f.account}
		if out, err = cmd.CombinedOutput(); err == nil {
			return os.Rename(fresh, f.home())
		}
	}
	return fmt.Errorf("making a database in %s: %w\n%s", f.dir, err, out)
}

// makePrivate makes a folder that only Postgres's account can enter. Whoever
// reaches the socket is trusted, so one that somebody else made is refused.
func (f folder) makePrivate(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("making a folder for Postgres: %w", err)
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return fmt.Errorf("making a folder for Postgres: %w", err)
	}
	owner := stat(info).Uid
	if ours := int(owner) == os.Geteuid() || (f.account != nil && owner == f.account.Uid); !ours || !info.IsDir() {
		return fmt.Errorf("%s is not a folder of this user: remove it, or run as its owner", dir)
	}
	if f.account != nil {
		err = os.Chown(dir, int(f.account.Uid), int(f.account.Gid))
	}
	return errors.Join(err, os.Chmod(dir, 0o700))
}
