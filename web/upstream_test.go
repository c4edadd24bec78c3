package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
)

func TestAPulumiReportRunsWithItsUpstreamIssuesScenario(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.publish(badBuild, badBuild)
	put(t, d.store, report)
	require.EqualValues(t, "reproduced", d.settled().Outcome)

	fake := githubtest.New(t)
	fake.Advance(time.Minute) // its issues come after it is added
	fake.Repository("hashicorp/terraform-provider-random").Tags = map[string]string{"v" + badBuild: "abc"}
	repo := fake.Repository("pulumi/pulumi-random")
	repo.Release("v4.13.0", "")
	repo.Submodules = map[string]github.Submodule{"upstream@v4.13.0": {Repository: "hashicorp/terraform-provider-random", Commit: "abc"}}
	const body = "With @pulumi/random v4.13.0, `pulumi up` fails to create a random.RandomPassword.\n\n" +
		"```\nerror: Hash Generation Error\n```\n\nSee hashicorp/terraform-provider-random#1."
	repo.Open("reporter", "random.RandomPassword fails with an error", body)
	repo.Open("reporter", "random.RandomPet fails with an error", strings.ReplaceAll(body, "Password", "Pet"))
	f := &githubsync.Syncer{Store: d.store, GitHub: fake.Client(t)}
	repository, err := f.Add(t.Context(), repo.Name, githubsync.Settings{})
	require.NoError(t, err)
	require.NoError(t, f.Sync(t.Context(), repository.ID, githubsync.SyncOptions{}))
	d.settled()

	page := d.get("/pulumi/pulumi-random/issues/1").text()
	for _, want := range []string{
		"Shows on 3.5.0", "It is the scenario of hashicorp/terraform-provider-random#1, with refresh off",
		"pulumi-random 4.13.0 wraps random 3.5.0 3.5.0 is affected", "hashicorp/terraform-provider-random#1 on this desk Reproduced",
	} {
		require.Contains(t, page, want)
	}
	require.Contains(t, d.get("/pulumi/pulumi-random/issues/2").text(), "Nothing to run", "a link about another resource")
}
