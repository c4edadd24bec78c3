package store

import (
	"context"
	"fmt"
)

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
