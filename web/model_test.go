package web_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// listener stands where the model does, and notes the title of each report that reaches it.
type listener struct {
	mu     sync.Mutex
	titles []string
}

func (l *listener) Draft(_ context.Context, b *lab.Bench, _ []draft.Attempt) (draft.Found, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.titles = append(l.titles, b.Report.Prose[0])
	return draft.Found{}, nil
}

func TestOnlyWhatMayBeSentReachesTheModel(t *testing.T) {
	t.Parallel()
	d, model := openDesk(t), &listener{}
	d.tracker.Model = model
	d.publish(badBuild, badBuild)
	_, err := d.store.Pool.Exec(t.Context(), "INSERT INTO repositories (name, model_reads_private) VALUES ('a/allowed', true)")
	require.NoError(t, err)
	for title, options := range map[string]ingest.Options{
		"public": {Public: true}, "imported": {}, "private": {Fetched: true}, "allowed": {Fetched: true},
	} {
		options.Provider = "hashicorp/random"
		_, err := ingest.Import(t.Context(), d.store, thread.Thread{
			Repository: "a/" + title, Number: 1, Title: title, Private: options.Fetched,
			Posts: []thread.Post{{Text: "On 3.5.0, `random_uuid` fails with an error at night."}},
		}, options)
		require.NoError(t, err)
	}
	d.settled()
	model.mu.Lock()
	defer model.mu.Unlock()
	require.ElementsMatch(t, []string{"public", "allowed"}, model.titles)
}
