package export_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/live"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// unzipped is a folder whose name needs quoting.
const unzipped = sandbox.Scratch + "/cwd/my downloads"

func entries(t *testing.T, sc scenario.Scenario, opts export.Options) map[string]sandbox.Entry {
	data, err := export.Zip(sc, opts)
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	all := map[string]sandbox.Entry{}
	for _, f := range archive.File {
		r, err := f.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(r)
		require.NoError(t, err)
		e := sandbox.Entry{Path: path.Join(unzipped, f.Name), Content: content, Folder: f.Mode().IsDir()}
		if f.Mode()&fs.ModeSymlink != 0 {
			e.Content, e.Link = nil, string(content)
		}
		all[f.Name] = e
	}
	return all
}

func unzipOn(t *testing.T, engine record.Engine, sc scenario.Scenario, pinned, installed string) machine {
	m := openMachine(t, engine, sc, installed, map[string]string{})
	for _, e := range entries(t, sc, export.Options{Version: pinned}) {
		require.NoError(t, m.Write(e))
	}
	return m
}

func (m machine) record(sc scenario.Scenario) record.Run {
	upload, err := m.Read(unzipped + "/reproduction/record.tar.gz")
	require.NoError(m.t, err)
	run, err := live.Read(bytes.NewReader(upload), sc)
	require.NoError(m.t, err)
	return run
}

func TestTheScriptLeavesARecordThatIsJudged(t *testing.T) {
	for _, row := range []struct {
		bug    string
		engine record.Engine
		good   bool
	}{
		{"error", record.Terraform, false}, {"error", record.Terraform, true}, {"crash", record.Tofu, false},
		{"upgrade", record.Terraform, false}, {"reimport", record.Terraform, false}, {"value", record.Tofu, true},
	} {
		t.Run(row.bug, func(t *testing.T) {
			t.Parallel()
			b := bugs[row.bug]
			version, argument, want := b.bad, "", verdict.Affected
			if row.good {
				version, argument, want = b.good, b.good, verdict.NotAffected
			}
			m := unzipOn(t, row.engine, b.scenario, b.bad, version)
			status, out := m.shell("ENGINE=" + string(row.engine) +
				" sh 'my downloads/reproduction/run.sh' --yes " + argument + " && test ! -e my*/*/work")
			require.Zero(t, status, out)

			run := m.record(b.scenario)
			v := verdict.Judge(b.scenario, run)
			require.Equal(t, want, v.Kind, "%s\n%s", v.Reason, out)
			require.Equal(t, record.Live, v.Evidence)
			require.Equal(t, version, run.Provider.Version)
			require.Equal(t, string(row.engine), run.Engine.Name)
		})
	}
}

func TestARealSecretDoesNotSurviveTheUpload(t *testing.T) {
	t.Parallel()
	sc := on("random", scenario.Symptom{Kind: scenario.WrongValue, Assertion: `can(regex("^[A-Za-z0-9]{30}$", random_password.a.result))`},
		step(scenario.Apply, "resource \"random_password\" \"a\" {\n  length = 30\n  special = false\n}\n\noutput "+
			"\"leak\" {\n  value = \"is ${nonsensitive(random_password.a.result)}\"\n}\n"))
	m := unzipOn(t, record.Terraform, sc, "3.6.1", "3.6.1")
	status, out := m.shell("cd my*/*; echo yes | sh run.sh >../log && sed -n 's/^leak = \"is \\(.*\\)\"/\\1/p' ../log")
	require.Zero(t, status, out)
	require.Len(t, out, 31)

	run := m.record(sc)
	require.Contains(t, run.Steps[0].Commands[1].Output, `leak = "is `)
	require.NotContains(t, asJSON(t, run), out[:30])
	require.Equal(t, verdict.NotAffected, verdict.Judge(sc, run).Kind)
}

