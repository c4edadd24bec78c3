package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Count is one figure of the census: of what, told apart by which labels.
type Count struct {
	Of     string
	Labels []string
	Value  float64
}

// sqlc does not know River's tables.
const censusSQL = `
	SELECT 'jobs', ARRAY[queue, state::text], count(*)::float8 FROM river_job WHERE state NOT IN ('completed', 'cancelled') GROUP BY queue, state
	UNION ALL SELECT 'job_wait_seconds', ARRAY[queue], extract(epoch FROM now() - min(scheduled_at)) FROM river_job WHERE state = 'available' GROUP BY queue
	UNION ALL SELECT 'bugs', ARRAY[queue], count(*) FROM listings WHERE audience <= $1 GROUP BY queue
	UNION ALL SELECT 'deliveries', ARRAY[state], count(*) FROM deliveries GROUP BY state
	UNION ALL SELECT 'failing_syncs', '{}', count(*) FROM syncs WHERE problem <> ''
	UNION ALL SELECT 'database_bytes', '{}', pg_database_size(current_database())`

// Census counts what an operator watches. It names no repository, issue or person.
// The audience limits only the count of bugs.
func (q *Queries) Census(ctx context.Context, audience workflow.Audience) ([]Count, error) {
	rows, _ := q.db.Query(ctx, censusSQL, audience) // the rows carry the error
	counts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Count])
	if err != nil {
		return nil, fmt.Errorf("counting jobs and bugs: %w", err)
	}
	return counts, nil
}
