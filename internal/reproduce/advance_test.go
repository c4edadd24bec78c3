package reproduce_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// table is a Lab with one resource, whose runs are looked up and not made. The
// resource refuses a size of 96 on the versions that are marked "bad".
type table struct {
	// versions are 1.0.0, 1.1.0 and so on, a letter each: b for bad, g for good and f for flaky. A capital must be compiled.
	versions string
	evidence record.Evidence
	server   string
	// page is the resource's documentation, and address that of the block that is refused.
	page, address string
	// suspects is what the provider's changelog would say.
	suspects []string

	mu  sync.Mutex
	ran []string
}

func (*table) Engine(context.Context) (record.Build, error) {
	return record.Build{Name: string(record.Tofu), Version: "1.11.5"}, nil
}

func (l *table) Releases(context.Context, string) (releases []toolchain.Release, _ error) {
	for i, letter := range l.versions {
		releases = append(releases, toolchain.Release{Version: fmt.Sprintf("1.%d.0", i), Compile: letter < 'a', Withdrawn: letter == 'w'})
	}
	return releases, nil
}

func (l *table) letter(release string) (string, error) {
	var minor int
	if _, err := fmt.Sscanf(release, "1.%d.0", &minor); err != nil || minor >= len(l.versions) {
		return "", toolchain.ErrNoBuild
	}
	return strings.ToLower(l.versions[minor : minor+1]), nil
}

func (l *table) Schema(_ context.Context, _, release string) (*tfjson.ProviderSchema, error) {
	_, err := l.letter(release)
	box := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"size": {AttributeType: cty.Number, Optional: true}, "colour": {AttributeType: cty.String, Optional: true},
	}}
	return &tfjson.ProviderSchema{ResourceSchemas: map[string]*tfjson.Schema{"acme_box": {Block: box}, "kubernetes_box": {Block: box}}}, err
}

func (l *table) Run(_ context.Context, sc scenario.Scenario, release string, attempt int) (record.Run, bool, error) {
	letter, err := l.letter(release)
	l.mu.Lock()
	l.ran = append(l.ran, release)
	l.mu.Unlock()
	run := record.Run{Provider: record.Build{Version: release}, Attempt: attempt, Evidence: cmp.Or(l.evidence, record.Local)}
	run.Server = l.server
	for _, step := range sc.Steps {
		commands := []record.Command{{Phase: record.PhasePlan}, {Phase: record.PhaseApply}, {Phase: record.PhaseReplan}}
		if strings.Contains(step.Files[scenario.MainFile], "= 96") && (letter == "b" || letter == "f" && attempt == 1) {
			commands = []record.Command{{Phase: record.PhasePlan, Failed: true,
				Diagnostics: []record.Diagnostic{{Summary: refusal, Address: cmp.Or(l.address, "acme_box.a")}}}}
		}
		state := `{"resources": [{"mode": "managed", "type": "acme_box", "name": "a", "instances": [{"attributes": {"weight": 3}}]}]}`
		run.Steps = append(run.Steps, record.Step{Files: step.Files, Commands: commands, State: json.RawMessage(state)})
		if commands[0].Failed {
			break
		}
	}
	return run, false, err
}

func (l *table) Source(string) lab.Source                    { return l }
func (l *table) Page(context.Context, string, string) string { return l.page }
func (*table) File(context.Context, string, string) string   { return "" }

func (*table) Tests(context.Context, string, string) []string { return nil }
func (l *table) Changes(context.Context, string, string, string) (own, helpers []string) {
	return nil, nil
}

func (l *table) Suspects(context.Context, scenario.Symptom, []string) [][]string {
	return [][]string{l.suspects}
}

const (
	refusal = "The box cannot be made as large as was asked for"
	heading = "# acme_box fails\n\nProvider version: acme/acme 1.1.0\n\n"
	pasted  = "```\nError: " + refusal + "\n```\n"
)

func box(body string) string { return "```hcl\nresource \"acme_box\" \"a\" {\n" + body + "\n}\n```\n" }

func (l *table) advance(t *testing.T, c conclude.Case) conclude.Case {
	t.Helper()
	b := lab.NewBench(l, c.Report, lab.Options{})
	c, err := reproduce.Advance(t.Context(), c, []draft.Drafter{reported.Drafter{}}, b)
	require.NoError(t, err)
	return c
}

