// Package store keeps issues, bugs, scenarios and runs in Postgres, and queues
// jobs in the same transactions.
//
// The queries are in queries/, a file per table. `sqlc generate` makes the
// *.sql.go and *.gen.go files from them. Those that sqlc cannot check stand in
// Go: on River's tables, on Postgres's catalog, and the parts of a search.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// ErrNotFound is what a query for one row returns when there is none.
var ErrNotFound = pgx.ErrNoRows

// minPool leaves connections for pages while every worker holds one.
const minPool = 12

// sessionSQL sets up each connection. PgBouncer would refuse these as start-up parameters.
const sessionSQL = `
	SET plan_cache_mode = force_custom_plan; -- Searches have optional filters, which a plan made once for all values cannot use.
	SET random_page_cost = 1.1; -- The default is for spinning disks, and would read a whole table where an index has all that is asked.
	SET jit = off; -- Compiling a plan takes longer than any of our queries does.
	-- Postgres frees a dead host's locks only when it gives up on the connection, which by default takes over two hours.
	SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 60000`

// keepAlive makes this end give up on a dead Postgres as soon as Postgres would give up on it.
var keepAlive = net.KeepAliveConfig{Enable: true, Idle: 30 * time.Second, Interval: 10 * time.Second, Count: 3}

// Store is the database. Its own queries each run in a transaction of their own.
type Store struct {
	*Queries
	Pool *pgxpool.Pool
	jobs *river.Client[pgx.Tx]
}

// Tx is a transaction.
type Tx struct {
	*Queries
	Conn pgx.Tx
	jobs *river.Client[pgx.Tx]
}

// Open connects to the database and brings its schema up to date.
func Open(ctx context.Context, url string) (*Store, error) {
	s, err := Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := s.Migrate(ctx, NewestSchema()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Connect is Open for a database whose schema must stay as it is.
func Connect(ctx context.Context, url string) (*Store, error) {
	cfg, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The cause would quote the string, with its password.
		return nil, errors.New("DATABASE_URL is no Postgres connection string: write it like postgres://user:password@host/database")
	}
	cfg.MaxConns = max(cfg.MaxConns, minPool)
	cfg.ConnConfig.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error { return conn.Exec(ctx, sessionSQL).Close() }
	cfg.ConnConfig.DialFunc = (&net.Dialer{
		Timeout: cmp.Or(cfg.ConnConfig.ConnectTimeout, time.Minute), KeepAliveConfig: keepAlive,
	}).DialContext
	pool, err := pgxpool.NewWithConfig(ctx, cfg)
	if err != nil {
		return nil, fmt.Errorf("connecting to Postgres: %w", err)
	}
	s := &Store{Queries: New(pool), Pool: pool}
	if err = pool.Ping(ctx); err != nil {
		err = fmt.Errorf("connecting to Postgres: %w. See that it runs, and check DATABASE_URL", err)
	} else {
		s.jobs, err = river.NewClient(riverpgxv5.New(pool), &river.Config{Logger: slog.New(slog.DiscardHandler), MaxAttempts: MaxAttempts})
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the connections.
func (s *Store) Close() { s.Pool.Close() }

// InTx runs do in a transaction, which it commits unless do fails.
func (s *Store) InTx(ctx context.Context, do func(*Tx) error) error {
	// Writers find their rows by key, and would spend most of their time planning.
	reusePlans := pgx.TxOptions{BeginQuery: "BEGIN; SET LOCAL plan_cache_mode = auto"}
	return pgx.BeginTxFunc(ctx, s.Pool, reusePlans, func(conn pgx.Tx) error {
		return do(&Tx{Queries: s.WithTx(conn), Conn: conn, jobs: s.jobs})
	})
}

// Enqueue queues a job, which becomes visible when the transaction commits.
func (tx *Tx) Enqueue(ctx context.Context, args river.JobArgs, opts *river.InsertOpts) error {
	if _, err := tx.jobs.InsertTx(ctx, tx.Conn, args, opts); err != nil {
		return fmt.Errorf("queueing a %s job: %w", args.Kind(), err)
	}
	return nil
}
