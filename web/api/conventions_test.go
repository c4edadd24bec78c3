package api_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPagingWhileIssuesArrive(t *testing.T) {
	d := openDesk(t, unlimited)
	for n := 1; n <= 5; n++ {
		d.put("acme/open", n, "A bug")
	}
	for i, sort := range []string{"newest", "rank", "changed", "reactions"} {
		want, got := d.get("/issues?sort="+sort).at("items.#.id"), []string{}
		for cursor, first := "", true; cursor != "" || first; first = false {
			page := d.get("/issues?limit=2&sort=" + sort + "&cursor=" + cursor)
			if first {
				require.Equal(t, fmt.Sprint(5+i), page.at("total"))
				d.put("acme/open", 10+i, "One that would shift an offset")
			}
			cursor, got = page.at("next"), append(got, strings.Trim(page.at("items.#.id"), "[]"))
		}
		require.Equal(t, want, "["+strings.Join(got, ",")+"]", sort)
	}
	d.want(422, "GET", "/issues?sort=newest&cursor="+d.get("/issues?limit=1").at("next"), nil)
	require.JSONEq(t, `{"items": [], "total": 0}`, d.get("/issues?q=nowhere").body)
}

func TestETags(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "A bug")
	tag := d.get("/issues/1").header.Get("ETag")
	require.Empty(t, d.want(304, "GET", "/issues/1", nil, "If-None-Match", `"other", W/`+tag).body)
	d.want(200, "POST", "/decisions", object{"issue_ids": []int{1}, "do": "accept"})
	require.NotEqual(t, tag, d.want(200, "GET", "/issues/1", nil, "If-None-Match", tag).header.Get("ETag"))
}

func TestIdempotencyKeys(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "A bug")
	const notes, key = "/issues/1/notes", "Idempotency-Key"
	d.want(422, "POST", notes, object{"text": ""}, key, "k") // a refusal does not use it up
	var group sync.WaitGroup
	statuses := make([]int, 8)
	for i := range statuses {
		group.Go(func() { statuses[i] = d.do("POST", notes, object{"text": "Once"}, key, "k").status })
	}
	group.Wait()
	require.Subset(t, []int{200, 409}, statuses)
	again := d.want(200, "POST", notes, object{"text": "Once"}, key, "k")
	require.Equal(t, []string{"true", "A bug"}, []string{again.header.Get("Idempotent-Replayed"), again.at("title")})
	d.want(422, "POST", notes, object{"text": "Another"}, key, "k")
	d.want(400, "POST", notes, object{"text": "Another"}, key, "é")
	d.as("other", "triage").want(200, "POST", notes, object{"text": "Theirs"}, key, "k")
	require.Equal(t, `["Once","Theirs"]`, d.get(notes).at("items.#.text"))

	d.sql("UPDATE idempotency_keys SET status = 0") // as a server that died leaves it
	d.want(409, "POST", notes, object{"text": "Once"}, key, "k")
	d.sql("UPDATE idempotency_keys SET created_at = now() - interval '6 minutes'")
	d.want(200, "POST", notes, object{"text": "Once"}, key, "k")
}

func TestTheFeedMissesNothing(t *testing.T) {
	d, cursor := openDesk(t, unlimited), ""
	next := func(query string) string {
		t.Helper()
		page := d.get("/changes?cursor=" + cursor + query)
		cursor = page.at("next")
		return page.at("items.#.[issue_id,issue.title]")
	}
	d.put("acme/open", 1, "One")
	d.put("acme/open", 2, "Two")
	d.put("acme/secret", 1, "Three")
	require.Equal(t, []string{`[[1,"One"]]`, `[[2,"Two"]]`, `[]`}, []string{next("&limit=1"), next(""), next("")})

	// A change that began first and commits last.
	slow, err := d.store.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer slow.Rollback(t.Context()) //nolint:errcheck // It is committed by then.
	_, err = slow.Exec(t.Context(), "UPDATE issues SET title = 'Slow' WHERE id = 1")
	require.NoError(t, err)
	d.sql("UPDATE bugs SET outcome = 'needs_info' WHERE id = 2")
	require.Equal(t, `[[2,"Two"]]`, next(""))
	committed := make(chan error, 1)
	go func() { committed <- slow.Commit(t.Context()) }()
	shown := next("&wait=55")
	require.NoError(t, <-committed)
	require.Equal(t, `[[1,"Slow"]]`, shown)

	d.sql("UPDATE bugs SET progress = 'Only a job at work'")
	d.sql("DELETE FROM issues WHERE id IN (1, 3)")
	require.Equal(t, `[[1]]`, next(""))
	d.sql("UPDATE repositories SET private = true")
	require.Equal(t, `[[2]]`, next(""))
	require.Equal(t, `[[1],[3],[2,"Two"]]`, d.as("insider", "private").get("/changes").at("items.#.[issue_id,issue.title]"))
	require.Equal(t, `[[],"`+cursor+`"]`, d.get("/changes?cursor=now").at("[items,next]"))

	d.sql("DELETE FROM changes") // as after a restore
	d.want(410, "GET", "/changes?cursor="+cursor, nil)
}
