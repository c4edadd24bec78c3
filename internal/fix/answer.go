package fix

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Reply says whether one version has the bug.
type Reply string

// The replies.
const (
	IsAffected Reply = "affected"
	// IsFixed also stands for a version from before the bug.
	IsFixed   Reply = "fixed"
	IsUnknown Reply = "unknown"
)

// Basis is the kind of evidence behind a reply. The reply IsUnknown has none.
type Basis string

// The bases, strongest first.
const (
	ByMeasurement Basis = "measured"
	ByInference   Basis = "inferred"
	ByClaim       Basis = "claimed"
)

// Answer answers "is it fixed in my version?".
type Answer struct {
	Version  string          `json:"version"`
	Answer   Reply           `json:"answer"`
	Basis    Basis           `json:"basis,omitempty"`
	Evidence record.Evidence `json:"evidence,omitempty"`
	// BeforeBug marks a "fixed" version that never had the bug.
	BeforeBug bool `json:"before_bug,omitempty"`
	// Instead is another symptom that a "fixed" version has in this one's place.
	Instead scenario.Kind `json:"instead,omitempty"`
	// Sentence is plain text to paste.
	Sentence string `json:"sentence"`
}

// In answers for one version, which need not have a build. Runs take precedence over claims.
func In(in Input, release string) Answer {
	v, err := version.Parse(release)
	if err != nil {
		return Answer{Version: release, Answer: IsUnknown, Sentence: prose.Sentence(err.Error())}
	}
	k := Know(in)
	a := k.Briefly(v)
	if summary := k.Derive(); a.Answer != IsFixed || summary.Status == Regressed {
		a.Sentence = prose.Join(a.Sentence, summary.Sentence)
	} else if a.BeforeBug && summary.Introduced != "" {
		a.Sentence += " It was introduced " + summary.Introduced + "."
	} else if a.Basis != ByClaim && summary.Fixed != "" && !version.Less(v, summary.Boundaries.FixedIn) {
		a.Sentence += " It was fixed " + summary.Fixed + "."
	}
	return a
}

// Briefly answers for a version in its canonical spelling. The sentence is about
// that version alone, without the bug's status.
func (k Knowledge) Briefly(v string) Answer {
	a, ok := k.byRuns(v)
	if !ok {
		a, ok = k.byClaims(v)
	}
	if !ok {
		a = Answer{Answer: IsUnknown, Sentence: "It is not known whether " + k.label(v) + " has this bug."}
	}
	a.Version = v
	return a
}

func (k Knowledge) label(v string) string { return prose.Join(k.in.Provider, v) }

func (k Knowledge) byRuns(v string) (Answer, bool) {
	before, _ := last(k.cells, func(c verdict.Cell) bool { return !version.Less(v, c.Version) })
	if before.Version == v {
		return k.fromCell(v, before, ByMeasurement, "the reproduction was run on it"), true
	}
	if c, _ := k.in.Strip.Cell(v); c.Measured || before.Version == "" || k.flaky {
		return Answer{}, false
	}
	// After the bug's start nothing is inferred across major versions, because each may have received the fix separately.
	sameLine := func(other string) bool {
		return k.beforeBug(v) || version.Major(before.Version) == version.Major(other)
	}
	i := slices.IndexFunc(k.cells, func(c verdict.Cell) bool { return version.Less(v, c.Version) })
	if i >= 0 && sameLine(k.cells[i].Version) {
		after := k.cells[i]
		alike := after.Kind == before.Kind && after.Instead == before.Instead
		return k.fromCell(v, before, ByInference, "inferred from runs on "+before.Version+" and "+after.Version), alike
	}
	// With no later run to compare, a good result is taken to last. A bad one is not, since any later release may have a fix.
	return k.fromCell(v, before, ByInference, "inferred from a run on "+before.Version), good(before) && sameLine(v)
}

func (k Knowledge) beforeBug(v string) bool {
	return !slices.ContainsFunc(k.cells, func(c verdict.Cell) bool { return bad(c) && !version.Less(v, c.Version) })
}

