package api

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/reprodesk/reprodesk/internal/draft/probe"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// An answer's empty list is [], and never null: see tidy.
func init() { huma.DefaultArrayNullable = false }

// schemaNames renames the types whose own name says too little outside their package.
var schemaNames = map[reflect.Type]string{
	reflect.TypeFor[probe.Finding]():       "ProbeFinding",
	reflect.TypeFor[probe.Difference]():    "ProbeDifference",
	reflect.TypeFor[desk.Import]():         "NewImport",
	reflect.TypeFor[githubsync.Settings](): "RepositorySettings",
	reflect.TypeFor[publish.Problem]():     "WriteBackProblem",
	reflect.TypeFor[publish.Sample]():      "WriteBackSample",
	reflect.TypeFor[publish.Settings]():    "WriteBackSettings",
	reflect.TypeFor[publish.Status]():      "WriteBack",
	reflect.TypeFor[releases.Column]():     "HeatColumn",
	reflect.TypeFor[search.NamedIssue]():   "DecidedIssue",
	reflect.TypeFor[huma.ErrorModel]():     "Problem",
	reflect.TypeFor[huma.ErrorDetail]():    "ProblemDetail",
	reflect.TypeFor[fix.Answer]():          "VersionAnswer",
	reflect.TypeFor[fix.Summary]():         "FixSummary",
	reflect.TypeFor[record.Rule]():         "SimulatorRule",
	reflect.TypeFor[scenario.Refusal]():    "CloudRefusal",
	reflect.TypeFor[releases.Release]():    "ReleaseReport",
}

// schemaName calls a Page[Issue] IssuePage, and a list[Claim] ClaimList.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	for _, generic := range []string{"Page", "List"} {
		if item, ok := strings.CutPrefix(name, generic); ok {
			return item + generic
		}
	}
	return cmp.Or(schemaNames[t], name)
}

// describeValues lists the values of each named string. They are described and not
// given as an enum, since a strict client would then refuse a new one.
func describeValues(r huma.Registry) {
	r.RegisterTypeAlias(reflect.TypeFor[scenario.Pin](), reflect.TypeFor[pin]())
	describe(r, access.Scopes()...)
	describe(r, triage.Changes()...)
	describe(r, claim.Fixed, claim.Pending, claim.Affected, claim.Introduced, claim.Works, claim.Workaround)
	describe(r, fix.ByMeasurement, fix.ByInference, fix.ByClaim)
	describe(r, fix.IsAffected, fix.IsFixed, fix.IsUnknown)
	describe(r, fix.Statuses()...)
	describe(r, publish.Off, publish.Preview, publish.On)
	describe(r, record.Local, record.Simulated, record.Live, record.Offline, record.Server)
	describe(r, record.PhasePlan, record.PhaseApply, record.PhaseReplan, record.PhaseImport, record.PhaseQuery)
	describe(r, record.Tofu, record.Terraform)
	describe(r, scenario.Apply, scenario.Plan, scenario.Import, scenario.Destroy, scenario.Cloud)
	describe(r, scenario.Kinds()...)
	describe(r, append(workflow.Rulings(), workflow.Duplicate)...)
	describe(r, workflow.Idle, workflow.Queued, workflow.Running, workflow.Failed)
	describe(r, workflow.ProposalStates()...)
	describe(r, workflow.Queues()...)
	describe(r, workflow.Probe, workflow.ReleaseCheck, workflow.Blame, workflow.PullRequest, workflow.DefaultBranch)
	describe(r, workflow.InvestigationHeld, workflow.InvestigationQueued, workflow.InvestigationRunning,
		workflow.InvestigationDone, workflow.InvestigationFailed, workflow.InvestigationOutdated)
	describe(r, verdict.Affected, verdict.NotAffected, verdict.Untestable)
	describe(r, verdict.Reproduced, verdict.NotReproduced, verdict.Inconclusive,
		verdict.NeedsInfo, verdict.NeedsAssertion, verdict.NotABugReport)
}

// descriptions holds a sentence by reflect.Type. huma asks a type for its schema, and not a value.
var descriptions sync.Map

func describe[T ~string](r huma.Registry, values ...T) {
	descriptions.Store(reflect.TypeFor[T](), "One of `"+strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", "`, `")+"`.")
	r.RegisterTypeAlias(reflect.TypeFor[T](), reflect.TypeFor[described[T]]())
}

type described[T any] string

func (described[T]) Schema(huma.Registry) *huma.Schema {
	text, _ := descriptions.Load(reflect.TypeFor[T]())
	return &huma.Schema{Type: huma.TypeString, Description: fmt.Sprint(text)}
}

type pin string

func (pin) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeString, Nullable: true, Description: "Pins the provider for this step, as for an upgrade. Null is the version under test.",
	}
}
