package api_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/web"
)

const (
	followed     = "hashicorp/terraform-provider-random"
	followedPath = "/repositories/" + followed
)

// listedBuilds is all that an estimate asks of the toolchain.
type listedBuilds []string

func (b listedBuilds) Versions(context.Context, record.Engine, string) ([]string, error) {
	return b, nil
}
func (listedBuilds) Has(_, _ string) bool { return false }

// connected is an admin's desk beside a fake GitHub, whose one repository has one old issue.
type connected struct {
	desk
	github *githubtest.Server
	repo   *githubtest.Repository
	syncer *githubsync.Syncer
}

func openConnected(t *testing.T) connected {
	t.Helper()
	var c connected
	c.desk = openDesk(t, unlimited, func(cfg *web.Config) {
		c.github, c.syncer = githubtest.New(t), cfg.Desk.Syncer
		c.syncer.GitHub = c.github.Client(t)
	}).as("admin", "admin")
	c.github.Advance(-time.Hour)
	c.repo = c.github.Repository(followed)
	c.repo.Open("reporter", "Long passwords fail", report)
	return c
}

// follow adds the repository, and does its first sync in a worker's place.
func (c connected) follow() connected {
	require.Equal(c.t, followed, c.want(202, "POST", "/repositories", object{"name": followed}).at("name"))
	require.NoError(c.t, c.syncer.Sync(c.t.Context(), 1, githubsync.SyncOptions{}))
	return c
}

func TestARepositoryAndItsBacklog(t *testing.T) {
	d := openConnected(t).follow()
	require.Equal(t, `[["`+followed+`",1]]`, d.get("/repositories").at("items.#.[name,issues]"))
	settings := object{"provider": "hashicorp/random", "engine": "tofu", "version_floor": "3.0.0"}
	require.Equal(t, "3.0.0", d.want(200, "PUT", followedPath+"/settings", settings).at("settings.version_floor"))
	d.sql("DELETE FROM river_job")
	d.want(204, "POST", followedPath+"/sync", nil)
	require.Equal(t, `["tend"]`, d.get("/jobs").at("items.#.kind"))

	const backlog = followedPath + "/backlog"
	require.Equal(t, "[1,2]", d.get(backlog).at("[bugs,downloads,pass]"))
	d.want(409, "POST", backlog+"/accept", object{"bugs": 0})
	d.want(204, "POST", backlog+"/accept", object{"bugs": 1})
	d.want(204, "POST", backlog+"/pause", nil)
	require.Equal(t, `["admin (token)",1,true]`, d.get(backlog).at("pass.[accepted_by,bugs,paused]"))
	d.want(204, "POST", backlog+"/resume", nil)
	require.Equal(t, "false", d.get(backlog).at("pass.paused"))

	d.want(204, "DELETE", followedPath, nil)
	d.want(404, "GET", followedPath, nil)
	d.want(404, "GET", "/issues/1", nil)
}

func TestWriteBackSettings(t *testing.T) {
	d := openConnected(t).follow()
	d.sql("UPDATE bugs SET outcome = 'needs_info', reason = 'The configuration is missing.'")
	const path = followedPath + "/write-back"
	set := func(status int, mode string) answer {
		return d.want(status, "PUT", path, object{
			"mode": mode, "site": "https://desk.example.com/", "labels": object{"needs_info": "waiting-response"},
		})
	}
	require.Equal(t, `["off",[]]`, d.get(path).at("[settings.mode,preview,on_since]"))
	require.Contains(t, set(422, "on").body, "Look at the preview")
	require.Contains(t, set(422, "loud").body, "off, preview or on")
	require.Contains(t, d.want(422, "PUT", path, object{"mode": "preview", "labels": object{"nice": "x"}}).body, "stands for one of")

	preview := set(200, "preview")
	require.Equal(t, `[[1,true,["waiting-response"]]]`, preview.at("preview.#.[number,posts,labels]"))
	require.Contains(t, preview.at("preview.0.summary"), "https://desk.example.com/issues/1")
	require.Contains(t, preview.at("preview.0.call"), "@reporter")
	require.Empty(t, preview.at("on_since"))
	require.NotEmpty(t, set(200, "on").at("on_since"))
	require.Equal(t, "on", d.want(200, "PUT", path, d.get(path).at("settings")).at("settings.mode"), "what is read can be sent back")
	d.as("maintainer", "triage").want(403, "GET", path, nil)
	require.JSONEq(t, `{"mode": "off"}`, set(200, "off").at("settings"))
}

