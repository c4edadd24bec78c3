package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tab is one of the machine's own Chromium, on the pages of a running program.
type tab struct {
	*rod.Page
	*program
}

// openBrowser fails the test on any script error or breach of the content security policy.
func openBrowser(t *testing.T) *rod.Page {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, _ = launcher.LookPath()
	}
	if path == "" && os.Getenv("REPRODESK_TEST_PROGRAMS") != "required" {
		t.Skip("no Chromium on PATH: `make test` installs it")
	}
	require.NotEmpty(t, path, "no Chromium on PATH")
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-background-networking").
		Set("disable-component-update").Set("disable-sync").Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := chromium.Launch()
	require.NoError(t, err)
	t.Cleanup(func() { chromium.Kill(); chromium.Cleanup() })
	page := rod.New().ControlURL(control).WithPanic(func(cause any) { t.Fatal(cause) }).MustConnect().MustPage().Context(t.Context())
	go page.EachEvent(
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity ||
				(e.Entry.Level == proto.LogLogEntryLevelError && strings.Contains(e.Entry.URL, "/static/")) {
				t.Errorf("the browser logged: %s %s", e.Entry.Text, e.Entry.URL)
			}
		},
		func(e *proto.RuntimeExceptionThrown) {
			t.Errorf("a script threw: %s", e.ExceptionDetails.Exception.Description)
		},
	)()
	return page.Timeout(3 * patience) // for all of its steps together
}

func (b tab) visit(path string) { b.MustNavigate(b.address() + path).MustWaitLoad() }

// sees waits for a text on a loaded page. A result replaces the page by itself, so each look is made anew.
func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.until(text+" in "+selector, func() bool {
		found, err := b.Eval(`(selector, text) => document.readyState === "complete" &&
			!!document.querySelector(selector)?.innerText.toLowerCase().includes(text.toLowerCase())`, selector, text)
		return err == nil && found.Value.Bool()
	})
}

// click uses the mouse alone: rod's own click takes a link's ::after for something that covers it.
func (b tab) click(selector, text string) {
	element := b.MustElementR(selector, text)
	element.MustEval(`() => this.scrollIntoView({ block: "center" })`)
	at := element.MustShape().OnePointInside()
	require.NotNil(b.t, at, "%s is not on the screen", text)
	b.Mouse.MustMoveTo(at.X, at.Y).MustClick(proto.InputMouseButtonLeft)
}

const axeReport = `async () => {
	const { violations } = await axe.run({ resultTypes: ["violations"] });
	return violations.map((v) => v.id + ": " +
		v.nodes.slice(0, 3).map((n) => n.html.slice(0, 150) + " " + n.failureSummary).join("\n")).join("\n");
}`

// audit runs axe-core on each page, wide and light, then as dark on a phone.
// A page must answer with that status and not lead elsewhere, lest another be audited in its place.
func (b tab) audit(status int, paths ...string) {
	b.t.Helper()
	packed, err := os.Open("testdata/axe-core/axe.min.js.gz") // 4.14.1, as published
	require.NoError(b.t, err)
	defer packed.Close()
	plain, err := gzip.NewReader(packed)
	require.NoError(b.t, err)
	axe, err := io.ReadAll(plain)
	require.NoError(b.t, err)
	for _, path := range paths {
		b.visit(path)
		landed := b.MustEval(`() => performance.getEntriesByType("navigation")[0].responseStatus ` +
			`+ " " + location.pathname + location.search`).Str()
		assert.Equal(b.t, fmt.Sprint(status, " ", path), landed)
		_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(b.Page)
		require.NoError(b.t, err)
		for scheme, width := range map[string]int{"light": 1280, "dark": 390} {
			b.MustSetViewport(width, 800, 1, false)
			require.NoError(b.t, proto.EmulationSetEmulatedMedia{
				Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			}.Call(b.Page))
			if report := b.MustEval(axeReport).Str(); report != "" {
				b.t.Errorf("%s, %s:\n%s", path, scheme, report)
			}
			if got := b.MustEval(`() => document.documentElement.scrollWidth`).Int(); got > width {
				b.t.Errorf("%s is %d pixels wide in a window of %d", path, got, width)
			}
		}
	}
}
