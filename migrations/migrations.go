// Package migrations embeds the database schema, as goose migrations.
package migrations

import "embed"

// Files holds the migrations.
//
//go:embed *.sql
var Files embed.FS
