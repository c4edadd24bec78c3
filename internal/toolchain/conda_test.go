package toolchain

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

const random = "hashicorp/random"

func TestCondaForge(t *testing.T) {
	reg := newFakeRegistry(t)
	cfg := reg.config()
	cfg.Sources = []string{Conda, Registry}
	tc := open(t, cfg)

	// The first keeps its binary under bin/, the second under plugins/.
	for _, v := range []string{"2.2.0", "3.5.0"} {
		lease, err := tc.Provider(t.Context(), record.Tofu, random, v)
		require.NoError(t, err)
		data, err := os.ReadFile(lease.Path)
		require.NoError(t, err)
		require.Equal(t, record.Build{Name: random, Version: v, Source: Conda, SHA256: digest(string(data))}, lease.Build)
		require.True(t, strings.HasPrefix(string(data), "\x7fELF") && strings.Contains(string(data), "random_shuffle"))
		lease.Release()
	}
	require.Zero(t, reg.count(""), "a build that conda-forge has causes no call to the registry")
	require.NoError(t, filepath.WalkDir(tc.CacheDir(), func(path string, e fs.DirEntry, err error) error {
		require.NotContains(t, e.Name(), "terraform-provider", "micromamba's copy stayed at %s", path)
		return err
	}))

	bwrap, err := tc.Program(t.Context(), "bubblewrap", "bwrap")
	require.NoError(t, err)
	require.FileExists(t, bwrap)
	_, err = tc.Program(t.Context(), "--help", "x")
	require.ErrorContains(t, err, "not the name of a conda package")

	t.Setenv("PATH", "")
	versions, err := tc.Versions(t.Context(), record.Tofu, random)
	require.NoError(t, err)
	require.Subset(t, versions, []string{"2.2.0", "3.5.0", "3.9.0"})
	lease, err := tc.Provider(t.Context(), record.Terraform, random, "3.5.0")
	require.NoError(t, err, "a warm lookup needs no micromamba")
	lease.Release()
	_, err = tc.Program(t.Context(), "bubblewrap", "bwrap")
	require.NoError(t, err)
	_, err = tc.Engine(t.Context(), record.Tofu)
	require.ErrorContains(t, err, "micromamba is not on PATH")
}

func TestAListedPackageThatDoesNotInstall(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "missing":
			http.NotFound(w, r)
		case "busy":
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
		case "cut":
			panic(http.ErrAbortHandler)
		default:
			_, _ = w.Write([]byte("no package"))
		}
	}))
	t.Cleanup(server.Close)
	for channel, lasting := range map[string]bool{"missing": true, "corrupt": true, "busy": false, "cut": false} {
		t.Run(channel, func(t *testing.T) {
			t.Parallel()
			r := release{
				Version:  "1.0.0",
				Location: server.URL + "/" + channel + "/linux-64/terraform-provider-random-1.0.0-0.conda",
				SHA256:   digest("package"),
			}
			tc := open(t, Config{Sources: []string{Conda}})
			_, err := tc.install(t.Context(), tc.conda, product{record.Tofu, random}, r)
			require.ErrorContains(t, err, "micromamba: ")
			if lasting {
				require.ErrorIs(t, err, ErrNoBuild)
			} else {
				require.NotErrorIs(t, err, ErrNoBuild)
			}
		})
	}
}

func TestCondaAnswersOnlyForTheOwner(t *testing.T) {
	for typ, owner := range condaNamespaces {
		require.Equal(t, "terraform-provider-"+typ, condaPackage(product{provider: owner + "/" + typ}))
		require.Empty(t, condaPackage(product{provider: owner + "/random"}))
		require.Empty(t, condaPackage(product{provider: "fork/" + typ}))
	}
}

const condaSearch = `{"result":{"pkgs":[
	{"name":"p","version":"1.0.0","url":"first","build_number":0},
	{"name":"p","version":"1.0.0","url":"rebuilt","build_number":1},
	{"name":"p","version":"2.0.0_rc1","url":"candidate"},
	{"name":"p","version":"2021a"},
	{"name":"p-extra","version":"3.0.0"}]}}`

func TestTheLatestPackagingOfAVersionComesFirst(t *testing.T) {
	releases, err := parseCondaSearch([]byte(condaSearch), "p")
	require.NoError(t, err)
	require.Equal(
		t,
		[]release{{Version: "1.0.0", Location: "rebuilt"}, {Version: "1.0.0", Location: "first"}, {Version: "2.0.0-rc1", Location: "candidate"}},
		releases,
	)
}

func FuzzCondaSearch(f *testing.F) {
	f.Add([]byte(condaSearch))
	f.Fuzz(func(t *testing.T, out []byte) {
		releases, _ := parseCondaSearch(out, "p")
		for _, r := range releases {
			require.NotContains(t, r.Version, "/")
		}
	})
}
