package store

import (
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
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
