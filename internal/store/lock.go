package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// TryLock takes a named lock that outlasts transactions, and ends with this process.
// unlock is nil if another holds it.
func (s *Store) TryLock(ctx context.Context, name string) (unlock func(), err error) {
	conn, err := s.connectAside(ctx)
	if err != nil {
		return nil, err
	}
	unlock = func() {
		// Closing would free it too, but only some time after Close returns.
		_, _ = conn.Exec(context.WithoutCancel(ctx), "SELECT pg_advisory_unlock_all()")
		_ = conn.Close(context.WithoutCancel(ctx))
	}
	var held bool
	if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock(hashtextextended($1, 0))", name).Scan(&held); err != nil || !held {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Serialize makes transactions that name the same thing take turns, for where
// there is no row to lock yet.
func (tx *Tx) Serialize(ctx context.Context, name string) error {
	if _, err := tx.Conn.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", name); err != nil {
		return fmt.Errorf("waiting for a turn on %s: %w", name, err)
	}
	return nil
}

// connectAside gives a lock that is held for long a connection that is not the pool's.
func (s *Store) connectAside(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.Pool.Config().ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("connecting to Postgres: %w", err)
	}
	return conn, nil
}
