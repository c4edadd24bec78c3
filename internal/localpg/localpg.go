// Package localpg runs a real Postgres in a data folder for as long as any
// command uses that folder.
//
// No command owns the server. Each holds a shared lock on users.lock, and a small
// keeper process, which holds keeper.lock, stops Postgres once it can take
// users.lock for itself. The kernel drops the locks of a killed process, so
// Postgres neither outlives its last user nor ends with its first. Whichever user
// finds keeper.lock free starts Postgres again.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/reprodesk/reprodesk/internal/pause"
)

// Config says where Postgres keeps its data and how to get it.
type Config struct {
	// Dir is the data folder. It is made if it is missing.
	Dir string
	// Install is called where the machine has no fitting Postgres, and returns a
	// prefix that holds bin/postgres. major is empty for a new folder.
	Install func(ctx context.Context, major string) (prefix string, err error)
}

// Server is one command's hold on the folder's Postgres.
type Server struct {
	folder  folder
	install func(context.Context, string) (string, error)
	users   *os.File
	cancel  context.CancelFunc
	watcher sync.WaitGroup
}

const (
	role = "reprodesk"
	// Crash recovery replays up to a gigabyte of log, on a disk that may be busy.
	startTimeout = 5 * time.Minute
	stopTimeout  = 30 * time.Second
	maxStarts    = 3
)

// Start returns once the folder's Postgres takes connections, and keeps it
// running until Close.
func Start(ctx context.Context, cfg Config) (*Server, error) {
	f, err := openFolder(cfg.Dir)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	s := &Server{folder: f, install: cfg.Install}
	// A keeper holds this lock while it stops the server of the users before us.
	for s.users == nil {
		if s.users, err = tryLock(f.usersLock(), syscall.LOCK_SH); err == nil && s.users == nil {
			err = pause.For(ctx, 20*time.Millisecond)
		}
		if err != nil {
			return nil, fmt.Errorf("joining the Postgres in %s: %w", f.dir, err)
		}
	}
	if err := s.await(ctx); err != nil {
		return nil, errors.Join(err, s.users.Close())
	}
	watchCtx, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.cancel = stop
	s.watcher.Go(func() { s.watch(watchCtx) })
	return s, nil
}

// URL returns the connection string of a database. "postgres" always exists.
func (s *Server) URL(database string) string {
	query := url.Values{"host": {s.folder.socket}, "port": {port}, "user": {role}, "sslmode": {"disable"}}
	return "postgres:///" + database + "?" + query.Encode()
}

// Close gives up the hold. The last user waits until Postgres has stopped.
func (s *Server) Close() error {
	s.cancel()
	s.watcher.Wait()
	if err := s.users.Close(); err != nil {
		return fmt.Errorf("leaving the Postgres in %s: %w", s.folder.dir, err)
	}
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if isFree(s.folder.keeperLock(), syscall.LOCK_EX) {
			return nil
		}
		if !isFree(s.folder.usersLock(), syscall.LOCK_EX) && isFree(s.folder.usersLock(), syscall.LOCK_SH) {
			return nil // Somebody else still uses it.
		}
	}
	return fmt.Errorf("the Postgres in %s is still stopping: see %s", s.folder.dir, s.folder.log())
}

func (s *Server) await(ctx context.Context) error {
	for starts := 0; ; {
		if starts == maxStarts && isFree(s.folder.keeperLock(), syscall.LOCK_EX) {
			return fmt.Errorf("the Postgres in %s would not start. The end of %s:\n%s", s.folder.dir, s.folder.log(), s.folder.logTail())
		}
		started, err := s.ensure(ctx)
		if err != nil {
			return err
		}
		if started {
			starts = min(starts+1, maxStarts)
		}
		conn, refusal := pgconn.Connect(ctx, s.URL("postgres"))
		if refusal == nil {
			return conn.Close(ctx)
		}
		if err := pause.For(ctx, 25*time.Millisecond); err != nil {
			return fmt.Errorf("waiting for the Postgres in %s (see %s): %w: %w", s.folder.dir, s.folder.log(), err, refusal)
		}
	}
}

// ensure starts a keeper, and with it Postgres, unless there is one.
func (s *Server) ensure(ctx context.Context) (started bool, err error) {
	lock, err := tryLock(s.folder.keeperLock(), syscall.LOCK_EX)
	if lock == nil {
		return false, err
	}
	defer lock.Close() // The keeper's copy keeps it locked.
	bin, err := findBinaries(ctx, s.folder.major(), s.install)
	if err != nil {
		return false, err
	}
	if err := s.folder.prepare(ctx, bin); err != nil {
		return false, err
	}
	return true, startKeeper(s.folder, bin, lock)
}

func (s *Server) watch(ctx context.Context) {
	const interval = 200 * time.Millisecond
	for wait := interval; pause.For(ctx, wait) == nil; {
		started, err := s.ensure(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			slog.Error("Postgres stopped and could not be started again", "error", err)
		case started:
			slog.Warn("Postgres stopped and was started again", "log", s.folder.log())
		}
		if wait = min(2*wait, 5*time.Second); !started && err == nil {
			wait = interval
		}
	}
}
