package verdict_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// These records are written by hand, to reach each rule. internal/reproduce has the real runs.

const (
	noChanges = ""
	trace     = "panic: index out of range [0]\n\ngithub.com/a/terraform-provider-x/p.expand(0x1)\n"
)

func change(actions, before, after, rest string) string {
	return fmt.Sprintf(`{"resource_changes":[{"address":"x_a.one","mode":"managed","type":"x_a","change":{"actions":[%s],`+
		`"before":%s,"after":%s%s}}]}`, actions, before, after, rest)
}

var (
	updatesSize  = change(`"update"`, `{"size":1,"id":"a"}`, `{"size":2}`, `,"after_unknown":{"id":true}`)
	updatesOther = change(`"update"`, `{"other":1}`, `{"other":2}`, "")
	replacesSize = change(`"delete","create"`, `{"size":1}`, `{"size":2}`, `,"replace_paths":[["size"]]`)
	replacesRule = change(`"delete","create"`, `{"size":1}`, `{"size":2}`, `,"replace_paths":[["rule",0,"port"]]`)
)

func files(body string) map[string]string {
	return map[string]string{"main.tf": "resource \"x_a\" \"one\" {\n" + body + "\n}\n"}
}

func applied(body, replan string) record.Step {
	return record.Step{
		Files: files(body),
		State: json.RawMessage(`{"outputs":{"n":{"value":9007199254740993}},"resources":[{"mode":"managed","type":"x_a",` +
			`"name":"one","instances":[{"attributes":{"size":1,"list":[]}}]}]}`),
		Commands: []record.Command{{Phase: record.PhasePlan}, {Phase: record.PhaseApply},
			{Phase: record.PhaseReplan, Plan: json.RawMessage(replan)}},
	}
}

func planned(body, plan string) record.Step {
	return record.Step{Files: files(body), Commands: []record.Command{{Phase: record.PhasePlan, Plan: json.RawMessage(plan)}}}
}

func failed(address, summary, detail, panicText string) record.Step {
	return record.Step{Files: files(""), Commands: []record.Command{{
		Phase: record.PhasePlan, Failed: true, Panic: panicText,
		Diagnostics: []record.Diagnostic{{Address: address, Summary: summary, Detail: detail}},
	}}}
}

func symptom(kind scenario.Kind, signature string, attributes ...string) scenario.Symptom {
	return scenario.Symptom{Kind: kind, Address: "x_a.theirs", Signature: signature, Attributes: attributes}
}

func asserting(assertion string) scenario.Symptom {
	return scenario.Symptom{Kind: scenario.WrongValue, Assertion: assertion}
}

func steps(s ...record.Step) []record.Step { return s }

