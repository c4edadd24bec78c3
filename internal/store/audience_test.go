package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestAnUpgradeHidesWhatWasImported(t *testing.T) {
	s, ctx := storetest.Blank(t), t.Context()
	require.NoError(t, s.Migrate(ctx, store.Schema{Desk: 8, Queue: store.NewestSchema().Queue}))
	_, err := s.Pool.Exec(ctx, "INSERT INTO issues (file_key, title, body, sample) "+
		"VALUES ('a', 'Imported', '', false), ('b', 'Demo', '', true)")
	require.NoError(t, err)
	require.NoError(t, s.Migrate(ctx, store.NewestSchema()))
	for id, want := range map[int64]workflow.Audience{1: workflow.Admins, 2: workflow.Everybody} {
		issue, err := s.GetIssue(ctx, id)
		require.NoError(t, err)
		require.Equal(t, want, issue.Audience)
	}
}
