package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/reprodesk/reprodesk/internal/pause"
)

var (
	postmasterTitle = regexp.MustCompile(`^(\S*/)?(postgres|postmaster)( |$)`)
	clusterSetting  = regexp.MustCompile(`/postgres -D .* -c cluster_name=(reprodesk-[0-9a-f]+) `)
)

// clearLeftovers removes what a killed Postgres leaves in the way of the next.
// A backend that was busy does not notice its parent's death, and holds the
// shared memory; and the pid in the lock files may be somebody else's by now.
func (f folder) clearLeftovers(ctx context.Context) error {
	for began := time.Now(); ; {
		titles, err := processTitles(ctx)
		if err != nil {
			return fmt.Errorf("looking for what a killed Postgres left running: %w", err)
		}
		signal := syscall.SIGQUIT // Postgres's own "end at once"
		if time.Since(began) > 3*time.Second {
			signal = syscall.SIGKILL
		}
		left := 0
		for pid, title := range titles {
			if strings.HasPrefix(title, "postgres: "+f.cluster+": ") || clusterOf(title) == f.cluster {
				_ = syscall.Kill(pid, signal)
				left++
			}
		}
		if left == 0 {
			return f.clearLockFiles(titles)
		}
		if err := pause.For(ctx, 50*time.Millisecond); err != nil {
			return fmt.Errorf("ending %d processes that a killed Postgres left in %s: %w", left, f.dir, err)
		}
	}
}

// clusterOf returns the cluster of a postmaster that a keeper started, else "".
func clusterOf(title string) string {
	if found := clusterSetting.FindStringSubmatch(title); found != nil {
		return found[1]
	}
	return ""
}

func (f folder) clearLockFiles(titles map[int]string) error {
	pidFile := filepath.Join(f.home(), "postmaster.pid")
	text, _ := os.ReadFile(pidFile)
	first, _, _ := strings.Cut(string(text), "\n")
	if pid, _ := strconv.Atoi(first); postmasterTitle.MatchString(titles[pid]) && clusterOf(titles[pid]) == "" {
		return fmt.Errorf("a Postgres that Reprodesk did not start (pid %d) holds %s: stop it, or set DATABASE_URL to it", pid, f.home())
	}
	for _, file := range []string{pidFile, filepath.Join(f.socket, ".s.PGSQL."+port+".lock")} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("removing a killed Postgres's lock file: %w", err)
		}
	}
	return nil
}