func TestTheScriptDoesNothingUnasked(t *testing.T) {
	t.Parallel()
	sc := on("random", scenario.Symptom{Kind: scenario.PerpetualDiff},
		importing(suffix, "random_id.a", "3q2-7wAB"), step(scenario.Apply, suffix))
	m := unzipOn(t, record.Terraform, sc, "3.6.1", "3.6.1")
	for _, row := range []struct {
		line   string
		status int
		says   string
	}{
		{"sh run.sh '1;id'", 2, "usage:"},
		{"ENGINE=absent sh run.sh", 2, "absent is not on PATH"},
		{"echo no | sh run.sh || test -e record.tar.gz", 1, "Apply this plan?"},
		{"sh run.sh --yes", 1, "Nothing was destroyed, because this script did not create random_id.a"},
		{"sh run.sh --yes", 2, "is left from an earlier run"},
	} {
		status, out := m.shell("cd my*/*; " + row.line)
		require.Equal(t, row.status, status, out)
		require.Contains(t, out, row.says)
		require.NotContains(t, out, "Destroying")
	}
}

func TestTheScriptCleansUpAfterAStepThatBreaksDestroy(t *testing.T) {
	t.Parallel()
	sc := on("random", scenario.Symptom{Kind: scenario.Error}, step(scenario.Apply, suffix),
		step(scenario.Apply, suffix+"resource \"random_none\" \"a\" {}\n"))
	m := unzipOn(t, record.Terraform, sc, "3.6.1", "3.6.1")
	status, out := m.shell("sh my*/*/run.sh --yes")
	require.Zero(t, status, out)
	require.Contains(t, out, "Resources: 1 destroyed")
	require.Equal(t, verdict.Untestable, verdict.Judge(sc, m.record(sc)).Kind)
}

func TestAStrangersTextStaysTextInTheScript(t *testing.T) {
	t.Parallel()
	const id = "a'; echo injected$((1+1)) '$(echo injected$((1+1)))\n`echo injected$((1+1))`"
	config := "resource \"random_string\" \"a\" {\n  length = 4\n}\n"
	sc := on("random", scenario.Symptom{Kind: scenario.Error}, importing(config, "random_string.a", id))
	m := unzipOn(t, record.Terraform, sc, "3.6.1", "3.6.1")
	status, out := m.shell("sh my*/*/run.sh")
	require.Zero(t, status, out)
	require.NotContains(t, out, "injected2")
	require.Contains(t, string(m.record(sc).Steps[0].State), asJSON(t, id))
}

func TestZipHoldsTheVariantOfItsVersion(t *testing.T) {
	first := pinned("1.0.0", step(scenario.Apply, "# old\n"))
	first.Variants = []scenario.Variant{{From: "2.0.0", Files: map[string]string{"main.tf": "# new\n"}}}
	second := pinned("", first)
	second.Folders = []string{"empty"}
	sc := on("random", scenario.Symptom{Kind: scenario.PerpetualDiff}, first, second)
	files := entries(t, sc, export.Options{Version: "v2.1", Issue: 7, Title: "a\n# title"})
	for name, want := range map[string]string{
		"step-1/main.tf": "# old", "step-1/versions.tf": `version = "1.0.0"`,
		"step-2/main.tf": "# new", "step-2/versions.tf": `version = "2.1.0"`,
		"README.md": "\n    a # title\n",
	} {
		require.Contains(t, string(files["issue-7/"+name].Content), want)
	}
	require.True(t, files["issue-7/step-2/empty/"].Folder)
	again, err := scenario.Parse(files["issue-7/scenario.json"].Content)
	require.NoError(t, err)
	require.Equal(t, sc.Hash(), again.Hash())
}

func TestTheScriptDestroysNothingThatAnImportAdopted(t *testing.T) {
	const block = "import {\n  to = random_id.a\n  id = \"3q2-7wAB\"\n}\n"
	const spared, asked = "Nothing was destroyed", "This plan deletes something"
	for name, row := range map[string]struct {
		says  string
		steps []scenario.Step
	}{
		"an import block":            {spared, []scenario.Step{step(scenario.Apply, block+suffix)}},
		"an import in place of ours": {spared, []scenario.Step{step(scenario.Apply, suffix), importing(suffix, "random_id.a", "3q2-7wAB")}},
		"a step that destroys":       {asked, []scenario.Step{importing(suffix, "random_id.a", "3q2-7wAB"), step(scenario.Destroy, suffix)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := unzipOn(t, record.Tofu, on("random", scenario.Symptom{Kind: scenario.Error}, row.steps...), "3.6.1", "3.6.1")
			status, out := m.shell("ENGINE=tofu sh my*/*/run.sh --yes")
			require.NotContains(t, out, "Destroying")
			require.Contains(t, out, row.says)
			require.Equal(t, 1, status)
		})
	}
}