func open(t *testing.T, text string) conclude.Case {
	t.Helper()
	parsed, err := thread.Parse([]byte(text))
	require.NoError(t, err)
	return reproduce.Open(parsed, "acme/acme", "")
}

func TestACleanRunOnAnOldServerContradictsNobody(t *testing.T) {
	parsed, err := thread.Parse([]byte(strings.ReplaceAll(heading+box("size = 96")+pasted, "acme", "kubernetes")))
	require.NoError(t, err)
	opened := reproduce.Open(parsed, "hashicorp/kubernetes", "")
	outcomes := map[string]verdict.Outcome{"Kubernetes 1.33.4": verdict.NotReproduced, "Kubernetes 1.21.2": verdict.Inconclusive}
	for server, want := range outcomes {
		end := conclude.Conclude((&table{versions: "ggg", evidence: record.Server, server: server}).advance(t, opened))
		assert.Equal(t, want, end.Outcome, end.Reason)
	}
}

func TestVersionsDifferOnlyIfTheyDoSoEachTime(t *testing.T) {
	for versions, want := range map[string]int{"bg": 1, "fg": 0} {
		opts := lab.Options{Versions: lab.Selection{List: []string{"1.0.0", "1.1.0"}}}
		b := lab.NewBench(&table{versions: versions, page: box("size = 96"), address: "acme_box.example"}, open(t, heading).Report, opts)
		found, err := probe.Resource(t.Context(), b, "acme_box", "size")
		require.NoError(t, err)
		assert.Len(t, found.Findings, want, versions)
	}
}

func TestEveryOutcome(t *testing.T) {
	large := heading + box("size = 96\ncolour = \"red\"") + pasted
	engine := func(v string) string { return "### Terraform Version\n\n" + v + "\n" }
	for name, c := range map[string]struct {
		report  string
		lab     *table
		outcome verdict.Outcome
		reason  string
	}{
		"a fixed bug":           {large, &table{versions: "gbbg"}, verdict.Reproduced, "Introduced in 1.1.0. Fixed in 1.3.0."},
		"a withdrawn fix":       {large, &table{versions: "gbwgg"}, verdict.Reproduced, "Fixed after 1.1.0, by 1.3.0."},
		"on another version":    {large, &table{versions: "ggb"}, verdict.Reproduced, "The reported 1.1.0 itself is not affected."},
		"clean as reported":     {large, &table{versions: "ggg"}, verdict.NotReproduced, "1.1.0 runs without the symptom."},
		"clean when simulated":  {large, &table{versions: "ggg", evidence: record.Simulated}, verdict.Inconclusive, "simulated cloud"},
		"clean with no service": {large, &table{versions: "ggg", evidence: record.Offline}, verdict.Inconclusive, "nothing behind"},
		"clean and abridged":    {heading + box("size = 9\n# ...") + pasted, &table{versions: "gbg"}, verdict.Inconclusive, "only a part"},
		"clean and mended": {heading + box("size = 9,\ncolour = red") + pasted, &table{versions: "gbg"}, verdict.Inconclusive,
			"as they stand"},
		"on a newer engine": {large + engine("1.14.2"), &table{versions: "ggg"}, verdict.Inconclusive,
			"has resource identity, which OpenTofu"},
		"on an older engine": {large + engine("1.9.8"), &table{versions: "ggg"}, verdict.NotReproduced, "runs without"},
		"with an action": {
			heading + box("size = 9\n}\naction \"acme_shake\" \"a\" {") + pasted, &table{versions: "gbg"}, verdict.Inconclusive, "needs actions",
		},
		"flaky":         {large, &table{versions: "gfg"}, verdict.Inconclusive, "flaky"},
		"no such build": {strings.Replace(large, "1.1.0", "1.9.0", 1), &table{versions: "gg"}, verdict.Inconclusive, "has no build here"},
		"no config":     {heading + pasted, &table{versions: "gbg"}, verdict.NeedsInfo, "a small configuration"},
		"no assertion": {heading + box("size = 9") + "The result is the wrong value.", &table{versions: "gbg"}, verdict.NeedsAssertion,
			"weight = 3"},
		"a request": {"# Feature request: support for lids\n\nIt would be nice to add support for lids.", &table{}, verdict.NotABugReport,
			""},
	} {
		end := conclude.Conclude(c.lab.advance(t, open(t, c.report)))
		assert.Equal(t, c.outcome, end.Outcome, "%s: %s", name, end.Reason)
		assert.Contains(t, end.Reason, c.reason, name)
	}
}

