package checkout

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/version"
)

func TestReadingReleases(t *testing.T) {
	made := checkouttest.New(t)
	first := made.Release("v1.0.0", map[string]string{
		"a/thing.go": "acme_thing", "a/thing_test.go": "acme_thing", "a/other.go": "acme_thing_link", "vendor/x/x.go": "acme_thing",
		"docs/thing.md": "one", ".gitattributes": "docs export-ignore",
	})
	made.Release("v1.1.0", map[string]string{"a/thing_test.go": "acme_thing 2", "a/other.go": "acme_thing_link 2", "docs/thing.md": "two"})
	made.Release("1.2.0", map[string]string{"a/thing.go": "acme_thing 2"})
	require.NoError(t, os.Symlink("/etc/passwd", filepath.Join(made.Dir, "docs/link")))
	made.Release("nightly", nil)
	r, ctx := Repository{Dir: made.Dir}, t.Context()

	tags, err := r.Tags(ctx)
	require.NoError(t, err)
	require.Len(t, tags, 3)
	require.Contains(t, tags, Tag{Version: "1.0.0", Commit: first})
	remote, err := Repository{Dir: t.TempDir()}.RemoteTags(ctx, made.Dir)
	require.NoError(t, err)
	require.ElementsMatch(t, tags, remote)

	for ref, want := range map[string]string{"1.0.0": "one", first: "one", "1.2.0": "two", "HEAD": "two"} {
		content, err := r.ReadFile(ctx, ref, "docs/thing.md")
		require.NoError(t, err)
		require.Equal(t, want, string(content))
	}
	for _, missing := range [][2]string{{"9.0.0", "docs/thing.md"}, {"1.0.0", "docs"}, {"HEAD", "docs/link"}, {"--help", "docs/thing.md"}} {
		_, err = r.ReadFile(ctx, missing[0], missing[1])
		require.ErrorIs(t, err, fs.ErrNotExist, missing)
	}
	paths, err := r.Files(ctx, "HEAD", "docs")
	require.NoError(t, err)
	require.Equal(t, []string{"docs/thing.md"}, paths)
	paths, err = r.Grep(ctx, "1.0.0", "acme_thing")
	require.NoError(t, err)
	require.Equal(t, []string{"a/thing.go", "a/thing_test.go"}, paths)

	changed, err := r.Changed(ctx, "acme_thing", []string{"0.9.0", "1.0.0", "1.1.0", "1.2.0"})
	require.NoError(t, err)
	require.Equal(t, []string{"1.2.0"}, changed)
	changed, err = r.Changed(ctx, "acme_nothing", []string{"1.0.0", "1.1.0"})
	require.NoError(t, err)
	require.Empty(t, changed)

	_, err = Repository{Dir: filepath.Join(made.Dir, "a")}.Tags(ctx)
	require.ErrorContains(t, err, "not a git repository")
}

func FuzzParseTags(f *testing.F) {
	f.Add([]byte("aa refs/tags/v1.0.0\nbb refs/tags/v1.0.0^{}\n"))
	f.Add([]byte("bb refs/tags/v1.0.0^{}\n"))
	f.Fuzz(func(t *testing.T, out []byte) {
		for _, tag := range parseTags(out) {
			v, err := version.Parse(tag.Version)
			require.NoError(t, err)
			require.Equal(t, v, tag.Version)
		}
	})
}
