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

// Presence is a worker's lock on its own name, which Postgres drops with its
// connection. A running job whose worker's lock is free has been abandoned.
type Presence struct {
	worker string
	conn   *pgx.Conn
}

// Announce tells the other workers that this one lives, until Leave.
func (s *Store) Announce(ctx context.Context, worker string) (*Presence, error) {
	conn, err := s.connectAside(ctx)
	if err != nil {
		return nil, err
	}
	p := &Presence{worker: worker, conn: conn}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtextextended($1, 0))", worker); err != nil {
		p.Leave()
		return nil, fmt.Errorf("announcing the workers: %w", err)
	}
	return p, nil
}

// Leave ends the presence.
func (p *Presence) Leave() { _ = p.conn.Close(context.Background()) }

// Lost reports whether the connection has been found broken, and the lock is gone with it.
func (p *Presence) Lost() bool { return p.conn.IsClosed() }

// RescueJobs puts abandoned jobs back in the queue: those of workers that are gone, and those that Postgres
// gave to this worker a minute ago and that are not among the ones it has. The second kind is left when
// the connection breaks between Postgres's commit and its answer.
func (p *Presence) RescueJobs(ctx context.Context, has []int64) error {
	_, err := p.conn.Exec(ctx, `UPDATE river_job SET state = 'available', scheduled_at = now()
		WHERE state = 'running' AND CASE WHEN attempted_by[cardinality(attempted_by)] = $1
			THEN attempted_at < now() - interval '1 minute' AND id <> ALL (coalesce($2::bigint[], '{}'))
			ELSE pg_try_advisory_xact_lock_shared(hashtextextended(attempted_by[cardinality(attempted_by)], 0)) END`, p.worker, has)
	return err
}
