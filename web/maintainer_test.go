package web_test

import (
	"archive/zip"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func TestAMaintainerCorrectsAndRedoes(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.publish(badBuild, badBuild)
	d.publish(goodBuild, goodBuild)
	put(t, d.store, report)
	require.Equal(t, fix.Verified, d.settled().FixStatus)
	page := d.get("/issues/1")
	for _, want := range []string{
		"Minimal reproduction", "Fixed in 3.5.1", "Measured on 3.5.0", "Pasted in the thread", "Before and after reduction",
	} {
		require.Contains(t, page.text(), want)
	}

	require.Regexp(t, `(?s)data-copy="\*\*Reproduced.\*\* Fixed in 3.5.1.*\| 3.5.0 \| affected \|.*random_password`, page.body, "the reply")

	t.Log("downloads")
	config := d.get("/issues/1/file?step=1&name=main.tf").body
	require.Contains(t, config, `resource "random_password" "long"`)
	require.NotContains(t, config, "random_pet")
	require.Contains(t, d.get("/issues/1/runs/1").body, "$ tofu")
	require.Contains(t, d.get("/issues/1/export/test.go").body, "func Test")
	archive := d.get("/issues/1/export/scenario.zip").body
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	require.NotEmpty(t, files.File)
	require.Contains(t, d.get("/issues/1?version=3.5.1&beside=3.5.0").text(), "Measured on 3.5.1")

	t.Log("a live record joins the strip")
	uploadsALiveRecord(t, d)

	t.Log("running again repeats nothing; a discarded verdict is made anew")
	runs := d.count("runs")
	d.submit(page, "/issues/1/run")
	d.settled()
	require.Equal(t, runs, d.count("runs"))
	d.submit(page, "/issues/1/redo", "version", goodBuild)
	require.Equal(t, fix.Verified, d.settled().FixStatus)
	require.Equal(t, []int{2, runs + 2}, []int{d.count("runs WHERE discarded_by = 'maintainer' AND version = '3.5.1'"), d.count("runs")})

	t.Log("an edit that is refused, or that comes second, loses nothing")
	const edit, short = "/issues/1/edit", "resource \"random_password\" \"long\" {\n  length = 8\n}\n"
	editor := d.get(edit)
	require.Contains(t, d.submit(editor, edit, "do", "save").text(), "Nothing has changed")
	broken := d.submit(editor, edit, "do", "save", "file-0-0", "resource \"half")
	require.Equal(t, http.StatusUnprocessableEntity, broken.StatusCode)
	require.Equal(t, "resource \"half", broken.form(t, edit).Get("file-0-0"))
	require.Contains(t, d.submit(editor, edit, "do", "add").form(t, edit), "file-1-0")
	asJSON := d.submit(editor, edit, "do", "json")
	require.Contains(t, d.submit(asJSON, edit, "do", "save", "json", "{").text(), "JSON")
	d.submit(broken, edit, "do", "save", "file-0-0", short)
	second := d.submit(editor, edit, "do", "save", "file-0-0", short+"# mine")
	require.Equal(t, http.StatusConflict, second.StatusCode)
	require.Contains(t, second.form(t, edit).Get("file-0-0"), "# mine")
	require.Equal(t, verdict.Inconclusive, d.settled().Outcome, "an edited scenario is not the reporter's")

	t.Log("a new fact in the thread does not overwrite a person's scenario")
	put(t, d.store, strings.Replace(report, "96", "99", 1), thread.Post{Text: "Any news?"})
	require.EqualValues(t, 2, d.settled().Revision)
	require.Equal(t, short, d.get("/issues/1/file?step=1&name=main.tf").body)

	t.Log("going back finds the old runs")
	runs = d.count("runs")
	d.submit(d.get("/issues/1/revisions"), "/issues/1/revert")
	require.Equal(t, fix.Verified, d.settled().FixStatus)
	require.Equal(t, runs, d.count("runs"))
}

func TestACleanRunThatProvesNothingIsNotDrawnAsHealthy(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.publish(badBuild, badBuild)
	put(t, d.store, "# A pet has a diff on every plan\n\nProvider version 3.5.0, on Windows. Each plan shows a change. "+
		"This is a part of our configuration:\n\n```hcl\nresource \"random_pet\" \"a\" {\n  ...\n  length = 2\n}\n```\n")
	require.Equal(t, verdict.Inconclusive, d.settled().Outcome)
	text := d.get("/issues/1").text()
	require.Regexp(t, `Measured on 3\.5\.0\s*Untestable`, text)
	require.Contains(t, text, "this scenario has never shown the bug")
}