func TestADeliveryIsReplayed(t *testing.T) {
	d := openConnected(t).follow()
	payload := d.repo.Payload(t, github.Event{Action: "opened", Issue: d.repo.Open("reporter", "Another", report)})
	_, err := d.syncer.Receive(t.Context(), githubsync.Delivery{GUID: "first", Event: "issues", Payload: payload})
	require.NoError(t, err)
	d.sql("UPDATE deliveries SET state = 'failed'")
	require.Equal(t, `[[1,"first","issues"]]`, d.get("/deliveries?state=failed").at("items.#.[id,guid,event]"))
	d.want(204, "POST", "/deliveries/1/replay", nil)
	require.Equal(t, `["queued"]`, d.get("/deliveries").at("items.#.state"))
	require.NoError(t, d.syncer.Apply(t.Context(), 1))
	require.Equal(t, `["applied"]`, d.get("/deliveries").at("items.#.state"))
}

func TestImportByURLAndALiveRecord(t *testing.T) {
	d := openConnected(t)
	imported := d.want(202, "POST", "/imports", object{"url": d.github.URL + "/" + followed + "/issues/1"})
	require.Equal(t, `[1,"`+followed+`",1,"Long passwords fail"]`, imported.at("[id,repository,number,title]"))

	const config = "resource \"random_password\" \"db\" {\n  length = 96\n}\n"
	d.want(200, "PUT", "/issues/1/scenario", object{"scenario": applying(config), "base_revision": 0})
	var sc scenario.Scenario
	require.NoError(t, json.Unmarshal([]byte(d.get("/issues/1/scenario").at("scenario")), &sc))
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for name, text := range map[string]string{
		"scenario": sc.Hash(), "started": "2026-01-01T00:00:00Z", "finished": "",
		"step-1/version.txt":   "OpenTofu v1.11.5\n+ provider registry.opentofu.org/hashicorp/random v3.5.0\n",
		"step-1/files/main.tf": config, "step-1/1-plan.status": "0", "step-1/1-plan.json": `{"format_version": "1.2"}`,
		"step-1/2-apply.status": "1",
		"step-1/2-apply.err": "Error: Hash Generation Error\n\n  with random_password.db,\n  on " +
			"main.tf line 1, in resource \"random_password\" \"db\":\n" +
			"   1: resource \"random_password\" \"db\" {\n\nWhile attempting to generate a hash from the password an error occurred.\n\n" +
			"Verify that the state contains a populated 'result' field, using 'terraform\nstate show', and retry the operation\n\n" +
			"Original Error: bcrypt: password length exceeds 72 bytes\n",
	} {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: "record/" + name, Size: int64(len(text)), Mode: 0o600}))
		_, err := archive.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipper.Close())

	d.want(200, "POST", "/issues/1/live", packed.String(), "Content-Type", "application/gzip")
	require.Equal(t, `["affected","measured","live"]`, d.get("/issues/1/versions/3.5.0").at("[answer,basis,evidence]"))
	d.want(200, "DELETE", "/issues/1/live/3.5.0", nil)
	require.NotEqual(t, "measured", d.get("/issues/1/versions/3.5.0").at("basis"))
}

func TestACaveatIsShownAndLifted(t *testing.T) {
	d := openDesk(t, unlimited).as("maintainer", "triage")
	d.put("acme/open", 1, "A bug")
	d.sql("UPDATE bugs SET provider = 'hashicorp/random'")
	sc := applying(`resource "random_pet" "a" {}`)
	sc["symptom"] = object{"kind": "error"}
	d.want(200, "PUT", "/issues/1/scenario", object{"scenario": sc, "base_revision": 0})
	d.sql(`UPDATE scenarios SET caveats = '[{"kind": "cut", "text": "A block was left out."}]'`)
	d.sql(`UPDATE bugs SET work = 'idle', search = '{"ended": true, "tried": ["A longer name."]}'`)
	require.Equal(t, `["A longer name."]`, d.get("/issues/1").at("tried"))
	require.Regexp(t, `(?s)A block was left out.*/caveats/0/lift.*A longer name`, d.get("//issues/1").body)

	d.want(409, "POST", "/issues/1/caveats/0/lift", object{"base_revision": 7})
	d.want(422, "POST", "/issues/1/caveats/1/lift", object{"base_revision": 1})
	d.want(200, "POST", "/issues/1/caveats/0/lift", object{"base_revision": 1})
	require.Contains(t, d.get("/issues/1/scenario").at("caveats.0.lifted_by"), "maintainer")
	require.Contains(t, d.get("//issues/1").body, "Lifted by")
}
