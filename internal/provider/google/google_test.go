package google_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/google"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

type cloud struct{ *google.Simulator }

func newCloud(tb testing.TB) cloud {
	tb.Helper()
	book, err := google.Rules()
	require.NoError(tb, err)
	return cloud{google.New(book)}
}

// send takes "METHOD service/path [BODY]".
func (c cloud) send(line string) backend.Response {
	words := append(strings.SplitN(line, " ", 3), "", "")
	service, path, _ := strings.Cut(words[1], "/")
	u, err := url.Parse("https://" + service + ".googleapis.com/" + path)
	if err != nil {
		u = &url.URL{}
	}
	return c.Answer(backend.Request{Method: words[0], URL: u, Header: http.Header{}, Body: []byte(words[2])})
}

func (c cloud) must(t *testing.T, line string) gjson.Result {
	t.Helper()
	response := c.send(line)
	require.Equal(t, http.StatusOK, response.Status, "%s: %s", line, response.Body)
	return gjson.ParseBytes(response.Body)
}

const (
	repositories = "artifactregistry/v1/projects/p/locations/l/repositories"
	compute      = "compute/compute/v1/projects/p/"
)

func TestAnUpdateChangesOnlyWhatItsMaskNames(t *testing.T) {
	c := newCloud(t)
	made := c.must(t, "POST "+repositories+`?repository_id=r {"description": "a", "labels": {"k": "1"}, "docker_config": `+
		`{"immutableTags": true}}`)
	assert.True(t, made.Get("done").Bool())
	assert.Equal(t, "projects/p/locations/l/repositories/r", made.Get("response.name").Str)
	assert.Equal(t, http.StatusConflict, c.send("POST "+repositories+"?repositoryId=r {}").Status)

	before := cloud{c.Clone()}
	c.must(t, "PATCH "+repositories+`/r?updateMask=labels,docker_config.immutable_tags {"description": "b", "labels": {"other": "2"}}`)
	assert.JSONEq(t, `["a", {"other": "2"}]`, c.must(t, "GET "+repositories+"/r").Get("[description,labels,dockerConfig]").Raw)
	assert.True(t, before.must(t, "GET "+repositories+"/r").Get("dockerConfig.immutableTags").Bool())
	assert.Contains(t, c.send("PATCH "+repositories+"/r?updateMask=colour {}").Gap, "colour")

	c.must(t, "DELETE "+repositories+"/r")
	assert.Equal(t, http.StatusNotFound, c.send("GET "+repositories+"/r").Status)
}

func TestAnObjectInsideARequest(t *testing.T) {
	c := newCloud(t)
	const topic = "pubsub/v1/projects/p/topics/t"
	c.must(t, "PUT "+topic+` {"labels": {"k": "1"}}`)
	c.must(t, "PATCH "+topic+` {"updateMask": "messageRetentionDuration", "topic": {"messageRetentionDuration": "600s"}}`)
	assert.JSONEq(t, `["600s", {"k": "1"}]`, c.must(t, "GET "+topic).Get("[messageRetentionDuration,labels]").Raw)
	assert.Len(t, c.must(t, "GET pubsub/v1/projects/p/topics").Get("topics").Array(), 1)

	email := c.must(t, `POST iam/v1/projects/p/serviceAccounts {"accountId": "a", "serviceAccount": {"displayName": "A"}}`).Get("email").Str
	assert.Equal(t, "A", c.must(t, "GET iam/v1/projects/-/serviceAccounts/"+email).Get("displayName").Str)
}

func TestComputeEngine(t *testing.T) {
	c := newCloud(t)
	operation := c.must(t, "POST "+compute+`zones/z-a/disks {"name": "d", "sizeGb": 20, "sourceImage": "global/images/i"}`)
	assert.Equal(t, "DONE", c.must(t, "GET "+compute+"zones/z-a/operations/"+operation.Get("name").Str).Get("status").Str)
	c.must(t, "POST "+compute+`zones/z-a/disks/d/setLabels {"labels": {"k": "1"}}`)
	const link = "https://www.googleapis.com/compute/v1/projects/p/"
	assert.JSONEq(t, `["20", "READY", "`+link+`global/images/i", "`+link+`zones/z-a", {"k": "1"}]`,
		c.must(t, "GET "+compute+"zones/z-a/disks/d").Get("[sizeGb,status,sourceImage,zone,labels]").Raw)

	require.NoError(t, c.Change("projects/p/zones/z-a/disks/d", scenario.CloudChange{Set: map[string]any{"description": "x"}}))
	assert.Equal(t, "x", c.must(t, "GET "+compute+"zones/z-a/disks/d").Get("description").Str)

	c.must(t, "DELETE "+compute+"global/networks/default")
	assert.Equal(t, http.StatusNotFound, c.send("GET "+compute+"global/networks/default").Status, "what was there beforehand stays deleted")
}

func TestAProjectsPolicyIsFoundByItsNumberToo(t *testing.T) {
	c := newCloud(t)
	const projects = "cloudresourcemanager/v1/projects/"
	number := c.must(t, "GET "+projects+"p").Get("projectNumber").Str
	c.must(t, "POST "+projects+`p:setIamPolicy {"policy": {"bindings": [{"role": "a", "members": ["user:x"]}, {"role": "b"}]}}`)
	assert.JSONEq(t, `["a"]`, c.must(t, "POST "+projects+number+":getIamPolicy {}").Get("bindings.#.role").Raw)
}

func TestWhatIsNotKnownIsAGap(t *testing.T) {
	c := newCloud(t)
	c.must(t, "POST "+compute+`zones/z-a/instances {"name": "i"}`)
	for _, line := range []string{
		"GET nosuchservice/v1/projects/p/things/t",
		"POST " + compute + "zones/z-a/instances/i/simulateMaintenanceEvent",
		"GET " + compute + "global/interconnectLocations",
		"GET " + compute + "zones/z-a/instances?filter=name=other",
	} {
		assert.NotEmpty(t, c.send(line).Gap, line)
	}
}

func TestAnOperatorsRuleAppliesAndOutdatesRuns(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("REPRODESK_RULES_DIR", folder)
	const create = "PUT pubsub/v1/projects/p/topics/t {}"
	run := record.Run{Evidence: record.Simulated, Steps: []record.Step{{Traffic: []record.Exchange{{Rules: newCloud(t).send(create).Rules}}}}}
	assert.True(t, google.Service{}.Fresh(run))
	assert.False(t, google.Service{}.Fresh(record.Run{Evidence: record.Offline}), "a run from before there was a simulator is made again")

	require.NoError(t, os.Mkdir(filepath.Join(folder, "google"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "google", "own.hcl"), []byte(`rule "own" {
		source   = "a test"
		on       = "pubsub/projects/*/topics/*"
		defaults = { "labels.project" = project }
	}`), 0o600))
	assert.Equal(t, "p", newCloud(t).must(t, create).Get("labels.project").Str)
	assert.False(t, google.Service{}.Fresh(run))
}

func FuzzAnswer(f *testing.F) {
	f.Add("PATCH " + repositories + `/r?updateMask=labels.a,.&allowMissing=true {"labels": 1}`)
	f.Add("POST " + compute + `zones/z/instances {"name": "i", "disks": [1]}`)
	f.Add("POST storage/upload/storage/v1/b/b/o?uploadType=multipart x")
	f.Fuzz(func(t *testing.T, line string) {
		assert.GreaterOrEqual(t, newCloud(t).send(line).Status, http.StatusOK)
	})
}