func TestProgressTellsOnlyOfVerdictsThatCount(t *testing.T) {
	for body, want := range map[string]verdict.Kind{"size = 96": verdict.NotAffected, "size = 9\n# ...": verdict.Untestable} {
		var mu sync.Mutex
		var told verdict.Strip
		c := open(t, heading+box(body)+pasted)
		b := lab.NewBench(&table{versions: "gbg"}, c.Report, lab.Options{Progress: func(p lab.Progress) {
			mu.Lock()
			defer mu.Unlock()
			if p.Cell != nil {
				told = told.With(*p.Cell)
			}
		}})
		_, err := reproduce.Advance(t.Context(), c, []draft.Drafter{reported.Drafter{}}, b)
		require.NoError(t, err)
		newest, _ := told.Cell("1.2.0")
		require.Equal(t, want, newest.Kind, body)
	}
}

func TestOnlyANamedMaintainerLiftsACaveat(t *testing.T) {
	l := &table{versions: "gbg"}
	c := l.advance(t, open(t, heading+box("size = 9\n# ...")+pasted))
	edited := c.Candidate.Scenario.Clone()
	edited.Steps[0].Files[scenario.MainFile] += "# edited\n"
	c = l.advance(t, c.Edit(edited))
	require.Len(t, c.Candidate.Caveats, 2, "the edit inherits one caveat, and is another")
	for i := range c.Candidate.Caveats {
		require.Equal(t, verdict.Inconclusive, conclude.Conclude(c).Outcome)
		c.Candidate.Caveats[i].LiftedBy = "maintainer"
	}
	require.Equal(t, verdict.NotReproduced, conclude.Conclude(c).Outcome)
}

func TestALiveRecordOutranksTheSimulator(t *testing.T) {
	c := (&table{versions: "gb", evidence: record.Simulated}).advance(t, open(t, heading+box("size = 96")+pasted))
	for kind, want := range map[verdict.Kind]verdict.Outcome{
		verdict.Affected: verdict.Reproduced, verdict.NotAffected: verdict.NotReproduced, verdict.Untestable: verdict.Reproduced,
	} {
		c.Live = verdict.Strip{{Version: "1.1.0", Measured: true, Verdict: verdict.Verdict{Kind: kind, Evidence: record.Live}}}
		assert.Equal(t, want, conclude.Conclude(c).Outcome, kind)
	}
}

func TestOnlyABoundaryIsCompiled(t *testing.T) {
	for _, c := range []struct {
		lab      *table
		fixed    string
		compiled []string
	}{
		{&table{versions: "bBbg"}, "1.3.0", nil},
		{&table{versions: "gBg"}, "1.2.0", []string{"1.1.0"}},
		{&table{versions: "GBBG"}, "1.3.0", []string{"1.0.0", "1.1.0", "1.2.0", "1.3.0"}},
		{&table{versions: "gbBBBBbg"}, "1.7.0", nil},
		{&table{versions: "gbBBBBBBBGGGGGGGGGGGg", suspects: []string{"1.9.0"}}, "1.9.0", []string{"1.8.0", "1.9.0"}},
		{&table{versions: "gbBBBGGGg"}, "1.5.0", []string{"1.4.0", "1.5.0", "1.6.0"}},
		{&table{versions: "gbbBBGGG", suspects: []string{"1.5.0"}}, "1.5.0", []string{"1.4.0", "1.5.0", "1.7.0"}},
	} {
		end := conclude.Conclude(c.lab.advance(t, open(t, heading+box("size = 96")+pasted)))
		assert.Equal(t, c.fixed, end.Fix.Boundaries.FixedIn, c.lab.versions)
		releases, _ := c.lab.Releases(t.Context(), "")
		var compiled []string
		for _, r := range releases {
			if r.Compile && slices.Contains(c.lab.ran, r.Version) {
				compiled = append(compiled, r.Version)
			}
		}
		assert.Equal(t, c.compiled, compiled, c.lab.versions)
	}
}
