package web_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
)

// asLiveRecord lays a real run of one step out as the exported script would have on that version.
func asLiveRecord(t *testing.T, run record.Run, version string) []byte {
	t.Helper()
	files := map[string]string{
		"scenario": run.Scenario, "started": "2026-01-01T00:00:00Z", "finished": "",
		"step-1/version.txt": "OpenTofu v1.11.5\n+ provider registry.opentofu.org/hashicorp/random v" + version + "\n",
	}
	for name, text := range run.Steps[0].Files {
		files["step-1/files/"+name] = text
	}
	for i, c := range run.Steps[0].Commands {
		base := fmt.Sprintf("step-1/%d-%s.", i+1, c.Phase)
		if files[base+"status"], files[base+"out"], files[base+"json"] = "0", c.Output, string(c.Plan); c.Failed {
			files[base+"status"], files[base+"out"], files[base+"err"] = "1", "", c.Output
		}
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for name, text := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: "record/" + name, Size: int64(len(text)), Mode: 0o600}))
		_, _ = archive.Write([]byte(text))
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipper.Close())
	return packed.Bytes()
}

// uploadsALiveRecord takes a desk whose first run shows the bug, and whose fix is verified.
func uploadsALiveRecord(t *testing.T, d *desk) {
	t.Helper()
	var run record.Run
	require.NoError(t, json.Unmarshal([]byte(d.get("/issues/1/runs/1?format=json").body), &run))
	page := d.get("/issues/1")
	require.Contains(t, d.upload(page, "/issues/1/live", "record", []byte("some text")).text(), "The record was not taken")

	page = d.upload(page, "/issues/1/live", "record", asLiveRecord(t, run, "3.6.0"))
	for _, want := range []string{"Broken again", "Recorded by maintainer on a real account"} {
		require.Contains(t, page.text(), want)
	}
	require.Equal(t, "affected measured", d.inVersion("3.6.0"))

	d.post("/issues/1/live/discard", url.Values{"csrf": page.form(t, "/issues/1/live")["csrf"], "version": {"3.6.0"}})
	require.Equal(t, fix.Verified, d.settled().FixStatus)
}
