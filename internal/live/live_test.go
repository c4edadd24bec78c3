package live_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/live"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Records that the real script leaves are read in package export's tests. These
// are written by hand, to be damaged and to hold a cloud's secrets.

const config = "resource \"acme_box\" \"a\" {\n  name = \"one\"\n  size = 1\n}\n"

var drifting = scenario.Scenario{
	Format: scenario.Format, Provider: "acme/acme",
	Steps:   []scenario.Step{{Action: scenario.Apply, Files: map[string]string{"main.tf": config}}},
	Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Address: "acme_box.a", Attributes: []string{"size"}},
}

const (
	key          = "Wombat-Staple-Harbour"
	late         = "only-after-apply"
	subscription = "5f2b8c1e-93a4-4d7e-b6f0-2a9c4e81d3b7"
	account      = "493817265041"
)

func recordOf(sc scenario.Scenario) map[string]string {
	return map[string]string{
		"scenario": sc.Hash() + "\n", "started": "2026-01-02T03:04:05Z\n", "finished": "",
		"step-1/version.txt":   "Terraform v1.9.8\non darwin_arm64\n+ provider registry.terraform.io/acme/acme v2.1.0\n",
		"step-1/files/main.tf": config, "step-1/files/mine.auto.tfvars": "v = \"from-the-shell\"",
		"step-1/state.json": `{"resources":[{"mode":"managed","type":"acme_box","name":"a","instances":[{"schema_version":0,` +
			`"private":"c2VjcmV0","attributes":{
			"id":"/subscriptions/` + subscription + `/box","arn":"arn:aws:iam::` + account + `:role/a","size":9007199254740993,
			"unlock":"` + key + `","url":"https://x/?k=` + key + `","doors":[{"code":"` + late + `"}]}}]}]}`,
		"step-1/1-plan.status": "0\n", "step-1/2-apply.status": "0\n", "step-1/3-replan.status": "0\n",
		"step-1/1-plan.json": `{"format_version":"1.2","variables":{"v":{"value":"from-the-shell"}},` +
			`"resource_changes":[{"type":"acme_box","name":"a",
			"change":{"actions":["create"],"after_sensitive":{"doors":[{"code":true}]}}}]}`,
		"step-1/2-apply.out": "\x1b[1macme_box.a: Creation complete [id=/subscriptions/" + subscription + "/box] " + key + " in " + account +
			"\x00\xff\n",
		"step-1/3-replan.json": `{"format_version":"1.2","resource_changes":[{"address":"acme_box.a","mode":"managed",` +
			`"type":"acme_box","name":"a","change":{"actions":["update"],
			"before":{"size":2,"unlock":"` + key + `"},"after":{"size":1,"unlock":"` + key + `"},"before_sensitive":{"unlock":true}}}]}`,
	}
}