func TestJudge(t *testing.T) {
	const (
		yes, no, unclear = verdict.Affected, verdict.NotAffected, verdict.Untestable
		inconsistent     = "Provider produced inconsistent result after apply"
	)
	tooBig := symptom(scenario.Error, scenario.ErrorSignature("Bad size", "size 9 is too big"))
	crash := symptom(scenario.Crash, scenario.CrashSignature(trace))
	badSize := symptom(scenario.InconsistentResult, "", "size")
	replace, drift := symptom(scenario.ForcedReplacement, "", "size"), symptom(scenario.PerpetualDiff, "", "size")
	ignored, update := symptom(scenario.IgnoredChange, "", "size"), symptom(scenario.UnexpectedUpdate, "", "size")
	first := applied("size = 1", noChanges)
	nilPointer := strings.Replace(trace, "index out of range [0]", "runtime error: nil pointer dereference", 1)
	cutShort := symptom(scenario.Crash, "runtime error: nil pointer dereference")
	offline := "Get: dial tcp: lookup a.example: no such host"
	tooShort := symptom(scenario.Error, scenario.ErrorSignature(`"name" must not be an empty string`, ""), "name")
	none := applied("count = 0", noChanges)
	none.State = nil
	gap := applied("", updatesSize)
	gap.Traffic = []record.Exchange{{Method: "GET", URL: "/x", Gap: "no such action"}}

	for name, c := range map[string]struct {
		symptom   scenario.Symptom
		steps     []record.Step
		simulated bool
		asked     string
		want      verdict.Kind
		instead   scenario.Kind
		reason    string
	}{
		"the error": {symptom: tooBig, steps: steps(failed("x_a.one", "Bad size", "size 12 is too big", "")), want: yes},
		"only its summary": {symptom: tooBig, steps: steps(failed("x_a.one", "Bad size", "the file is missing", "")), want: unclear,
			reason: "another reason"},
		"the error on another type": {symptom: tooBig, steps: steps(failed("x_b.one", "Bad size", "size 9 is too big", "")), want: unclear},
		"no error":                  {symptom: tooBig, steps: steps(first), want: no},
		"drift in its place":        {symptom: tooBig, steps: steps(applied("", updatesSize)), want: no, instead: scenario.PerpetualDiff},
		"an error nobody quoted":    {symptom: symptom(scenario.Error, ""), steps: steps(failed("x_a.one", "Bad size", "", "")), want: unclear},
		"an argument that the version lacks": {
			symptom: symptom(scenario.Error, scenario.ErrorSignature("Unsupported argument", `An argument named "a" is not expected here.`)),
			steps:   steps(failed("", "Unsupported argument", `An argument named "a" is not expected here.`, "")), want: unclear,
		},
		"an error that the sandbox causes": {symptom: symptom(scenario.Error, scenario.Normalize(offline)),
			steps: steps(failed("x_a.one", offline, "", "")), want: unclear, reason: "no network"},
		"the refused argument": {symptom: tooShort, steps: steps(failed("x_a.one", `"name" must not be an empty string`, "", "")),
			want: yes},
		"another with its validator": {symptom: tooShort, steps: steps(failed("x_a.one", `"zone" must not be an empty string`, "", "")),
			want: unclear},
		"a run without the resource": {symptom: scenario.Symptom{Kind: scenario.Error, Address: "x_b.two"}, steps: steps(first),
			want: unclear, reason: "has no x_b"},

		"a trace cut short": {symptom: cutShort, steps: steps(failed("x_a.one", "Plugin did not respond", "", nilPointer)),
			want: yes},
		"its message on another type": {symptom: cutShort, steps: steps(failed("x_b.one", "Plugin did not respond", "", nilPointer)),
			want: unclear},
		"its message under simulation": {symptom: cutShort, steps: steps(failed("x_a.one", "Plugin did not respond", "", nilPointer)),
			simulated: true, want: unclear},
		"its message before any request": {symptom: cutShort, steps: steps(failed("x_a.one", "Plugin did not respond", "", nilPointer)),
			simulated: true, asked: "https://cloud/oauth2/token", want: yes},
		"the crash": {symptom: crash, steps: steps(failed("", "Plugin did not respond", "", trace)), want: yes},
		"a crash in another function": {symptom: symptom(scenario.Crash, "index out of range [_]\nflatten"),
			steps: steps(failed("", "", "", trace)), want: unclear},
		"a provider killed with no panic": {symptom: crash, steps: steps(failed("x_a.one", "Plugin did not respond", "", "")), want: unclear},
		"a crash that became a refusal": {symptom: crash, steps: steps(failed("x_a.one", "Invalid combination", "set one", "")), want: no,
			instead: scenario.Error},
		"a value that came later": {symptom: crash, steps: steps(failed("x_a.one", "expected a to be one of [b], got c", "", "")),
			want: unclear},
		"an unquoted simulated crash": {symptom: symptom(scenario.Crash, ""), steps: steps(failed("", "", "", trace)), simulated: true,
			want: unclear},

		"the inconsistency": {symptom: badSize, steps: steps(failed("", inconsistent,
			"When applying changes to x_a.one, provider produced an\nunexpected new value: .size: was 0", "")), want: yes},
		"one at another stage": {symptom: symptom(scenario.InconsistentResult, inconsistent, "size"), steps: steps(failed("",
			"Provider produced invalid plan", "Provider planned an invalid value for x_a.one.size: planned value 0", "")), want: unclear},
		"another one's": {symptom: badSize, steps: steps(failed("", inconsistent,
			"When applying changes to x_a.one, provider produced an unexpected new value: .rule[0].port: was 0", "")), want: unclear},
		"on another resource": {symptom: badSize, steps: steps(failed("", inconsistent,
			"When applying changes to x_b.one, provider produced an unexpected new value: .size: was 0", "")), want: unclear},

		"the replacement": {symptom: replace, steps: steps(first, planned("size = 2", replacesSize)), want: yes},
		"replaced for something else": {symptom: replace, steps: steps(first, planned("size = 2", replacesRule)), want: no,
			instead: scenario.ForcedReplacement},
		"replaced, it is not said why": {symptom: replace, steps: steps(first,
			planned("size = 2", change(`"delete","create"`, `{"size":1}`, `{"size":2}`, ""))), want: unclear},
		"a nested one's namesake": {symptom: symptom(scenario.ForcedReplacement, "", "disk.size"),
			steps: steps(first, planned("size = 2", replacesSize)), want: no, instead: scenario.ForcedReplacement},
		"a nested block named alone": {symptom: symptom(scenario.ForcedReplacement, "", "rule"),
			steps: steps(first, planned("", strings.Replace(replacesRule, `"rule"`, `"set",0,"rule"`, 1))), want: yes},
		"an edit that updates": {symptom: replace, steps: steps(first, planned("size = 2", updatesSize)), want: no},
		"an upgrade that updates": {symptom: replace, steps: steps(first, planned("size = 1", updatesSize)), want: no,
			instead: scenario.UnexpectedUpdate},
		"drift that an edit caused": {symptom: update, steps: steps(first, applied("size = 1\nother = 2", updatesSize),
			planned("size = 1\nother = 2", updatesSize)), simulated: true, want: yes},
		"drift from the start": {symptom: update, steps: steps(applied("size = 1", updatesSize), planned("size = 1", updatesSize)),
			simulated: true, want: unclear},
		"after simulated drift": {symptom: replace, steps: steps(applied("size = 1", updatesOther), planned("size = 2", replacesSize)),
			simulated: true, want: unclear, reason: "already drifts"},

		"the diff": {symptom: drift, steps: steps(applied("", updatesSize)), want: yes},
		"a diff that the clock makes": {symptom: drift, steps: steps(applied("size = timestamp()", updatesSize)), want: yes,
			reason: "size calls timestamp()"},
		"no instance to drift": {symptom: drift, steps: steps(none), want: unclear, reason: "has no x_a"},
		"another diff":         {symptom: drift, steps: steps(applied("", updatesOther)), want: no, instead: scenario.PerpetualDiff},
		"unnamed simulated drift": {symptom: symptom(scenario.PerpetualDiff, ""), steps: steps(applied("", updatesSize)), simulated: true,
			want: unclear},
		"a gap in the simulator":  {symptom: drift, steps: steps(gap), simulated: true, want: unclear, reason: "could not answer GET /x"},
		"a plan that is not JSON": {symptom: drift, steps: steps(applied("", "{")), want: unclear},

		"the ignored change": {symptom: ignored, steps: steps(first, planned("size = 2", noChanges)), want: yes},
		"an ignored removal": {symptom: ignored, steps: steps(first, planned("", noChanges)), want: yes},
		"a noticed change":   {symptom: ignored, steps: steps(first, planned("size = 2", updatesSize)), want: no},
		"no edit at all":     {symptom: ignored, steps: steps(first, planned("size = 0 + 1", noChanges)), want: unclear},
		"a default spelled out": {symptom: ignored, steps: steps(applied("", noChanges), planned("size = 1", noChanges)),
			want: unclear, reason: "already has"},
		"a reference to an equal value": {symptom: ignored, steps: steps(first, planned("size = x_a.one.size", noChanges)), want: unclear,
			reason: "already has"},
		"a reference to another": {symptom: ignored, steps: steps(first, planned("size = x_a.one.size + 1", noChanges)), want: yes},
		"a value that is not known": {symptom: ignored, steps: steps(first, planned(`size = file("n")`, noChanges)), want: unclear,
			reason: "only the engine"},
		"an empty list dropped": {symptom: symptom(scenario.IgnoredChange, "", "list"),
			steps: steps(applied("list = []", noChanges), planned("", noChanges)), want: unclear},
		"told to ignore it": {symptom: ignored, steps: steps(first,
			planned("size = 2\nlifecycle {\nignore_changes = [size]\n}", noChanges)), want: unclear},

		"the update":          {symptom: update, steps: steps(first, planned("size = 1", updatesSize)), want: yes},
		"an update asked for": {symptom: update, steps: steps(first, planned("size = 2", updatesSize)), want: unclear},
		"a replacement, worse": {symptom: update, steps: steps(first, planned("size = 1", replacesSize)), want: no,
			instead: scenario.ForcedReplacement},

		"a false assertion": {symptom: asserting("x_a.one.size == 2"), steps: steps(first), want: yes, reason: "x_a.one.size is 1"},
		"a true one": {symptom: asserting("length(x_a.one.list) == 0 && previous.x_a.one.size == 1"),
			steps: steps(first, first), want: no},
		"a number past 2^53": {symptom: asserting("output.n == 9007199254740992"), steps: steps(first), want: yes},
		"an attribute it lacks": {symptom: asserting(`can(regex("a", x_a.one.later))`), steps: steps(first), want: unclear,
			reason: "x_a.one.later"},
		"an element that it lacks": {symptom: asserting(`can(x_a.one.list[0])`), steps: steps(first), want: yes},
		"a list that is joined": {symptom: asserting(`replace(join(",", [x_a.one.size, 2]), "/\\d/", "n") == "n,n"`), steps: steps(first),
			want: no},
		"a list beside a tuple": {symptom: asserting(`compact([""]) == x_a.one.list && x_a.one.size == "1"`), steps: steps(first), want: no},
		"too much work inside can": {symptom: asserting("can(x_a.one.size == 1 ? " + strings.Repeat("[for x in [1, 2, 3, x_a.one.size] "+
			": ", 3) + `length(regex("a{1000}", "` + strings.Repeat("a", 3000) + `${x_a.one.size}"))]]] : [])`), steps: steps(first),
			want: unclear, reason: "more work than the limit"},
		"one that gives no boolean": {symptom: asserting("x_a.one.size"), steps: steps(first), want: unclear},
		"none":                      {symptom: asserting(""), steps: steps(first), want: unclear},
	} {
		t.Run(name, func(t *testing.T) {
			sc := scenario.Scenario{Symptom: c.symptom}
			run := record.Run{Steps: c.steps, Evidence: record.Local}
			if c.simulated {
				run.Evidence, run.Steps = record.Simulated, slices.Clone(c.steps)
				run.Steps[0].Traffic = append(run.Steps[0].Traffic, record.Exchange{Method: "GET", URL: cmp.Or(c.asked, "https://cloud/things/a")})
			}
			for range c.steps {
				sc.Steps = append(sc.Steps, scenario.Step{Action: scenario.Apply})
			}
			got := verdict.Judge(sc, run)
			assert.Equal(t, c.want, got.Kind, got.Reason)
			assert.Equal(t, c.instead, got.Instead)
			assert.Contains(t, got.Reason, c.reason)

			run.Stopped = "the run used too much memory"
			assert.Equal(t, unclear, verdict.Judge(sc, run).Kind, "nothing in a stopped run counts")
		})
	}
}

