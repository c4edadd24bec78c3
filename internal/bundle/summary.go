package bundle

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/conclude"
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
	Origin      *scenario.Origin      `json:"origin"`
	Caveats     scenario.Caveats      `json:"caveats"`
	Tried       []string              `json:"tried,omitempty"`
	AlsoFound   []string              `json:"also_found,omitempty"`
	Values      []string              `json:"values,omitempty"`
	SecondBugs  []string              `json:"second_bugs,omitempty"`
}

// Summarize returns a case's conclusion with the scenario that it rests on.
func Summarize(c conclude.Case) Summary {
	end := conclude.Conclude(c)
	b := end.Fix.Boundaries
	s := Summary{
		Outcome: end.Outcome, Reason: end.Reason, Versions: append(verdict.Strip{}, end.Versions...),
		Provider: orNull(c.Report.Provider), ReportedVersion: orNull(c.Report.ReportedVersion),
		Resources:       append([]string{}, c.Report.Resources...),
		IntroducedAfter: orNull(b.IntroducedAfter), IntroducedIn: orNull(b.IntroducedIn),
		FixedAfter: orNull(b.FixedAfter), FixedIn: orNull(b.FixedIn), ClaimedFixedIn: orNull(claim.FixedIn(c.Claims, c.Report.Provider)),
		Assumptions: []scenario.Assumption{}, Caveats: scenario.Caveats{},
		Values: c.Search.Values, SecondBugs: c.Report.SecondBugs, Tried: c.Search.Tried, AlsoFound: c.Search.Also,
	}
	if end.Symptom.Kind != "" {
		s.Symptom = &end.Symptom
	}
	if t := end.Symptom.ResourceType(); t != "" && !slices.Contains(s.Resources, t) {
		s.Resources = slices.Insert(s.Resources, 0, t)
	}
	if k := c.Candidate; k != nil {
		s.Provider, s.Scenario, s.Unreduced, s.Minimal, s.Origin = &k.Scenario.Provider, &k.Scenario, k.Unreduced, k.Minimal, &k.Origin
		s.Assumptions, s.Caveats = append(s.Assumptions, k.Assumptions...), append(s.Caveats, k.Caveats...)
	}
	return s
}

// OrEmpty returns the text of a field that may be null.
func OrEmpty(field *string) string {
	if field == nil {
		return ""
	}
	return *field
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
