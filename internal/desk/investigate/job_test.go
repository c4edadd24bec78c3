package investigate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/commits/commitstest"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestOnlyASamplesProviderIsClonedWithNoRepositoryOrCheckout(t *testing.T) {
	host, cache, db, git := t.TempDir(), t.TempDir(), storetest.New(t), checkouttest.New(t)
	git.Release("v1.0.0", commitstest.Files(t, true))
	git.Git("clone", "--quiet", "--bare", ".", filepath.Join(host, "acme", "terraform-provider-widget"))
	// With a cache of its own and no conda-forge, the sandbox must be on PATH.
	bwrap, err := runnertest.Toolchain(t).Program(t.Context(), "bubblewrap", "bwrap")
	require.NoError(t, err)
	t.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Dir(bwrap))
	builds, err := toolchain.New(toolchain.Config{Sources: []string{toolchain.Source}, CacheDir: cache, SourceURL: host})
	require.NoError(t, err)

	for clones, title := range []string{"A stranger's report", "A sample"} {
		report, err := thread.Parse([]byte("# " + title + "\n\n" + commitstest.Report))
		require.NoError(t, err)
		stored, err := ingest.Import(t.Context(), db, report, ingest.Options{Sample: clones == 1})
		require.NoError(t, err)
		var id int64
		require.NoError(t, db.InTx(t.Context(), func(tx *store.Tx) (err error) {
			row := store.AddInvestigationParams{Kind: workflow.Blame, Provider: commitstest.Provider, BugID: &stored.BugID}
			id, err = tx.Investigate(t.Context(), row)
			return err
		}))
		require.NoError(t, (&investigate.Worker{Store: db, Toolchain: builds}).Run(t.Context(), id))
		cloned, _ := os.ReadDir(filepath.Join(cache, "repositories"))
		require.Len(t, cloned, clones, title)
	}
}
