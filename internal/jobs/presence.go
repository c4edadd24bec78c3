package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// presence gets a killed worker's jobs going again within seconds, where River
// would wait out their time-out of hours. Each worker holds a lock on its name,
// which Postgres drops with its connection; a running job whose worker's lock is
// free has been abandoned.
type presence struct {
	pool *pgxpool.Pool
	id   string
	conn *pgx.Conn
}

const (
	rescueEvery = 5 * time.Second
	// After Postgres has restarted, the other workers need time to take their locks again.
	graceRounds = 3

	rescueSQL = `UPDATE river_job SET state = 'available', scheduled_at = now()
		WHERE state = 'running' AND attempted_by[cardinality(attempted_by)] <> $1
			AND pg_try_advisory_xact_lock_shared(hashtextextended(attempted_by[cardinality(attempted_by)], 0))`
)

func (p *presence) announce(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, p.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connecting the workers to Postgres: %w", err)
	}
	p.conn = conn
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtextextended($1, 0))", p.id); err != nil {
		p.leave()
		return fmt.Errorf("announcing the workers: %w", err)
	}
	return nil
}

func (p *presence) leave() { _ = p.conn.Close(context.Background()) }

// watch rescues jobs until ctx ends.
func (p *presence) watch(ctx context.Context) {
	for grace := 0; ; grace-- {
		var err error
		// The end of ctx must not close the connection: our jobs are still stopping.
		queryCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		switch {
		case p.conn.IsClosed():
			err, grace = p.announce(queryCtx), graceRounds
		case grace <= 0:
			_, err = p.conn.Exec(queryCtx, rescueSQL, p.id)
		}
		cancel()
		if err != nil {
			slog.Warn("could not look for abandoned jobs", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rescueEvery):
		}
	}
}