func TestAFailureOnThePinnedVersionIsNotTheBug(t *testing.T) {
	sc := scenario.Scenario{
		Symptom: symptom(scenario.Crash, scenario.CrashSignature(trace)),
		Steps:   []scenario.Step{{Action: scenario.Apply, ProviderVersion: "1.0.0"}, {Action: scenario.Apply}},
	}
	assert.Equal(t, verdict.Untestable, verdict.Judge(sc, record.Run{Steps: steps(failed("", "", "", trace))}).Kind)
}

func TestTheSymptomFollowsAVariantsRenames(t *testing.T) {
	variant := scenario.Variant{From: "2.0.0", Renames: []scenario.Rename{{Resource: "x_a", From: "other", To: "size"}}}
	sc := scenario.Scenario{Symptom: symptom(scenario.PerpetualDiff, "", "other"),
		Steps: []scenario.Step{{Action: scenario.Apply, Variants: []scenario.Variant{variant}}}}
	for release, want := range map[string]verdict.Kind{"1.0.0": verdict.NotAffected, "2.0.0": verdict.Affected, "local": verdict.Affected} {
		run := record.Run{Provider: record.Build{Version: release}, Steps: steps(applied("", updatesSize))}
		assert.Equal(t, want, verdict.Judge(sc, run).Kind, release)
	}
}

