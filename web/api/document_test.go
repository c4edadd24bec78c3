package api_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/web/api"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func TestTheDocumentIsCurrent(t *testing.T) {
	const file = "../../docs/openapi.json"
	if *update {
		require.NoError(t, os.WriteFile(file, api.Document(), 0o644))
	}
	saved, err := os.ReadFile(file)
	require.NoError(t, err)
	require.True(t, string(saved) == string(api.Document()),
		"the API has changed: run `go test ./web/api -run Document -update`, and read the difference")
}

// testdata/promised.json is the last release's document. Only a release replaces it.
func TestNoPromiseIsBroken(t *testing.T) {
	t.Parallel()
	promised, err := filepath.Abs("testdata/promised.json")
	require.NoError(t, err)
	compare := func(document string) (string, error) {
		return inTools(t, "tool", "oasdiff", "breaking", "--fail-on", "WARN", "--severity-levels",
			"severity.txt", promised, write(t, "openapi.json", document))
	}
	now := string(api.Document())
	out, err := compare(now)
	require.NoError(t, err, "this would break a client of the last release:\n%s", out)

	out, err = compare(strings.NewReplacer(`"/changes"`, `"/feed"`, `"claimed_fixed_in"`,
		`"claimed_in"`, `"get_facts"`, `"read_facts"`, `"body"`, `"text"`).Replace(now))
	require.Error(t, err)
	for _, change := range []string{"api-path-removed", "claimed_fixed_in", "get_facts", "new-required-request-property"} {
		require.Contains(t, out, change)
	}
}

func TestTheReferencePageIsWhole(t *testing.T) {
	page := openDesk(t, unlimited).get("//api/docs").body
	for _, o := range api.Operations() {
		require.True(t, strings.Contains(page, `id="`+o.OperationID+`"`), o.OperationID)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1) {
		require.True(t, strings.Contains(page, `id="`+link[1]+`"`), link[1])
	}
	require.Empty(t, regexp.MustCompile(`(src|href)="(https?:)?//[^"]*`).FindAllString(page, -1))
}
