package scenario

import (
	"fmt"
	"slices"
)

// Caveat is a reason why a run of a candidate proves less than it seems to.
type Caveat struct {
	Kind CaveatKind `json:"kind"`
	// Text is a whole sentence for a maintainer.
	Text string `json:"text"`
	// LiftedBy names the maintainer who said that the caveat does not matter.
	LiftedBy string `json:"lifted_by,omitempty"`
}

// CaveatKind is a kind of caveat. docs/verdicts.md has a table of them.
type CaveatKind string

// The kinds.
const (
	Altered        CaveatKind = "altered"
	MadeUp         CaveatKind = "made_up"
	OtherConfig    CaveatKind = "other_config"
	OtherSystem    CaveatKind = "other_system"
	OtherEngine    CaveatKind = "other_engine"
	Edited         CaveatKind = "edited"
	Unrecorded     CaveatKind = "unrecorded"
	Cut            CaveatKind = "cut"
	Guessed        CaveatKind = "guessed"
	Weakened       CaveatKind = "weakened"
	MissingFeature CaveatKind = "missing_feature"
	InventedError  CaveatKind = "invented_error"
	Unconfirmed    CaveatKind = "unconfirmed"
	AssumedAnswer  CaveatKind = "assumed_answer"
	AssumedAlone   CaveatKind = "assumed_alone"
)

// Proof is something that a run can be taken to prove. A caveat that forbids one proof also forbids all that are declared before it.
type Proof int

// The proofs, in the order in which caveats forbid them.
const (
	// ProofOfNoBug is the outcome not_reproduced.
	ProofOfNoBug Proof = iota
	// ProofOfFix is a clean verdict on a version, from a scenario that has never shown the bug.
	ProofOfFix
	// ProofOfBug is the outcome reproduced.
	ProofOfBug
)

// Forbids returns the last proof that the kind rules out. An unknown kind, as from a later release, rules out every proof.
func (k CaveatKind) Forbids() Proof {
	switch k {
	case Altered, MadeUp, OtherConfig, OtherSystem, OtherEngine, Edited, Unrecorded:
		return ProofOfNoBug
	case Cut, Guessed, Weakened, MissingFeature, AssumedAnswer:
		return ProofOfFix
	case InventedError, Unconfirmed, AssumedAlone:
	}
	return ProofOfBug
}

// Caveats is the list of one candidate's caveats.
type Caveats []Caveat

// Add appends a caveat unless the list has it already. Copies of the list are not affected.
func (c *Caveats) Add(kind CaveatKind, format string, args ...any) {
	if caveat := (Caveat{Kind: kind, Text: fmt.Sprintf(format, args...)}); !slices.Contains(*c, caveat) {
		*c = append(slices.Clip(*c), caveat)
	}
}

// Text returns that of the first caveat of a kind that has not been lifted, or "".
func (c Caveats) Text(kind CaveatKind) string {
	for _, one := range c {
		if one.Kind == kind && one.LiftedBy == "" {
			return one.Text
		}
	}
	return ""
}

// Against returns the caveats that forbid a proof and have not been lifted, the gravest first.
func (c Caveats) Against(proof Proof) Caveats {
	against := slices.DeleteFunc(slices.Clone(c), func(one Caveat) bool { return one.LiftedBy != "" || one.Kind.Forbids() < proof })
	slices.SortStableFunc(against, func(a, b Caveat) int { return int(b.Kind.Forbids() - a.Kind.Forbids()) })
	return against
}
