package scenario

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is a kind of symptom.
type Kind string

// The eight kinds. docs/verdicts.md says when each holds.
const (
	Error              Kind = "error"
	Crash              Kind = "crash"
	InconsistentResult Kind = "inconsistent_result"
	ForcedReplacement  Kind = "forced_replacement"
	PerpetualDiff      Kind = "perpetual_diff"
	IgnoredChange      Kind = "ignored_change"
	UnexpectedUpdate   Kind = "unexpected_update"
	WrongValue         Kind = "wrong_value"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Error, Crash, InconsistentResult, ForcedReplacement, PerpetualDiff, IgnoredChange, UnexpectedUpdate, WrongValue}
}

// IsFailure reports whether the kind shows as a step that fails.
func (k Kind) IsFailure() bool { return k == Error || k == Crash || k == InconsistentResult }

// ComparesSteps reports whether the kind shows in a last step that only plans, against the state of an earlier one.
func (k Kind) ComparesSteps() bool {
	return k == ForcedReplacement || k == IgnoredChange || k == UnexpectedUpdate
}

// Symptom is what a run must show to count as the bug.
type Symptom struct {
	Kind Kind `json:"kind"`
	// Step is the step in which the symptom shows, counted from 1. Zero means the last step or, for a failure, any step that runs on the
	// build under test.
	Step int `json:"step,omitempty"`
	// Address is "type.name" or "data.type.name", or a bare type where the name
	// is unknown. Runs are matched by its type alone.
	Address string `json:"address,omitempty"`
	// Attributes are dotted paths with no indexes, and are compared by Overlap. An empty list matches any attribute.
	Attributes []string `json:"attributes,omitempty"`
	// Signature comes from ErrorSignature or CrashSignature. It is empty where
	// the report quotes neither an error nor a panic.
	Signature string `json:"signature,omitempty"`
	// Assertion is an HCL condition that holds on a healthy build.
	Assertion string `json:"assertion,omitempty"`
}

// Refused is the assertion that the provider refuses the configuration. It stands alone, and is no part of an expression.
const Refused = "refused"

// ResourceType returns the type in the symptom's address.
func (s Symptom) ResourceType() string { return ResourceType(s.Address) }

// Asserting returns a wrong-value symptom on the same resource. The assertion is a condition that holds on a healthy build.
func (s Symptom) Asserting(assertion string) Symptom {
	return Symptom{Kind: WrongValue, Address: s.Address, Assertion: assertion}
}

// Names reports whether the dotted path is one of the symptom's attributes,
// lies inside one or holds one.
func (s Symptom) Names(path string) bool {
	return slices.ContainsFunc(s.Attributes, func(attribute string) bool { return Overlap(attribute, path) })
}

// Renamed returns the symptom with its attributes, and those in its assertion, as a variant names them.
func (s Symptom) Renamed(renames []Rename) Symptom {
	old := s.Attributes
	s.Attributes = slices.Clone(old)
	// A nested argument's rename is listed after its block's rename, and so overrides it.
	for _, r := range renames {
		if r.From == "" || r.To == "" {
			continue
		}
		reference := regexp.MustCompile(`(\b` + regexp.QuoteMeta(r.Resource) + `\.[\w-]+(?:\[[^\]]*\])?\.)` + regexp.QuoteMeta(r.From) + `\b`)
		s.Assertion = reference.ReplaceAllString(s.Assertion, "${1}"+r.To)
		for i, attribute := range old {
			if rest, inside := strings.CutPrefix(attribute+".", r.From+"."); inside {
				s.Attributes[i] = strings.TrimSuffix(r.To+"."+rest, ".")
			} else if strings.HasSuffix(r.From, "."+attribute) {
				s.Attributes[i] = r.To
			}
		}
	}
	return s
}

// Overlap reports whether two dotted paths are equal, or one is the start or the end of the other. The end counts because reports often
// name a nested argument without its block.
func Overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || strings.HasPrefix(b, a+".") || strings.HasSuffix(b, "."+a)
}

// ResourceType returns the type in the address of a resource of any mode.
func ResourceType(address string) string {
	typ, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(BlockAddress(address), "data."), "ephemeral."), ".")
	return typ
}

// BlockAddress strips modules and instance keys from an address:
// `module.m["x"].aws_vpc.main[0]` gives "aws_vpc.main".
func BlockAddress(address string) string {
	var bare strings.Builder
	depth, quoted := 0, false
	for _, r := range address {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0:
			bare.WriteRune(r)
		}
	}
	parts := strings.Split(bare.String(), ".")
	for len(parts) > 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	return strings.Join(parts, ".")
}
