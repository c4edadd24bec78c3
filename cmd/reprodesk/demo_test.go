package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// openBrowser returns a tab of the machine's own Chromium, in which a script
// error or a breach of the content security policy fails the test.
func openBrowser(t *testing.T) *rod.Page {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, _ = launcher.LookPath()
	}
	if path == "" && os.Getenv("REPRODESK_TEST_BROWSER") != "required" {
		t.Skip("no Chromium on PATH: `make test` installs it")
	}
	require.NotEmpty(t, path, "no Chromium on PATH")
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-background-networking").
		Set("disable-component-update").Set("disable-sync").Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := chromium.Launch()
	require.NoError(t, err)
	t.Cleanup(func() { chromium.Kill(); chromium.Cleanup() })
	browser := rod.New().ControlURL(control).WithPanic(func(cause any) { t.Fatal(cause) }).MustConnect()
	page := browser.MustPage().Context(t.Context())
	go page.EachEvent(
		func(e *proto.LogEntryAdded) {
			if e.Entry.Level == proto.LogLogEntryLevelError {
				t.Errorf("the browser logged: %s %s", e.Entry.Text, e.Entry.URL)
			}
		},
		func(e *proto.RuntimeExceptionThrown) { t.Errorf("a script threw: %s", e.ExceptionDetails.Exception.Description) },
	)()
	return page.Timeout(patience)
}

func TestTheDemoInABrowser(t *testing.T) {
	page := openBrowser(t)
	demo := startProgram(t, nil, "demo", "--addr", "127.0.0.1:0", "--data-dir", storetest.DataDir(t), "--samples", "1")
	// The result replaces the page by itself, so each look is made anew.
	sees := func(selector, text string) {
		t.Helper()
		demo.until(text+" in "+selector, func() bool {
			found, err := page.Eval(`(selector, text) => !!document.querySelector(selector)?.innerText.toLowerCase().includes(text.toLowerCase())`, selector, text)
			return err == nil && found.Value.Bool()
		})
	}
	page.MustNavigate(demo.address()).MustWaitLoad()
	sees(".row", "Sample")
	page.Keyboard.MustType('j', input.Enter)

	sees("#standing", "fixed in 3.5.1")
	page.MustWaitLoad()
	sees("#standing", "3.4.3 is not affected")
	sees("#reproduction", "Minimal reproduction")
	config := page.MustElement("#reproduction .code").MustText()
	require.Contains(t, config, `resource "random_password" "cookie_secret"`)
	require.NotContains(t, config, "tls_private_key")
	sees("#output .run", "bcrypt: password length exceeds 72 bytes")
	sees("#output .run", "OpenTofu")

	page.Keyboard.MustType(']')
	sees("#output .run", "Measured on 3.5.1")
	sees("#output .run", "No changes")
	page.MustElement("#my-version").MustInput("v3.5").MustType(input.Enter)
	sees("#answer", "3.5.0 is affected")

	page.MustSetViewport(390, 800, 1, false)
	for _, path := range []string{"/", "/issues/1", "/issues/1/edit", "/issues/1/revisions", "/issues/1/fixed?version=3.5.1", "/import"} {
		page.MustNavigate(demo.address() + path).MustWaitLoad()
		require.LessOrEqual(t, page.MustEval(`() => document.documentElement.scrollWidth`).Int(), 390, "%s scrolls sideways on a phone", path)
	}
}

func TestTheDemoRecoversFromAKillInMidRun(t *testing.T) {
	args := []string{"demo", "--addr", "127.0.0.1:0", "--data-dir", storetest.DataDir(t), "--samples", "1"}
	first := startProgram(t, nil, args...)
	first.shows("/issues/1/progress", `class="stages"`)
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
