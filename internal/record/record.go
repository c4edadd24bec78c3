// Package record holds what a run left behind. It is data from a stranger's
// program, and says nothing yet about the bug.
package record

import (
	"cmp"
	"encoding/json"
	"time"
)

// Engine is the program that plans and applies.
type Engine string

// The engines.
const (
	Tofu      Engine = "tofu"
	Terraform Engine = "terraform"
)

// Build is one provider or engine binary.
type Build struct {
	// Name is a provider's "namespace/name", or an Engine.
	Name    string `json:"name"`
	Version string `json:"version"`
	// Source is "mirror", "conda", "registry", "source", "path" for an engine on PATH, or "file" for a local binary.
	Source string `json:"source"`
	SHA256 string `json:"sha256"`
	// Commit is set for a build that was compiled from source.
	Commit string `json:"commit,omitempty"`
}

// Title names a build for people, and an engine as its makers write it.
func (b Build) Title() string {
	names := map[Engine]string{Tofu: "OpenTofu", Terraform: "Terraform"}
	return cmp.Or(names[Engine(b.Name)], b.Name) + " " + b.Version
}

// Evidence says where a run took place.
type Evidence string

// The kinds of evidence.
const (
	Local     Evidence = "local"
	Simulated Evidence = "simulated"
	Live      Evidence = "live"
	// Server is the evidence of a real server that was started for the run.
	Server Evidence = "server"
	// Offline is the evidence of a provider with no profile. It ran with nothing to talk to, whatever it needs.
	Offline Evidence = "offline"
)

// Run is one attempt of one scenario on one build.
type Run struct {
	// Scenario is the scenario's hash.
	Scenario string `json:"scenario"`
	Engine   Build  `json:"engine"`
	Provider Build  `json:"provider"`
	// Others are the pinned builds: other providers, and the version upgraded from.
	Others []Build `json:"others,omitempty"`
	// Attempt counts from 1.
	Attempt  int      `json:"attempt"`
	Evidence Evidence `json:"evidence"`
	// Server names the real server that it talked to, with its version.
	Server string `json:"server,omitempty"`
	// Steps follow the scenario's, and end with the first that failed.
	Steps []Step `json:"steps"`
	// Stopped says why the run was cut short or refused, as by a cap. Nothing in
	// such a run counts.
	Stopped   string        `json:"stopped,omitempty"`
	StartedAt time.Time     `json:"started_at"`
	Duration  time.Duration `json:"duration_ns"`
}

// Standing is what the run's evidence amounts to. A real server's is simulated once something has stood in for a part of it.
func (r Run) Standing() Evidence {
	if r.Evidence == Server && len(r.Rules()) > 0 {
		return Simulated
	}
	return r.Evidence
}

// IsReal reports whether all that the provider needs was there, and none of it simulated.
func (e Evidence) IsReal() bool { return e == Local || e == Server || e == Live }

// Step is the record of one step.
type Step struct {
	ProviderVersion string `json:"provider_version"`
	// Files are exactly those that were written.
	Files    map[string]string `json:"files"`
	Commands []Command         `json:"commands"`
	// State is the engine's state file after the step, if there is one.
	State json.RawMessage `json:"state,omitempty"`
	// Traffic is what the provider asked of the simulated cloud.
	Traffic []Exchange `json:"traffic,omitempty"`
	// Disk holds what providers have written into the working folder, by relative path. A run with a cloud has none.
	Disk map[string]File `json:"disk,omitempty"`
	// Reused marks a step that an earlier run of the same report carried out, on the same builds and files.
	Reused bool `json:"reused,omitempty"`
}

// Phase is a command's part in its step.
type Phase string

// The phases. An apply step has PhasePlan, PhaseApply and PhaseReplan; a
// destroy step the first two; an import step a PhaseImport for each target.
// A step with list blocks ends with PhaseQuery.
const (
	PhasePlan   Phase = "plan"
	PhaseApply  Phase = "apply"
	PhaseReplan Phase = "replan"
	PhaseImport Phase = "import"
	PhaseQuery  Phase = "query"
)

// Command is one engine command, with all that was read from it.
type Command struct {
	Phase Phase `json:"phase"`
	// Line is the command as a person would type it.
	Line   string `json:"line"`
	Failed bool   `json:"failed,omitempty"`
	// Output is for people, without colour codes.
	Output      string       `json:"output"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	// Plan is `show -json` of the saved plan. A plan that succeeded and has none
	// is empty: it changes nothing.
	Plan json.RawMessage `json:"plan,omitempty"`
	// Panic is a provider's panic with its trace, free of log prefixes.
	Panic    string        `json:"panic,omitempty"`
	Duration time.Duration `json:"duration_ns"`
}

// Diagnostic is an error or a warning from the engine or a provider.
type Diagnostic struct {
	Warning bool   `json:"warning,omitempty"`
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Address is the resource instance, where the engine names one.
	Address string `json:"address,omitempty"`
	// File, Line and Column (from 1) are where its range starts.
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Command returns the step's last command of a phase.
func (s Step) Command(phase Phase) (Command, bool) {
	for i := len(s.Commands) - 1; i >= 0; i-- {
		if s.Commands[i].Phase == phase {
			return s.Commands[i], true
		}
	}
	return Command{}, false
}

// Failure returns the command at which the step failed.
func (s Step) Failure() (Command, bool) {
	for _, c := range s.Commands {
		if c.Failed {
			return c, true
		}
	}
	return Command{}, false
}

// Errors returns the diagnostics that are not warnings.
func (c Command) Errors() []Diagnostic {
	var errs []Diagnostic
	for _, d := range c.Diagnostics {
		if !d.Warning {
			errs = append(errs, d)
		}
	}
	return errs
}

// Failure returns the index of the run's last step, and the command at which that step failed.
func (r Run) Failure() (step int, c Command, failed bool) {
	if len(r.Steps) == 0 {
		return 0, Command{}, false
	}
	c, failed = r.Steps[len(r.Steps)-1].Failure()
	return len(r.Steps) - 1, c, failed
}

// Through reports whether every step ran to its end.
func (r Run) Through() bool {
	_, _, failed := r.Failure()
	return len(r.Steps) > 0 && !failed && r.Stopped == "" && len(r.Gaps()) == 0
}
