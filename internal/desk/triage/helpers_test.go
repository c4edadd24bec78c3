package triage

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func add(t *testing.T, s *store.Store, th thread.Thread) ingest.Stored {
	t.Helper()
	stored, err := ingest.Import(t.Context(), s, th, ingest.Options{Public: true})
	require.NoError(t, err)
	return stored
}

func failing(resource, output string) []thread.Post {
	return []thread.Post{{Author: "Reporter", Text: "```hcl\nresource \"" + resource + "\" \"a\" {}\n```\n\n```\n" + output + "\n```"}}
}
