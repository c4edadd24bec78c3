package record

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func zipped(tb testing.TB) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{"a.txt": "short", "long": strings.Repeat("x", 5000), "bin": "\x00", "nul\x00": ""} {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o640)
		entry, err := archive.CreateHeader(header)
		require.NoError(tb, err)
		_, err = entry.Write([]byte(content))
		require.NoError(tb, err)
	}
	require.NoError(tb, archive.Close())
	return packed.Bytes()
}

func TestAFileIsDescribedWithinLimits(t *testing.T) {
	require.Equal(t, File{Mode: "2770", Folder: true}, ReadFile(fs.ModeDir|fs.ModeSetgid|0o770, 4096, nil))
	data := zipped(t)
	require.Equal(t, map[string]File{
		"a.txt": {Mode: "0640", Size: 5, Content: "short"}, "long": {Mode: "0640", Size: 5000}, "bin": {Mode: "0640", Size: 1},
	}, ReadFile(0o644, int64(len(data)), data).Entries)
}

func FuzzReadFile(f *testing.F) {
	f.Add(zipped(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := json.Marshal(ReadFile(0o644, int64(len(data)), data))
		require.NoError(t, err)
		require.NotContains(t, strings.ReplaceAll(string(text), `\\`, ""), `\u0000`, "Postgres refuses that")
	})
}
