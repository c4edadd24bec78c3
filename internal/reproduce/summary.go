package reproduce

import (
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Summary is a result as `reproduce --json` and `run --json` print it. Scripts
// rely on it: fields may be added, and none changed. What is unknown is null.
type Summary struct {
	Outcome         verdict.Outcome    `json:"outcome"`
	Reason          string             `json:"reason"`
	Provider        *string            `json:"provider"`
	ReportedVersion *string            `json:"reported_version"`
	Resources       []string           `json:"resources"`
	Symptom         *scenario.Symptom  `json:"symptom"`
	Scenario        *scenario.Scenario `json:"scenario"`
	Versions        verdict.Strip      `json:"versions"`
	IntroducedAfter *string            `json:"introduced_after"`
	IntroducedIn    *string            `json:"introduced_in"`
	FixedAfter      *string            `json:"fixed_after"`
	FixedIn         *string            `json:"fixed_in"`
	ClaimedFixedIn  *string            `json:"claimed_fixed_in"`

	Minimal     bool                  `json:"minimal"`
	Unreduced   *scenario.Scenario    `json:"unreduced,omitempty"`
	Assumptions []scenario.Assumption `json:"assumptions"`
	Values      []string              `json:"values,omitempty"`
	SecondBugs  []string              `json:"second_bugs,omitempty"`
}

// Summary returns the result without its runs.
func (r Result) Summary() Summary {
	b := r.Versions.Boundaries()
	s := Summary{
		Outcome: r.Outcome, Reason: r.Reason, Scenario: r.Scenario, Versions: append(verdict.Strip{}, r.Versions...),
		Provider: orNull(r.Facts.Provider), ReportedVersion: orNull(r.Facts.ReportedVersion), Resources: append([]string{}, r.Facts.Resources...),
		IntroducedAfter: orNull(b.IntroducedAfter), IntroducedIn: orNull(b.IntroducedIn),
		FixedAfter: orNull(b.FixedAfter), FixedIn: orNull(b.FixedIn), ClaimedFixedIn: orNull(r.ClaimedFixedIn),
		Minimal: r.Minimal, Unreduced: r.Unreduced, Assumptions: append([]scenario.Assumption{}, r.Assumptions...),
		Values: r.Values, SecondBugs: r.Facts.SecondBugs,
	}
	if r.Facts.Symptom.Kind != "" {
		s.Symptom = &r.Facts.Symptom
	}
	return s
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
