package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestCommandsThatStartTogetherMigrateOnce(t *testing.T) {
	for name, from := range map[string]store.Schema{"a new database": {}, "an upgrade": {Desk: 1, Queue: 3}} {
		t.Run(name, func(t *testing.T) {
			s := storetest.Blank(t)
			if from != (store.Schema{}) {
				require.NoError(t, s.Migrate(t.Context(), from))
			}
			var group errgroup.Group
			for range 6 {
				group.Go(func() error {
					s, err := store.Open(t.Context(), s.Pool.Config().ConnString())
					if err != nil {
						return err
					}
					defer s.Close()
					_, err = s.CreateBug(t.Context())
					return err
				})
			}
			require.NoError(t, group.Wait())
			var repeats int
			require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version").Scan(&repeats))
			require.Zero(t, repeats)
			schema, err := s.Schema(t.Context())
			require.NoError(t, err)
			require.Equal(t, store.NewestSchema(), schema)
		})
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	for name, newer := range map[string]string{
		"desk":  "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)",
		"queue": "INSERT INTO river_migration (line, version) VALUES ('main', 99999)",
	} {
		t.Run(name, func(t *testing.T) {
			// Its other half is behind, and would be migrated if the refusal came late.
			s := storetest.Blank(t)
			require.NoError(t, s.Migrate(t.Context(), store.Schema{Desk: 1, Queue: store.NewestSchema().Queue - 1}))
			_, err := s.Pool.Exec(t.Context(), newer)
			require.NoError(t, err)
			before, err := s.Schema(t.Context())
			require.NoError(t, err)

			_, err = store.Open(t.Context(), s.Pool.Config().ConnString())
			require.ErrorIs(t, err, store.ErrNewerSchema)
			require.ErrorContains(t, err, "upgrade Reprodesk")
			after, err := s.Schema(t.Context())
			require.NoError(t, err)
			require.Equal(t, before, after)
		})
	}
}