func tarOf(t testing.TB, prefix string, files map[string]string) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for name, content := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: prefix + name, Size: int64(len(content)), Mode: 0o600}))
		_, err := io.WriteString(archive, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

func pack(t testing.TB, files map[string]string) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, err := w.Write(tarOf(t, "record/", files))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestARecordIsRedactedAndStillJudged(t *testing.T) {
	run, err := live.Read(bytes.NewReader(pack(t, recordOf(drifting))), drifting)
	require.NoError(t, err)
	require.Equal(t, record.Build{Name: "acme/acme", Version: "2.1.0", Source: live.Source}, run.Provider)
	require.Equal(t, verdict.Affected, verdict.Judge(drifting, run).Kind)

	stored, err := json.Marshal(run)
	require.NoError(t, err)
	for _, secret := range []string{key, late, subscription, account, "from-the-shell", "c2VjcmV0", `\u0000`, `\u001b`} {
		require.NotContains(t, string(stored), secret)
	}
	require.Contains(t, string(stored), "9007199254740993")
	replan, _ := run.Steps[0].Command(record.PhaseReplan)
	changes, err := replan.Changes()
	require.NoError(t, err)
	require.Equal(t, []string{"size"}, changes[0].Paths, "a secret that did not change still has not")
}

func TestAVerdictThatRestsOnASecretIsNone(t *testing.T) {
	sc := drifting.Clone()
	sc.Symptom = scenario.Symptom{Kind: scenario.WrongValue, Assertion: `can(regex("Staple", acme_box.a.unlock))`}
	run, err := live.Read(bytes.NewReader(pack(t, recordOf(sc))), sc)
	require.NoError(t, err)
	v := verdict.Judge(sc, run)
	require.Equal(t, verdict.Untestable, v.Kind)
	require.Contains(t, v.Reason, "redaction")
}

func TestARecordAsPeoplePackIt(t *testing.T) {
	files := recordOf(drifting)
	fromMac := maps.Clone(files)
	fromMac["step-1/files/._main.tf"] = "\x00\x05"
	fromMac["step-1/files/main.tf"] = "provider \"acme\" {\r\n  region = \"mine\"\r\n}\r\n" + strings.ReplaceAll(config, "one", "free-name")
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, content := range files {
		w, err := archive.Create(strings.ReplaceAll("issue-7/record (1)/"+name, "/", `\`))
		require.NoError(t, err)
		_, err = io.WriteString(w, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	for _, upload := range [][]byte{pack(t, fromMac), tarOf(t, "./", files), zipped.Bytes()} {
		run, err := live.Read(bytes.NewReader(upload), drifting)
		require.NoError(t, err)
		require.Equal(t, verdict.Affected, verdict.Judge(drifting, run).Kind)
	}
}

func TestARefusedRecordSaysWhy(t *testing.T) {
	with := func(name, content string) []byte {
		files := recordOf(drifting)
		if files[name] = content; content == "" {
			delete(files, name)
		}
		return pack(t, files)
	}
	whole := pack(t, recordOf(drifting))
	for _, row := range []struct {
		upload []byte
		want   string
	}{
		{nil, "the file is empty"},
		{[]byte("Plan: 1 to add"), "no archive"},
		{whole[:len(whole)-4], "damaged"},
		{make([]byte, live.MaxUpload+1), "too large"},
		{with("step-1/2-apply.out", strings.Repeat("x", 33<<20)), "too large"},
		{with("scenario", ""), "this is not a record"},
		{with("scenario", "abc"), "another scenario"},
		{with("finished", ""), "interrupted"},
		{with("step-1/version.txt", "OpenTofu v1.8.0\n"), "names no version of acme/acme"},
		{with("step-1/3-replan.status", ""), "its replan is missing"},
		{with("step-1/3-replan.json", "{}"), "its replan has no JSON"},
		{with("step-1/state.json", "{"), "state is not JSON"},
		{with("step-1/1-plan.out", "Warning: Provider development overrides are in effect"), "dev_overrides"},
		{with("step-1/files/main.tf", strings.ReplaceAll(config, "size = 1", "size = 2")), "differs from the scenario's at acme_box.a.size"},
		{with("step-1/files/more.tf", "resource \"acme_box\" \"b\" {}\n"), "differs from the scenario's at acme_box.b"},
		{with("step-1/files/override.tf", config), "that a scenario cannot have"},
	} {
		_, err := live.Read(bytes.NewReader(row.upload), drifting)
		require.ErrorContains(t, err, row.want)
	}
}

func FuzzRead(f *testing.F) {
	files := recordOf(drifting)
	f.Add("step-1/state.json", files["step-1/state.json"])
	f.Add("step-1/3-replan.json", files["step-1/3-replan.json"])
	f.Add("", string(tarOf(f, "record/", files)))
	f.Fuzz(func(t *testing.T, name, content string) {
		upload, files := []byte(content), recordOf(drifting)
		if _, known := files[name]; known {
			files[name] = content
			upload = tarOf(t, "record/", files)
		}
		if run, err := live.Read(bytes.NewReader(upload), drifting); err == nil {
			_, err = json.Marshal(run)
			require.NoError(t, err)
		}
	})
}