func TestSameError(t *testing.T) {
	const long = "while making the one long thing that was asked for here an error occurred: no room"
	const azure = `creating Server (Name: "a"): servers.Client#Create: Failure sending request: StatusCode=0 -- Original Error: ` +
		`Code="OutOfRange" Message="The version should be listed."`
	for _, c := range []struct {
		reported, seen string
		want           bool
	}{
		{azure, `creating Server (Name: "b"): performing Create: unexpected status 400 with error: OutOfRange: The version should be listed.`,
			true},
		{azure, `creating Server (Name: "b"): performing Create: unexpected status 200`, false},
		{azure, `creating Server (Name: "b"): unexpected status 400 with error: OutOfRange: The zone is full.`, false},
		{"expected a.0.first_probe.0.limit to be in the range (1 - 30), got 90",
			"expected a.0.first_probe.1.limit to be in the range (1 - 10), got 91", true},
		{"expected a.0.first_probe.0.limit to be in the range (1 - 30), got 90",
			"expected a.0.other_probe.0.limit to be in the range (1 - 30), got 90", false},
		{"expected tier to be one of [a b], got gold", "expected tier to be one of [a b c], got gold", true},
		{"expected tier to be one of [a b], got gold", "expected tier to be one of [a b], got example", false},
		{"while making the one long thing that was asked for here today an error occurred: disk full",
			"while making the one long thing that was asked for here today an error occurred: bad key", false},
		{"error making the archive: error reading", "error making the archive: error reading a file: is a directory", true},
		{"creating Storage Account", "creating Storage Account: the name is taken", false},
		{long + " Cleaning up the job and its files", long, true},
		{long + ": the disk is full today", long, false},
		{`every index needs an attribute. Unmatched: [""]`, `every index needs an attribute. Unmatched: ["size"]`, false},
		{`every index needs an attribute. Unmatched: [""]`, `every index needs an attribute. Unmatched: ["" "size"]`, true},
		{"the name is taken", "creating Storage Account: the name is taken", true},
	} {
		assert.Equal(t, c.want, verdict.SameError(scenario.ErrorSignature(c.reported, ""), record.Diagnostic{Summary: c.seen}), c.seen)
	}
	assert.False(t, verdict.SameError("Archive creation error",
		record.Diagnostic{Summary: "Archive creation error", Detail: "missing folder"}))
}