func (k Knowledge) fromCell(v string, c verdict.Cell, basis Basis, how string) Answer {
	a := Answer{Answer: IsAffected, Basis: basis, Evidence: c.Evidence,
		Sentence: k.label(v) + " has this bug: " + how + note(c.Evidence) + "."}
	if good(c) {
		a.Answer, a.BeforeBug, a.Instead = IsFixed, k.beforeBug(v), c.Instead
		a.Sentence = prose.Join(k.label(v)+" does not have this bug: "+how+note(c.Evidence)+".", insteadSentence(c))
	}
	return a
}

func (k Knowledge) byClaims(v string) (Answer, bool) {
	said := func(reply Reply, sentence string) (Answer, bool) {
		return Answer{Answer: reply, Basis: ByClaim, Sentence: sentence}, true
	}
	upToV := func(other string) bool { return !version.Less(v, other) }
	affected := version.Sorted(append(k.named(claim.Affected, claim.Introduced), k.cells.Measured(verdict.Affected)...))
	since, seen := last(affected, upToV)
	fixedIn := k.claimFor(v)
	works, _ := last(k.named(claim.Works), upToV)
	// holds reports whether a version said to be good vouches for v: it is no newer than v, and newer than every affected version.
	holds := func(from string) bool {
		return from != "" && upToV(from) && (len(affected) == 0 || version.Less(affected[len(affected)-1], from))
	}
	// A backported fix counts within its own major version, even though newer majors may be affected.
	backport := fixedIn != k.claimed && (!seen || version.Less(since, fixedIn))
	switch {
	case holds(fixedIn) || backport:
		return said(IsFixed,
			k.label(v)+" should not have this bug: it is said to be fixed in "+fixedIn+", which no run has confirmed for this version.")
	case since == v && works == v, fixedIn != "" && upToV(fixedIn):
		return Answer{}, false // People, or people and runs, disagree.
	case since == v:
		return said(IsAffected, k.label(v)+" is reported to have this bug; no run has confirmed it.")
	case works == v || len(affected) > 0 && holds(works):
		a, ok := said(IsFixed, k.label(v)+" should not have this bug: somebody reports that "+works+" works, which no run has confirmed.")
		a.BeforeBug = !seen
		return a, ok
	case seen && k.lastsUntil(since, v, affected):
		return said(IsAffected, k.label(v)+" probably has this bug: it was seen on "+since+", and nothing speaks of a fix by this version.")
	case !seen && len(affected) > 0 && slices.Contains(k.named(claim.Introduced), affected[0]):
		a, ok := said(IsFixed, k.label(v)+" should not have this bug: it is said to have come with "+affected[0]+".")
		a.BeforeBug = true
		return a, ok
	}
	return Answer{}, false
}

// lastsUntil reports whether a bug seen on the version since is known or said to be present after v too, with no good version or fix in
// between.
func (k Knowledge) lastsUntil(since, v string, affected []string) bool {
	until := k.claimed
	if i := slices.IndexFunc(affected, func(other string) bool { return version.Less(v, other) }); i >= 0 {
		until = affected[i]
	}
	fine := append(k.named(claim.Works, claim.Fixed), k.cells.Measured(verdict.NotAffected)...)
	return version.Less(v, until) && !slices.ContainsFunc(fine, func(other string) bool {
		return version.Less(since, other) && version.Less(other, until)
	})
}

// claimFor returns the claimed fix that applies to v. A fix claimed for an older major version counts as a backport if it was announced no
// earlier than the main fix. If it was announced earlier, it was an attempt that did not work.
func (k Knowledge) claimFor(v string) string {
	main, _ := last(k.claims, func(c claim.Claim) bool { return c.Kind == claim.Fixed && c.Version == k.claimed })
	backport, ok := last(k.claims, func(c claim.Claim) bool {
		return c.Kind == claim.Fixed && c.Official() && !c.At.IsZero() && !c.At.Before(main.At) &&
			version.Major(c.Version) == version.Major(v) && version.Major(v) < version.Major(k.claimed) && !version.Less(v, c.Version)
	})
	if ok {
		return backport.Version
	}
	return k.claimed
}
