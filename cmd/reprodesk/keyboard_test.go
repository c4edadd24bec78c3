package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// focusIs waits until a row with that title has the focus.
func (b tab) focusIs(title string) {
	b.t.Helper()
	b.sees(".row-title:focus", title)
}

func TestAMorningOfTriageByKeyboard(t *testing.T) {
	const issues = 56
	b, data, folder := tab{Page: openBrowser(t)}, storetest.DataDir(t), t.TempDir()
	b.program = startProgram(t, nil, "serve", "--addr", "127.0.0.1:0", "--data-dir", data, "--no-workers")
	args := []string{"import", "--data-dir", data}
	address := b.address()
	for i := 1; i <= issues; i++ {
		args = append(args, filepath.Join(folder, fmt.Sprint(i, ".md")))
		require.NoError(t, os.WriteFile(args[len(args)-1], fmt.Appendf(nil, "# Pet %02d fails\n\n`random_pet` gives an error.\n", i), 0o600))
	}
	runProgram(t, args...)
	link, _ := runProgram(t, "sign-in", "--data-dir", data)
	require.Contains(t, link, address, "the link has the server's own port")
	b.visit(regexp.MustCompile(`/sign-in\?\S+`).FindString(link))
	b.click("button", "Sign in as an admin")
	b.sees(".side-foot", "admin")

	t.Log("a menu that was opened and left ticks nothing, and the next row takes the focus with no reload")
	b.visit("/?q=queue%3Anew&sort=newest")
	b.MustEval(`() => { window.sameDocument = true }`)
	b.Keyboard.MustType('j', 's', input.Escape, 'j', 'a')
	b.sees("#toast", "Accepted: Pet 55")
	b.focusIs("Pet 54")
	b.Keyboard.MustType('z')
	b.sees("#toast", "Undone")
	b.sees(".list-head", "56 issues")
	require.True(t, b.MustEval(`() => window.sameDocument === true`).Bool())

	t.Log("a refusal stands beside its field")
	b.focusIs("Pet 55")
	b.Keyboard.MustType('d')
	b.MustInsertText("that one").Keyboard.MustType(input.Enter)
	b.sees(".menu[open] .refusal", "names no issue")
	require.Equal(t, "that one", b.MustEval(`() => document.activeElement.value`).Str())
	b.Keyboard.MustType(input.Escape)
	b.focusIs("Pet 55")

	t.Log("from an issue, a decision and j lead on through the list, and u leads back to it")
	b.Keyboard.MustType(input.Enter)
	b.sees("h1", "Pet 55")
	b.Keyboard.MustType('a')
	b.sees("h1", "Pet 54")
	b.Keyboard.MustType('j')
	b.sees("h1", "Pet 53")
	b.Keyboard.MustType('u')
	b.focusIs("Pet 53")
	b.sees(".list-head", "55 issues")

	t.Log("ticks last across pages")
	b.Keyboard.MustType('x')
	b.click(".pager a", "Next")
	b.sees(".pager", "Page 2")
	b.Keyboard.MustType('j', 'x')
	b.sees("#ticked", "2 ticked")
	b.Keyboard.MustType('a')
	b.sees("#toast", "and 1 more")

	t.Log("fifty decisions, as fast as keys can be pressed")
	b.visit("/?q=queue%3Anew&sort=newest")
	b.Keyboard.MustType('j')
	for left := 53; left > 3; left -= 10 {
		b.Keyboard.MustType('a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a')
		b.sees(".list-head", fmt.Sprint(left-10, " issues"))
	}
	b.focusIs("Pet 03")
	b.Keyboard.MustType('x')
	b.click("#all label", "All 3")
	b.Keyboard.MustType('a')
	b.sees("#rows", "This queue is empty")
}

func TestAMenuOfManyIssuesIsCountedWhenItOpens(t *testing.T) {
	b, s := tab{Page: openBrowser(t)}, storetest.New(t)
	_, err := s.Pool.Exec(t.Context(), `WITH made AS (
			INSERT INTO bugs (symptom, provider) SELECT CASE WHEN n > 2 THEN 'crash' ELSE 'error' END, CASE WHEN n > 1 THEN 'acme/widget' ELSE '' END
			FROM generate_series(1, 1004) n RETURNING id)
		INSERT INTO issues (bug_id, title, body) SELECT id, 'It fails', '' FROM made`)
	require.NoError(t, err)
	b.program = startProgram(t, []string{"DATABASE_URL=" + s.Pool.Config().ConnString()}, "serve", "--addr", "127.0.0.1:0", "--no-workers")
	b.visit("/?q=provider%3Awidget&sort=newest")
	b.click("summary", "Symptom")
	b.sees("#facet-symptom", "1002")
	b.click("#facet-symptom a", "Error")
	b.sees(".list-head", "1 issue")
	require.Contains(t, b.MustInfo().URL, "sort=newest")
}
