package lab

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

const random = "hashicorp/random"

func sandboxWith(t *testing.T, cfg toolchain.Config, opts Options) *Sandbox {
	tc, err := toolchain.New(cfg)
	require.NoError(t, err)
	r, err := runner.New(t.Context(), tc)
	require.NoError(t, err)
	return &Sandbox{Runner: r, Options: opts}
}

func TestWithoutGitAPageIsReadOnceThroughTheRepositorysFiles(t *testing.T) {
	const example = "resource \"random_id\" \"a\" {\n}\n"
	var asked []string
	opts := Options{Files: func(_ context.Context, path string) (string, error) {
		switch asked = append(asked, path); path {
		case "docs/resources/id.md":
			return "```shell\r\nterraform import\r\n```\r\n\r\n```terraform\n" + example + "```\n", nil
		case "website/docs/r/pet.html.markdown":
			return "", errors.New("GitHub failed")
		}
		return "", fs.ErrNotExist
	}}
	b := NewBench(sandboxWith(t, toolchain.Config{Sources: []string{toolchain.Conda}}, opts), report.Report{}, opts)
	assert.Empty(t, b.Page(t.Context(), random, "x_../../id", "3.5.0"))
	assert.Empty(t, asked)
	for range 2 {
		assert.Equal(t, []string{example}, Examples(b.Page(t.Context(), random, "random_id", "3.5.0"), "random_id"))
	}
	assert.Len(t, asked, 2)
	assert.Empty(t, b.Page(t.Context(), random, "random_pet", "3.5.0"))
	assert.Len(t, asked, 3, "only a missing page leads to the next path")
}

func TestWithNoCheckoutEachReleaseIsFetchedOnce(t *testing.T) {
	made, host := checkouttest.New(t), t.TempDir()
	made.Release("v1.0.0", map[string]string{
		"docs/resources/id.md": "one", "p/resource_id.go": "random_id\nold\n", "p/resource_id_test.go": `"random_id"`, "p/helper.go": "a\n",
	})
	made.Release("v1.1.0", map[string]string{"docs/resources/id.md": "two", "p/resource_id.go": "random_id\nnew\n", "p/helper.go": "b\n"})
	for _, owner := range []string{"hashicorp", "stranger"} {
		require.NoError(t, os.Mkdir(filepath.Join(host, owner), 0o700))
		require.NoError(t, os.Symlink(made.Dir, filepath.Join(host, owner, "terraform-provider-random")))
	}
	cfg := toolchain.Config{Sources: []string{toolchain.Conda, toolchain.Source}, SourceURL: host, CacheDir: t.TempDir()}
	s, ctx := sandboxWith(t, cfg, Options{}), t.Context()

	assert.Equal(t, "one", s.Source(random).Page(ctx, "random_id", "1.0.0"))
	own, helpers := s.Source(random).Changes(ctx, "random_id", "1.0.0", "1.1.0")
	require.Len(t, own, 1)
	require.Len(t, helpers, 1)
	assert.Contains(t, own[0], "\n-old\n+new")
	assert.Contains(t, helpers[0], "\n-a\n+b")
	assert.Empty(t, s.Source(random).Page(ctx, "random_id", "9.0.0"))
	assert.Empty(t, s.Source("stranger/random").Page(ctx, "random_id", "1.0.0"), "a provider with no profile is not downloaded")

	require.NoError(t, os.RemoveAll(host))
	assert.Equal(t, "two", s.Source(random).Page(ctx, "random_id", "1.1.0"))
	assert.Equal(t, []string{`"random_id"`}, s.Source(random).Tests(ctx, "random_id", "1.0.0"))
}
