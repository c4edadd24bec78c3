package webhook_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/web/webhook"
)

const secret = "a test's secret"

func answer(s *store.Store, secret string, r *http.Request) string {
	e, w := echo.New(), httptest.NewRecorder()
	webhook.Mount(e, &githubsync.Syncer{Store: s}, secret)
	e.ServeHTTP(w, r)
	return fmt.Sprint(w.Code, " ", w.Body)
}

func opened(t *testing.T, body string) []byte {
	t.Helper()
	repo := githubtest.New(t).Repository("hashicorp/terraform-provider-random")
	return repo.Payload(t, github.Event{Action: "opened", Issue: repo.Open("reporter", "It fails", body)})
}

func stored(t *testing.T, s *store.Store) (summary string) {
	t.Helper()
	require.NoError(t, s.Pool.QueryRow(t.Context(), `SELECT coalesce(string_agg(event || ' ' || state, ', ' ORDER BY id), '')
		|| '; jobs: ' || (SELECT count(*) FROM river_job) FROM deliveries`).Scan(&summary))
	return summary
}

// endless counts what is read of a body that never ends.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestWhatIsRefusedIsNotStored(t *testing.T) {
	s, body := storetest.New(t), opened(t, "")
	delivery := func(secret string) *http.Request { return githubtest.Delivery(t, webhook.Path, secret, "issues", body) }

	assert.Regexp(t, "^503 .*REPRODESK_WEBHOOK_SECRET", answer(s, "", delivery("")))
	assert.Regexp(t, "^401 The signature is wrong", answer(s, secret, delivery("another secret")))

	changed := delivery(secret)
	changed.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte("fails"), []byte("works"), 1)))
	assert.Regexp(t, "^401 ", answer(s, secret, changed))

	weak, mac := delivery(secret), hmac.New(sha1.New, []byte(secret))
	mac.Write(body)
	weak.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha1=%x", mac.Sum(nil)))
	assert.Regexp(t, "^401 ", answer(s, secret, weak))

	for header, want := range map[string]string{"X-Hub-Signature-256": "^401 ", "X-GitHub-Event": "^400 "} {
		lacking := delivery(secret)
		lacking.Header.Del(header)
		assert.Regexp(t, want+".*"+header, answer(s, secret, lacking))
	}
	for length, most := range map[int64]int{26 << 20: 0, -1: 25<<20 + 1} {
		large, content := delivery(secret), &endless{}
		large.ContentLength, large.Body = length, io.NopCloser(content)
		assert.Regexp(t, "^413 .*25 MB", answer(s, secret, large))
		assert.LessOrEqual(t, content.read, most)
	}
	assert.Equal(t, "; jobs: 0", stored(t, s))
}

func TestWhatIsSignedIsStoredOnce(t *testing.T) {
	s, body := storetest.New(t), opened(t, "a NUL \x00, a + and a & in "+strings.Repeat("much text ", 25_000))
	send := func(kind string, body []byte, headers ...string) string {
		r := githubtest.Delivery(t, webhook.Path, secret, kind, body)
		for i := 0; i < len(headers); i += 2 {
			r.Header.Set(headers[i], headers[i+1])
		}
		return strings.TrimSpace(answer(s, secret, r))
	}
	assert.Equal(t, "202 Queued.", send("issues", body, "X-GitHub-Delivery", "one"))
	assert.Equal(t, "202 Received before.", send("issues", body, "X-GitHub-Delivery", "one"))
	assert.Equal(t, "202 Queued.",
		send("issues", []byte(url.Values{"payload": {string(body)}}.Encode()), "Content-Type", "application/x-www-form-urlencoded"))
	assert.Equal(t, "202 The webhook works.", send("ping", []byte(`{"zen":"…"}`)))
	assert.Equal(t, "202 Not an event that is followed.", send("a_future_event", []byte(`{}`)))
	assert.Regexp(t, "^400 .*not that of GitHub's issues event", send("issues", body[:100]))
	assert.Regexp(t, "^400 .*lacks what", send("release", body))
	assert.Equal(t, "issues queued, issues queued, ping ignored, a_future_event ignored, issues failed, release failed; jobs: 2", stored(t, s))

	var payload []byte
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT payload FROM deliveries WHERE id = 3").Scan(&payload))
	assert.True(t, bytes.Equal(body, payload), "the form's payload")
}

func TestADeliveryThatCannotBeQueuedIsNotAcknowledged(t *testing.T) {
	s := storetest.New(t)
	_, err := s.Pool.Exec(t.Context(), "ALTER TABLE river_job ADD CHECK (false)")
	require.NoError(t, err)
	assert.Regexp(t, "^503 ", answer(s, secret, githubtest.Delivery(t, webhook.Path, secret, "issues", opened(t, ""))))
	assert.Equal(t, "; jobs: 0", stored(t, s))
}