func TestCheckAssertion(t *testing.T) {
	for assertion, want := range map[string]string{"a.b ==": "not an HCL expression", "1 == 1": "refers to no",
		`file("x") == a.b`: "calls file",
		"a.b == " + strings.Repeat("[for x in [1, 2, 3, 4] : ", 20) + "x" + strings.Repeat("]", 20): "more work than the limit",
		"a.b == 1e999999": "too large"} {
		assert.ErrorContains(t, verdict.CheckAssertion(assertion), want)
	}
}

// A record is a stranger's data.
func FuzzJudge(f *testing.F) {
	f.Add(updatesSize, string(applied("", "").State), "x_a.one.size == 1")
	f.Fuzz(func(t *testing.T, plan, state, assertion string) {
		first := applied("size = 1", plan)
		first.State = json.RawMessage(state)
		for _, kind := range scenario.Kinds() {
			sc := scenario.Scenario{Symptom: scenario.Symptom{Kind: kind, Assertion: assertion}, Steps: make([]scenario.Step, 2)}
			run := record.Run{Steps: steps(first, planned("size = 2", plan))}
			assert.NotEmpty(t, verdict.Judge(sc, run).Reason)
			verdict.Values(sc.Symptom, record.Run{Steps: steps(first)})
		}
	})
}

func TestDriftThatAnEditBringsIsTheSymptomItself(t *testing.T) {
	sc := scenario.Scenario{
		Symptom: symptom(scenario.UnexpectedUpdate, "", "size"),
		Steps:   []scenario.Step{{Action: scenario.Apply}, {Action: scenario.Apply}, {Action: scenario.Plan}},
	}
	for firstReplan, want := range map[string]verdict.Kind{noChanges: verdict.Affected, updatesSize: verdict.Untestable} {
		run := record.Run{Evidence: record.Simulated, Steps: steps(applied("other = 1", firstReplan), applied("other = 2", updatesSize),
			planned("other = 2", updatesSize))}
		assert.Equal(t, want, verdict.Judge(sc, run).Kind)
	}
}
