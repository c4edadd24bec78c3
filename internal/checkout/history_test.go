package checkout

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/version"
)

func TestAMergedBranchIsOneStepOfTheLine(t *testing.T) {
	made := checkouttest.New(t)
	start := made.Release("v1.2.0", map[string]string{"a.go": "1"})
	made.Git("checkout", "--quiet", "-b", "topic")
	made.Release("inside", map[string]string{"b c.go": "1"})
	made.Git("checkout", "--quiet", "-")
	made.Git("commit", "--quiet", "--allow-empty", "--message", "Nothing (#7)")
	made.Git("merge", "--quiet", "--no-ff", "--message", "Merge pull request #8 from somebody/topic", "topic")
	r, head := Repository{Dir: made.Dir}, made.Git("rev-parse", "HEAD")

	line, err := r.Line(t.Context(), start, head)
	require.NoError(t, err)
	require.Equal(t, []Commit{
		{Hash: start, Subject: "Release v1.2.0"},
		{Hash: made.Git("rev-parse", "HEAD^"), Subject: "Nothing (#7)", PullRequest: 7},
		{Hash: head, Subject: "Merge pull request #8 from somebody/topic", PullRequest: 8, Files: []string{"b c.go"}},
	}, line)

	v, err := r.Version(t.Context(), "HEAD")
	require.NoError(t, err)
	require.Equal(t, "1.2.1-3.g"+head[:12], v)
	require.True(t, version.Less("1.2.0", v) && version.Less(v, "1.2.1"))
	commit, err := r.Commit(t.Context(), v)
	require.NoError(t, err)
	require.Equal(t, head, commit)
	made.Git("tag", head[:12], start)
	_, err = r.Commit(t.Context(), v)
	require.Error(t, err, "a tag that is named like the hash must not stand in for the commit")
}

func TestChangedFilesPointToResourceTypes(t *testing.T) {
	files := map[string]string{
		"go.mod":                         "module example.com/p\n",
		"compute/disk_resource.go":       "package compute\nimport (\n\"example.com/p/all\"\n\"example.com/p/parse\"\n\"sdk.example/disks\"\n)",
		"compute/machine.go":             "package compute\n// @SDKResource(\"cloud_machine\")",
		"compute/helpers.go":             "package compute",
		"compute/registration.go":        `package compute; var _ = []string{"cloud_disk", "cloud_machine", "cloud_a", "cloud_b"}`,
		"other/resource_pet.go":          "package other\nvar _ = req.ProviderTypeName + \"_pet\"",
		"parse/id.go":                    "package parse",
		"all/client.go":                  "package all",
		"vendor/sdk.example/disks/do.go": "package disks",
	}
	for i := range mostSharing {
		files[fmt.Sprintf("many/r%d_resource.go", i)] = "package many\nimport \"example.com/p/all\""
	}
	made := checkouttest.New(t)
	made.Release("v1.0.0", files)
	layout, err := Repository{Dir: made.Dir}.Layout(t.Context(), "1.0.0", "acme/cloud")
	require.NoError(t, err)
	for file, want := range map[string]string{
		"compute/disk_resource.go": "[cloud_disk] 0", "compute/machine.go": "[cloud_machine] 0", "other/resource_pet.go": "[cloud_pet] 0",
		"compute/helpers.go": "[cloud_disk cloud_machine] 0", "parse/id.go": "[cloud_disk] 0", "vendor/sdk.example/disks/do.go": "[cloud_disk] 0",
		"all/client.go": "[] 1", "compute/registration.go": "[] 1", "compute/disk_resource_test.go": "[] 0", "README.md": "[] 0",
	} {
		require.Equal(t, want, fmt.Sprint(layout.Touched([]string{file})), file)
	}
	types, _ := layout.Touched([]string{"compute/helpers.go", "other/resource_pet.go", "compute/machine.go"})
	require.Equal(t, []string{"cloud_pet", "cloud_machine", "cloud_disk"}, types)
}

func FuzzParseLog(f *testing.F) {
	f.Add("\x00abc Subject (#12)\x00\na.go\x00b.go\x00\x00def \x00")
	f.Fuzz(func(t *testing.T, out string) {
		for _, c := range parseLog([]byte(out)) {
			require.GreaterOrEqual(t, c.PullRequest, int32(0))
			require.NotContains(t, c.Files, "")
		}
	})
}
