package toolchain

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/record"
)

const widgetModule = "module example.com/widget\n\ngo 1.21\n"

func printing(word string) string {
	return "package main\n\nfunc main() { println(" + word + ") }\n"
}

// serveModule puts example.com/words in a module proxy on disk, and returns its lines of go.sum.
func serveModule(t *testing.T) string {
	const mod = "module example.com/words\n"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{"go.mod": mod, "words.go": "package words\n\nconst Word = \"from a module\"\n"} {
		file, err := archive.Create("example.com/words@v1.0.0/" + name)
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	proxy, alone := t.TempDir(), t.TempDir()
	put(t, proxy, "example.com/words/@v/v1.0.0.info", `{"Version": "v1.0.0"}`)
	put(t, proxy, "example.com/words/@v/v1.0.0.mod", mod)
	put(t, alone, "go.mod", mod)
	zipSum, err := dirhash.HashZip(put(t, proxy, "example.com/words/@v/v1.0.0.zip", packed.String()), dirhash.Hash1)
	require.NoError(t, err)
	modSum, err := dirhash.HashDir(alone, "", dirhash.Hash1)
	require.NoError(t, err)
	t.Setenv("GOPROXY", "file://"+proxy)
	t.Setenv("GOSUMDB", "off")
	return "example.com/words v1.0.0 " + zipSum + "\nexample.com/words v1.0.0/go.mod " + modSum + "\n"
}

// The subtests share one compile cache, as Go's runtime takes seconds to compile.
func TestCompilingFromSource(t *testing.T) {
	repository, marker := checkouttest.New(t), filepath.Join(t.TempDir(), "ran")
	repository.Release("v0.1.0", map[string]string{"main.go": printing(`"no module"`)})
	first := repository.Release("v1.0.0", map[string]string{
		"go.mod": widgetModule, "main.go": printing(`"first"`) + "\n//go:generate touch " + marker + "\n",
		"cgo.go": "package main\n\n// #error cgo is on\nimport \"C\"\n",
	})
	repository.Release("v1.1.0", map[string]string{"main.go": printing("undeclared")})
	repository.Release("v1.2.0", map[string]string{"main.go": printing(`"new"`), "go.mod": "module example.com/widget\n\ngo 1.999\n"})
	usesWords := "package main\n\nimport \"example.com/words\"\n\nfunc main() { println(words.Word) }\n"
	repository.Release("v1.3.0", map[string]string{
		"main.go": usesWords, "go.mod": widgetModule + "\nrequire example.com/words v1.0.0\n", "go.sum": serveModule(t),
	})
	repository.Release("v1.4.0", map[string]string{"go.mod": widgetModule + "\nrequire example.com/words v1.9.0\n"})
	repository.Release("v1.5.0", map[string]string{
		"vendor/modules.txt":                "# example.com/words v1.9.0\n## explicit\nexample.com/words\n",
		"vendor/example.com/words/words.go": "package words\n\nconst Word = \"vendored\"\n",
	})
	cfg := Config{Sources: []string{Mirror, Source, Conda}, Mirror: t.TempDir(), CacheDir: t.TempDir(), SourceURL: t.TempDir()}
	cfg.Checkouts = map[string]string{widget: repository.Dir}
	put(t, cfg.Mirror, widget+"/1.2.1/terraform-provider-widget", "mirrored")
	tc := open(t, cfg)
	prints := func(t *testing.T, tc fixture, v string) (string, record.Build) {
		lease, err := tc.Provider(t.Context(), record.Tofu, widget, v)
		require.NoError(t, err)
		defer lease.Release()
		out, err := exec.CommandContext(t.Context(), lease.Path).CombinedOutput()
		require.NoError(t, err)
		return string(bytes.TrimSpace(out)), lease.Build
	}

	t.Run("a release is compiled once, and records its commit", func(t *testing.T) {
		require.False(t, tc.Has(widget, "1.0.0"))
		out, build := prints(t, tc, "1.0.0")
		require.Equal(t, "first", out)
		require.Equal(t, record.Build{Name: widget, Version: "1.0.0", Source: Source, SHA256: build.SHA256, Commit: first}, build)
		require.Contains(t, tc.said.String(), "compiling acme/widget 1.0.0")
		require.NoFileExists(t, marker)
		again := open(t, cfg)
		prints(t, again, "1.0.0")
		require.Empty(t, again.said.String())
		require.True(t, again.Has(widget, "1.0.0"))
		releases, err := tc.Releases(t.Context(), record.Tofu, widget)
		require.NoError(t, err)
		require.Subset(t, releases, []Release{{Version: "1.0.0"}, {Version: "1.1.0", Compile: true}, {Version: "1.2.1"}})
	})
	t.Run("modules are downloaded or vendored", func(t *testing.T) {
		for v, want := range map[string]string{"1.3.0": "from a module", "1.5.0": "vendored"} {
			out, _ := prints(t, tc, v)
			require.Equal(t, want, out)
		}
	})
	t.Run("what does not compile is no build", func(t *testing.T) {
		for v, reason := range map[string]string{
			"0.1.0": "it has no go.mod", "1.1.0": "it does not compile: main.go:3:23: undefined: undeclared",
			"1.2.0": "requires go >= 1.999", "1.4.0": "example.com/words@v1.9.0",
		} {
			_, err := tc.Provider(t.Context(), record.Tofu, widget, v)
			require.ErrorIs(t, err, ErrNoBuild)
			require.ErrorContains(t, err, reason)
		}
	})
	t.Run("a moved tag is compiled anew", func(t *testing.T) {
		repository.Release("v1.0.0", map[string]string{"main.go": printing(`"moved"`)})
		out, _ := prints(t, tc, "1.0.0")
		require.Equal(t, "moved", out)
	})
	t.Run("with no checkout the tag is fetched, and the cache is then trimmed", func(t *testing.T) {
		commit := repository.Release("v2.0.0", map[string]string{"main.go": printing(`"fetched"`)})
		cfg.Checkouts, cfg.CompileCacheSize = nil, 1<<20
		require.NoError(t, os.Mkdir(filepath.Join(cfg.SourceURL, "acme"), 0o755))
		repository.Git("clone", "--bare", ".", filepath.Join(cfg.SourceURL, "acme/terraform-provider-widget"))
		_, before := filesBelow(filepath.Join(cfg.CacheDir, "compile"))
		require.Greater(t, before, cfg.CompileCacheSize)
		remote := open(t, cfg)
		out, build := prints(t, remote, "2.0.0")
		require.Equal(t, []string{"fetched", commit}, []string{out, build.Commit})
		require.True(t, remote.Has(widget, "2.0.0"))
		_, after := filesBelow(filepath.Join(cfg.CacheDir, "compile"))
		require.LessOrEqual(t, after, cfg.CompileCacheSize)
		_, err := remote.Versions(t.Context(), record.Tofu, "acme/absent")
		require.ErrorIs(t, err, ErrUnknownProvider)
	})
}

func TestAReportCannotHaveACommitCompiledByNamingIt(t *testing.T) {
	repository := checkouttest.New(t)
	commit := repository.Release("v1.0.0", map[string]string{"go.mod": widgetModule, "main.go": printing(`"a fork"`)})
	tc := open(t, Config{Sources: []string{Source}, CacheDir: t.TempDir(), Checkouts: map[string]string{widget: repository.Dir}})
	_, err := tc.Provider(t.Context(), record.Tofu, widget, "1.0.1-0.g"+commit[:12])
	require.ErrorIs(t, err, ErrNoBuild)
	require.Empty(t, tc.said.String())
}

func TestByDefaultOnlyACheckoutIsCompiled(t *testing.T) {
	t.Setenv("REPRODESK_SOURCES", "")
	t.Setenv("REPRODESK_CACHE_DIR", t.TempDir())
	t.Setenv("REPRODESK_CHECKOUTS", "Acme/widget="+checkouttest.New(t).Dir)
	cfg, err := ConfigFromEnv()
	require.NoError(t, err)
	tc := open(t, cfg)
	last := tc.sources[len(tc.sources)-1]
	require.Equal(t, Source, last.name())
	require.NotEmpty(t, last.origin(product{record.Tofu, widget}))
	require.Empty(t, last.origin(product{record.Tofu, random}))
}
