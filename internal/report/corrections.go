package report

import (
	"cmp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Corrections are a maintainer's word on facts that were misread. An empty field
// corrects nothing.
type Corrections struct {
	// Provider is for Read, since all else is read in its light.
	Provider        string        `json:"provider,omitempty"`
	ReportedVersion string        `json:"reported_version,omitempty"`
	UpgradeFrom     string        `json:"upgrade_from,omitempty"`
	Resource        string        `json:"resource,omitempty"`
	Symptom         scenario.Kind `json:"symptom,omitempty"`
}

// Apply returns the facts as corrected. Whoever names a symptom says that it is a bug.
func (c Corrections) Apply(f Report) Report {
	f.ReportedVersion, f.UpgradeFrom = cmp.Or(c.ReportedVersion, f.ReportedVersion), cmp.Or(c.UpgradeFrom, f.UpgradeFrom)
	if c.Resource != "" {
		others := slices.DeleteFunc(slices.Clone(f.Resources), func(r string) bool { return r == c.Resource })
		f.Resources = append([]string{c.Resource}, others...)
		if f.Symptom.ResourceType() != c.Resource {
			f.Symptom.Address, f.Symptom.Attributes = c.Resource, nil
		}
	}
	if c.Symptom != "" {
		if f.NotABug, f.OtherKinds = "", nil; f.Symptom.Kind != c.Symptom {
			f.Symptom = scenario.Symptom{Kind: c.Symptom, Address: f.Symptom.Address, Attributes: f.Symptom.Attributes}
		}
	}
	return f
}

// Asserting returns the report as one of a wrong value, with a condition that holds on a healthy build.
// An empty assertion changes nothing.
func (r Report) Asserting(assertion string) Report {
	if assertion != "" {
		r.NotABug, r.OtherKinds = "", nil
		r.Symptom.Kind, r.Symptom.Assertion, r.Symptom.Signature = scenario.WrongValue, assertion, ""
	}
	return r
}
