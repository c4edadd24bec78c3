package backup

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/store"
)

const (
	// format changes with the zip's layout, and not with the schema.
	format       = 1
	manifestFile = "manifest.json"
)

// Manifest says what a backup holds.
type Manifest struct {
	Format    int          `json:"format"`
	Release   string       `json:"release"`
	MadeAt    time.Time    `json:"made_at"`
	Schema    store.Schema `json:"schema"`
	Tables    []Table      `json:"tables"`
	Sequences []Sequence   `json:"sequences"`
}

// Table describes one table's file.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

// Sequence is the last id that was handed out, which a deleted row may have had.
type Sequence struct {
	Name string `json:"name"`
	Last int64  `json:"last"`
}

// Rows returns how many rows of a table the backup holds.
func (m Manifest) Rows(table string) int64 {
	for _, t := range m.Tables {
		if t.Name == table {
			return t.Rows
		}
	}
	return 0
}

func (t Table) file() string { return "tables/" + t.Name + ".tsv" }

// target is the table with its columns, as COPY takes them.
func (t Table) target() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quoted(column)
	}
	return quoted(t.Name) + " (" + strings.Join(columns, ", ") + ")"
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }
