package githubsync_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// public returns the numbers of the issues that a visitor sees.
func (d *desk) public() string {
	return d.text("SELECT number::text FROM listings WHERE audience = 0 ORDER BY number")
}

// check lets the time between two checks pass, and runs those that are due.
func (d *desk) check() {
	d.exec("UPDATE repositories SET checked_at = checked_at - interval '16 minutes'")
	require.NoError(d.t, d.Tend(d.t.Context()))
	for _, id := range column[int64](d, "DELETE FROM river_job WHERE kind = 'check_repository' RETURNING (args->>'repository_id')::bigint") {
		_ = d.Check(d.t.Context(), id) // the tests look at what a failed check leaves behind
	}
}

func (d *desk) fail(status int, pathEnd string) {
	d.server.Before = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		fails := strings.HasSuffix(r.URL.Path, pathEnd)
		if fails {
			w.WriteHeader(status)
		}
		return fails
	}
}

func TestEnterpriseInPrivateModeIsNotPublic(t *testing.T) {
	for mode, want := range map[bool]string{true: "", false: "1"} {
		d := newDesk(t)
		d.server.PrivateMode = mode
		d.deliver(d.issueEvent("opened", d.repo.Open("reporter", title, report)))
		assert.Empty(t, d.public(), "a delivery does not say whether visitors can read it")
		d.check()
		assert.Equal(t, want, d.public())
		d.sync(false)
		d.repo.UpdatedAt.Time = time.Now()
		d.deliver(d.issueEvent("edited", d.repo.Issues[0]))
		assert.Equal(t, want, d.public())
	}
}

func TestARepositoryThatTurnsPrivateWithoutAWebhook(t *testing.T) {
	d := newDesk(t)
	d.deliver(d.issueEvent("opened", d.repo.Open("reporter", title, report)))
	for _, row := range []struct {
		why, public string
		change      func()
	}{
		{"the token still reads it", "", func() { d.repo.Private = true }},
		{"the token has lost it", "", func() { d.fail(http.StatusNotFound, name) }},
		{"GitHub is down for a moment", "1", func() { d.fail(http.StatusBadGateway, name) }},
		{"GitHub has been down for a day", "", func() {
			d.fail(http.StatusBadGateway, name)
			d.exec("UPDATE repositories SET public_until = public_until - interval '25 hours'")
		}},
	} {
		d.repo.Private, d.server.Before = false, nil
		d.check()
		require.Equal(t, "1", d.public())
		row.change()
		d.check()
		assert.Equal(t, row.public, d.public(), row.why)
	}
}

func TestAnIssueThatGitHubNoLongerShowsIsHiddenAndKept(t *testing.T) {
	d := newDesk(t)
	d.repo.Open("reporter", title, report)
	moved := d.repo.Open("reporter", title, report)
	d.server.Advance(time.Minute)
	d.sync(false)
	d.exec("INSERT INTO notes (bug_id, author, text) SELECT id, 'maintainer', 'a note' FROM bugs")
	const noted = `SELECT name || '#' || number FROM notes JOIN issues USING (bug_id) JOIN repositories r ON r.id = repository_id ORDER BY 1`

	d.repo.Transfer(moved, d.server.Repository("someone/else"))
	flagged := d.repo.Issues // GitHub answers 404 for the issues of a flagged account.
	d.repo.Issues = nil
	d.sync(true)
	assert.Equal(t, name+"#1, someone/else#1", d.text(noted))
	assert.Equal(t, "2, 0", d.text("SELECT audience::text FROM issues ORDER BY id"))

	d.repo.Issues = flagged
	d.sync(true)
	assert.Equal(t, "1, 1", d.public())
}
