//go:build examples

package webhook_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/web/webhook"
)

// TestRealPayloads delivers, applies and reads every payload in an index.json of the
// npm package @octokit/webhooks-examples, which is not ours to keep here.
func TestRealPayloads(t *testing.T) {
	index, err := os.ReadFile(os.Getenv("WEBHOOK_EXAMPLES"))
	require.NoError(t, err, "set WEBHOOK_EXAMPLES to the package's api.github.com/index.json")
	var events []struct {
		Name     string
		Examples []json.RawMessage
	}
	require.NoError(t, json.Unmarshal(index, &events))
	ctx, s := t.Context(), storetest.New(t)
	f := &githubsync.Syncer{Store: s, GitHub: githubtest.New(t).Client(t)}
	results, id := map[string]int{}, int64(0)
	for _, event := range events {
		for n, payload := range event.Examples {
			// The examples share their ids, so one's deletion would hide all that follow.
			_, err := s.Pool.Exec(ctx, `DELETE FROM tombstones; DELETE FROM repositories`)
			require.NoError(t, err)
			var about struct {
				Repository struct {
					Name string `json:"full_name"`
				}
			}
			require.NoError(t, json.Unmarshal(payload, &about))
			_, err = s.EnsureRepository(ctx, about.Repository.Name)
			require.NoError(t, err)

			assert.Regexp(t, "^202 ", answer(s, secret, githubtest.Delivery(t, webhook.Path, secret, event.Name, payload)), "%s %d", event.Name, n)
			id++
			assert.NoError(t, f.Apply(ctx, id), "%s %d", event.Name, n)
			var issues []int64
			require.NoError(t, s.Pool.QueryRow(ctx, "SELECT array_agg(id) FROM issues").Scan(&issues))
			assert.NoError(t, f.Read(ctx, issues...))
			var result string
			require.NoError(t, s.Pool.QueryRow(ctx, "SELECT state || ': ' || result FROM deliveries WHERE id = $1", id).Scan(&result))
			results[result]++
		}
	}
	require.NotZero(t, id)
	t.Log(id, "payloads:", results)
}
