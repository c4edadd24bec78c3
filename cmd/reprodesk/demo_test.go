package main

import (
	"os"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestTheDemoInABrowser(t *testing.T) {
	b, fake, data := tab{Page: openBrowser(t)}, githubtest.New(t), storetest.DataDir(t)
	b.program = startProgram(t, fakeGitHubEnv, "demo", "--addr", "127.0.0.1:0", "--data-dir", data, "--samples", "1", "--github-url", fake.URL)
	b.visit("/")
	b.sees(".row", "Sample")
	b.Keyboard.MustType('j', input.Enter)

	b.sees("#standing", "fixed in 3.5.1")
	b.sees("#standing", "3.4.3 is not affected")
	b.sees("#reproduction", "Minimal reproduction")
	config := b.MustElement("#reproduction .code").MustText()
	require.Contains(t, config, `resource "random_password" "cookie_secret"`)
	require.NotContains(t, config, "tls_private_key")
	b.sees("#output .run", "bcrypt: password length exceeds 72 bytes")
	b.sees("#output .run", "OpenTofu")
	b.Keyboard.MustType(']')
	b.sees("#output .run", "Measured on 3.5.1")
	b.sees("#output .run", "No changes")
	b.MustElement("#my-version").MustInput("v3.5").MustType(input.Enter)
	b.sees("#answer", "3.5.0 is affected")

	b.visit("/import")
	b.MustElement("textarea").MustInput("random_password fails in our pipeline\n\nIt gives an error, and I cannot share the config.")
	b.click("button", "Reproduce it")
	b.sees(".meta", "Needs info")
	morningByMouse(b)
	morningByKeyboard(b)
	auditEveryPage(b, fake, data)
	require.NotContains(t, b.printed(), "level=INFO")
}

func morningByMouse(b tab) {
	b.t.Helper()
	b.visit("/")
	b.click("#nav a", "Ready to close")
	b.sees("h1", "Ready to close")
	b.click(".row-title", "Long random_password")
	b.sees("#standing", "fixed in 3.5.1")
	b.click("#reproduction a", "Edit")
	b.sees("h1", "Edit the scenario")
	b.MustElement("textarea").MustSelectAllText().MustInput("resource \"random_password\" \"a\" {\n  length = \n}")
	b.click("#save", "Save")
	b.sees(".faults", "line 2")
	b.MustElement("textarea").MustSelectAllText().MustInput("resource \"random_password\" \"a\" {\n  length = 73\n}")
	b.click("#save", "Save")
	b.sees("#reproduction", "length = 73")
	b.sees("#standing", "fixed in 3.5.1")

	b.visit("/issues/2")
	b.click("summary", "Duplicate")
	b.MustElement("[name=of]").MustInput("report 1")
	b.click("button", "Mark as a duplicate")
	b.sees("#original", "Fixed in 3.5.1")
	b.click("#toast button", "Undo")
	b.sees("#standing", "Ask the reporter")
}

func morningByKeyboard(b tab) {
	b.t.Helper()
	search := func(words string) {
		b.Keyboard.MustType('u')
		b.sees(".list-head", "issue")
		b.Keyboard.MustType('/')
		b.MustElement("#q").MustSelectAllText()
		b.MustInsertText(words).Keyboard.MustType(input.Enter)
		b.sees("#rows[data-query="+words+"]", "random")
		b.Keyboard.MustType('j')
	}
	b.visit("/issues/2")
	search("bcrypt")
	b.Keyboard.MustType(input.Enter)
	b.sees("#standing", "fixed in 3.5.1")
	b.Keyboard.MustType('e')
	b.sees("h1", "Edit the scenario")
	b.MustWait(`() => document.activeElement.matches("textarea")`).MustInsertText("# by keyboard\n")
	b.KeyActions().Press(input.ControlLeft).Type(input.Enter).MustDo()
	b.sees("#reproduction", "# by keyboard")
	b.sees("#standing", "fixed in 3.5.1")

	search("share")
	b.Keyboard.MustType('d')
	b.MustInsertText("report 1").Keyboard.MustType(input.Enter)
	b.sees(".row", "Duplicate")
	b.Keyboard.MustType('z')
	b.sees("#toast", "Undone")
	b.sees(".row-status", "Needs info")
}

func TestTheDemoShowsAFindingThatNobodyReported(t *testing.T) {
	demo := startProgram(t, nil, "demo", "--addr", "127.0.0.1:0", "--data-dir", storetest.DataDir(t))
	require.Regexp(t, `(?s)Probes of .*random_.*pet.* [1-9]\d* finding`, demo.shows("/today", `\d+ probes`))
	require.Contains(t, demo.shows("/investigations/1", "Findings in"), "Keep it as a bug")
}

func TestTheDemoRecoversFromAKillInMidRun(t *testing.T) {
	args := []string{"demo", "--addr", "127.0.0.1:0", "--data-dir", storetest.DataDir(t), "--samples", "1"}
	first := startProgram(t, nil, args...)
	first.shows("/issues/1/progress", `(?s)class="stages".*Latest run, on .*\$ tofu .*bcrypt: password length exceeds 72 bytes`)
	first.stop(os.Kill)

	second := startProgram(t, nil, args...)
	second.shows("/", `(?s)>1 issue<.*Fixed in 3\.5\.1`)
	require.Zero(t, second.stop(os.Interrupt))
}

func TestTheDemoOnAMachineThatLacksEverything(t *testing.T) {
	bare := []string{"PATH=" + t.TempDir(), "REPRODESK_CACHE_DIR=" + t.TempDir()}
	demo := startProgram(t, append(bare, "DATABASE_URL="+storetest.URL(t)), "demo", "--addr", "127.0.0.1:0")
	demo.shows("/", `(?s)cannot run reports.*bubblewrap.*</li>.*tofu`)
	page := demo.shows("/issues/1", "Drafted config")
	for _, want := range []string{"cookie_secret", "hashicorp/random", "Hit this in CI"} {
		require.Contains(t, page, want)
	}
	require.NotContains(t, page, "Measured on")

	worker := startProgram(t, bare, "worker")
	<-worker.ended
	require.Contains(t, worker.printed(), "bubblewrap")

	stuck := startProgram(t, append(bare, "DATABASE_URL=no such thing"), "demo", "--addr", "127.0.0.1:0")
	<-stuck.ended
	require.Regexp(t, `(?s)DATABASE_URL.*bubblewrap.*tofu`, stuck.printed())
}
