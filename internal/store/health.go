package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// outageCodes are Postgres's for: a full disk, too many connections, a shutdown, a
// crash, a start, and a read-only server, which is what many hosts make of a full one.
var outageCodes = []string{"53100", "53300", "57P01", "57P02", "57P03", "25006"}

// IsOutage reports whether err says that the database takes no work for now,
// whatever the work is.
func IsOutage(err error) bool {
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable {
		return true
	}
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(outageCodes, refusal.Code)
}

// minServer is the oldest Postgres that River and the schema work on, as server_version_num.
const minServer = 14_00_00

// CheckServer returns the server's version, or why a desk cannot live in this database.
func (q *Queries) CheckServer(ctx context.Context) (version string, err error) {
	var number int
	var encoding string
	var standby, mayCreate bool
	err = q.db.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('server_encoding'),
		current_setting('transaction_read_only')::boolean, coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)`,
	).Scan(&number, &encoding, &standby, &mayCreate)
	version = fmt.Sprintf("Postgres %d.%d", number/1_00_00, number%1_00_00)
	switch {
	case err != nil:
		return "", fmt.Errorf("asking Postgres for its settings: %w", err)
	case number < minServer:
		return "", fmt.Errorf("%s is too old: use %d or later", version, minServer/1_00_00)
	case encoding != "UTF8":
		return "", fmt.Errorf("the database's encoding is %s: make one with `createdb --encoding UTF8 --template template0`", encoding)
	case standby:
		return "", fmt.Errorf("this %s is read-only: point DATABASE_URL at the primary", version)
	case !mayCreate:
		return "", fmt.Errorf("the role may not create tables in this %s: run `ALTER DATABASE name OWNER TO role`", version)
	}
	return version, nil
}

// Count is one figure of the census: of what, told apart by which labels.
type Count struct {
	Of     string
	Labels []string
	Value  float64
}

// sqlc does not know River's tables.
const censusSQL = `
	SELECT 'jobs', ARRAY[queue, state::text], count(*)::float8 FROM river_job WHERE state NOT IN ('completed', 'cancelled')
		GROUP BY queue, state
	UNION ALL SELECT 'job_wait_seconds', ARRAY[queue], extract(epoch FROM now() - min(scheduled_at)) FROM river_job
		WHERE state = 'available' GROUP BY queue
	UNION ALL SELECT 'bugs', ARRAY[queue], count(*) FROM listings WHERE audience <= $1 GROUP BY queue
	UNION ALL SELECT 'deliveries', ARRAY[state], count(*) FROM deliveries GROUP BY state
	UNION ALL SELECT 'failing_syncs', '{}', count(*) FROM syncs WHERE problem <> ''
	UNION ALL SELECT 'database_bytes', '{}', pg_database_size(current_database())`

// Census counts what an operator watches. It names no repository, issue or person.
// The audience limits only the count of bugs.
func (q *Queries) Census(ctx context.Context, audience workflow.Audience) ([]Count, error) {
	rows, _ := q.db.Query(ctx, censusSQL, audience) // Reading the rows returns the error.
	counts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Count])
	if err != nil {
		return nil, fmt.Errorf("counting jobs and bugs: %w", err)
	}
	return counts, nil
}
