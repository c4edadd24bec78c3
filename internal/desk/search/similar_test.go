package search

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestSimilar(t *testing.T) {
	s := storetest.New(t)
	stored := add(t, s, thread.Thread{Title: "first", Posts: failing("random_string", "Error: No good")})
	subject, err := triage.Open(t.Context(), s, stored.IssueID, workflow.Everybody)
	require.NoError(t, err)
	detail, err := subject.Read(t.Context())
	require.NoError(t, err)
	for title, posts := range map[string][]thread.Post{
		"same":           failing("random_string", "Error: No good"),
		"another error":  failing("random_string", "Error: Quite different"),
		"other resource": failing("random_pet", "Error: No good"),
	} {
		add(t, s, thread.Thread{Title: title, Posts: posts})
	}
	add(t, s, thread.Thread{Title: "private", Repository: "a/b", Number: 1, Private: true, Posts: failing("random_string", "Error: No good")})
	found, err := For(s, workflow.Everybody, "").Similar(t.Context(), detail)
	require.NoError(t, err)
	require.Len(t, found, 1)
	require.Equal(t, []string{"same", "the same error"}, []string{found[0].Title, found[0].Why})

	require.True(t, alike("random_pet: Prefix changes force replacement", "Prefix change should not force replacement", "random_pet"))
	require.False(t, alike("random_password fails", "random_password fails twice over", "random_password"))

	diff := func(attribute string) scenario.Symptom {
		return scenario.Symptom{Kind: scenario.PerpetualDiff, Attributes: []string{attribute}}
	}
	require.Equal(t, "also on sku.capacity", likeness(diff("capacity"), diff("sku.capacity")))
	require.Empty(t, likeness(diff("capacity"), diff("tags")))
}
