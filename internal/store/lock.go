package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// TryLock takes a named lock that outlasts transactions, and ends with this process.
// unlock is nil if another holds it. The lock has a connection of its own, so that
// long work takes none from the pool.
func (s *Store) TryLock(ctx context.Context, name string) (unlock func(), err error) {
	conn, err := pgx.ConnectConfig(ctx, s.Pool.Config().ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("connecting to Postgres: %w", err)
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
