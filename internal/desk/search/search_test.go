package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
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

func TestFind(t *testing.T) {
	s := storetest.New(t)
	crash := add(t, s, thread.Thread{
		Title: "crash", Repository: "hashicorp/terraform-provider-random", Number: 12, Labels: []string{"Good First Issue"},
		Posts: failing("random_string", "panic: runtime error: index out of range [0] with length 0"),
	})
	posts := failing("time_static", "Error: Invalid timestamp at main.tf:12")
	posts[0].Author = "other"
	add(t, s, thread.Thread{Title: "error", Closed: true, Posts: posts})
	_, err := s.Pool.Exec(t.Context(),
		"UPDATE bugs SET affected = '{3.6.0}', outcome = 'reproduced', fix_status = 'affected' WHERE id = $1", crash.BugID)
	require.NoError(t, err)

	cases := map[string]string{
		"": "crash error", "is:open": "crash", "IS:Closed": "error", "resource:time_static": "error", "affects:v3.6": "crash",
		"symptom:crash": "crash", "outcome:reproduced": "crash", "status:affected": "crash",
		"queue:closed": "error", "job:queued": "crash error", "assignee:nobody": "",
		"provider:time": "error", "provider:hashicorp/random": "crash", "repo:HashiCorp/terraform-provider-random": "crash",
		`label:"good first issue"`: "crash", "author:reporter": "crash", "#12": "crash", "out of range": "crash",
		"Error: Invalid timestamp": "error", "main.tf:12": "error", `"panic:runtime"`: "crash",
		"-timestamp": "crash", "???": "", "is:open ???": "", "-is:open": "error", "-#12": "error", "#0": "", "is:open is:closed": "",
		`"out of range"`: "crash", `"range out of"`: "", `-"out of range"`: "error", `-"range out of"`: "crash error",
		"about:time_static":   "error",
		"symptom:crash,error": "crash error", "symptom:crash symptom:error": "crash error", "-symptom:crash,error": "",
		"-is:ruled":                  "crash error",
		`label:x,"good first issue"`: "crash", `label:x label:"good first issue"`: "", "provider:time,random -author:other": "crash",
		"is:open timestamp": "", "'; DROP TABLE issues; -- \x00": "",
	}
	for query, want := range cases {
		found, err := For(s, workflow.Everybody, "").Find(t.Context(), Search{Query: query})
		require.NoError(t, err, query)
		var titles []string
		for _, row := range found.Rows {
			titles = append(titles, row.Title)
		}
		require.Equal(t, want, strings.Join(titles, " "), query)
	}
	for _, q := range Qualifiers() {
		require.Contains(t, fmt.Sprint(cases), q.Name+":", "a qualifier has no case")
		_, err := parseQuery(q.Name+":"+q.Example, "me")
		require.NoError(t, err)
	}
}

func TestPaging(t *testing.T) {
	s := storetest.New(t)
	for i := range PageSize + 1 {
		add(t, s, thread.Thread{Title: fmt.Sprint(i), Posts: []thread.Post{{}}})
	}
	found, err := For(s, workflow.Everybody, "").Find(t.Context(), Search{Page: 2, Sort: "newest"})
	require.NoError(t, err)
	require.Len(t, found.Rows, 1)
	require.Equal(t, []any{"0", int64(PageSize + 1)}, []any{found.Rows[0].Title, found.Total})
}

func TestAWrongQualifierIsExplained(t *testing.T) {
	for query, want := range map[string]string{
		"resorce:a": "There are is, assignee, resource,", "symptom:slow": "It takes error, crash", "affects:latest": "write it like 3.5.0",
		`label:""`: "needs a value", strings.Repeat("-a ", 25): "more than 24", strings.Repeat("a ", 600): "limit of 1000",
	} {
		_, err := parseQuery(query, "")
		require.ErrorContains(t, err, want)
	}
}

func FuzzParseQuery(f *testing.F) {
	f.Add(`is:open label:"a b #1 x:`)
	f.Fuzz(func(t *testing.T, query string) {
		got, err := parseQuery(query, "")
		if err != nil {
			require.ErrorAs(t, err, new(triage.RefusalError))
		}
		require.NotContains(t, fmt.Sprint(got), "\x00")
	})
}
