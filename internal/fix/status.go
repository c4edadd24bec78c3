// Package fix derives a bug's fix status, and the answer for one version, from
// measured verdicts and people's claims. Nothing here is typed in or stored, and
// the package does no I/O.
package fix

import (
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Status is where a bug's fix stands.
type Status string

// The statuses, in order of precedence. A bug has the first that applies.
const (
	// Regressed means that the bug was fixed and has come back.
	Regressed Status = "regressed"
	// Contradicted means that the version said to have the fix, or a later one, is affected.
	Contradicted Status = "fix_contradicted"
	// Verified means that one version is affected and the later ones that were run are not.
	Verified Status = "fix_verified"
	// Claimed means that somebody says that a release has the fix, and no run has confirmed it.
	Claimed Status = "fix_claimed"
	// Pending means that a pull request, a milestone or a pre-release has a fix.
	Pending Status = "fix_pending"
	// Affected means that the bug was reproduced and no fix is known.
	Affected Status = "affected"
	// Unknown means that none of the other statuses applies.
	Unknown Status = "unknown"
)

// Statuses lists every status, in order of precedence.
func Statuses() []Status {
	return []Status{Regressed, Contradicted, Verified, Claimed, Pending, Affected, Unknown}
}

// Input is all that is known of one bug.
type Input struct {
	// Provider is "namespace/name". Claims about other products are ignored.
	Provider string
	// Strip may hold inferred cells, which are ignored. If it has several cells for one version, one from a live run is preferred.
	Strip  verdict.Strip
	Claims []claim.Claim
	// Reported is the version that the report names, if any.
	Reported string
	// Releases are the known releases, with or without a build. It may be partial.
	Releases []string
	// Published holds the release dates that are known. They distinguish a fix that was backported to an older major version from one that a
	// newer version lost again.
	Published map[string]time.Time
	// Withdrawn are the releases that their publisher has taken back. One is not named as the fix if a later release has the fix too.
	Withdrawn []string
}

// Summary is a bug's fix status with its grounds.
type Summary struct {
	Status Status `json:"status"`
	// Evidence is that of the runs behind the status, and empty if it rests on claims.
	Evidence   record.Evidence    `json:"evidence,omitempty"`
	Boundaries verdict.Boundaries `json:"boundaries"`
	// Claimed is the release that is said to have the fix.
	Claimed string `json:"claimed_fixed_in,omitempty"`
	// Introduced, Fixed and Regressed are measured, and read "in 3.5.1" or
	// "after 3.42.0, by 3.51.0".
	Introduced string `json:"introduced,omitempty"`
	Fixed      string `json:"fixed,omitempty"`
	Regressed  string `json:"regressed,omitempty"`
	// IntroducedExactly and FixedExactly say that no release lies inside that boundary.
	IntroducedExactly bool `json:"-"`
	FixedExactly      bool `json:"-"`
	// RegressedIn is the first affected version after the fix.
	RegressedIn string `json:"regressed_in,omitempty"`
	// FixedOnBranch names the branch on which a fix was measured that no release is known to have.
	FixedOnBranch string `json:"fixed_on_branch,omitempty"`
	// Sentence states the status and its grounds in plain text.
	Sentence string `json:"sentence"`
	// ReadyToClose says that an open issue of this bug can be closed.
	ReadyToClose bool `json:"ready_to_close"`
}

// Derive returns the bug's fix status.
func Derive(in Input) Summary { return Know(in).Derive() }

// Derive returns the bug's fix status.
func (k Knowledge) Derive() Summary {
	s := Summary{Status: Unknown, Claimed: k.claimed}
	if k.flaky {
		s.Sentence = prose.Join("The reproduction is flaky, so no fix status is drawn from it.", k.claimSentence())
		return s
	}
	line := k.mainLine()
	s.Boundaries = line.Boundaries()
	s.Introduced = Range(s.Boundaries.IntroducedAfter, s.Boundaries.IntroducedIn, k.releases)
	s.Fixed = Range(s.Boundaries.FixedAfter, s.Boundaries.FixedIn, k.releases)
	s.IntroducedExactly = neighbours(s.Boundaries.IntroducedAfter, s.Boundaries.IntroducedIn, k.releases)
	s.FixedExactly = neighbours(s.Boundaries.FixedAfter, s.Boundaries.FixedIn, k.releases)

	turns := changes(line)
	against, contradicted := k.contradiction(line)
	lastBad, reproduced := last(line, bad)
	switch {
	case reproduced && s.Fixed == "" && len(turns) >= 2:
		fixed, broken := turns[len(turns)-2], turns[len(turns)-1]
		s.Status, s.Evidence, s.RegressedIn = Regressed, broken.to.Evidence, broken.to.Version
		s.Regressed = Range(broken.from.Version, broken.to.Version, k.releases)
		s.Sentence = "Fixed " + Range(fixed.from.Version, fixed.to.Version, k.releases) + ", and broken again " + s.Regressed +
			note(s.Evidence) + "."
	case contradicted:
		s.Status, s.Evidence = Contradicted, against.Evidence
		s.Sentence = "Said to be fixed in " + k.claimed + ", but " + against.Version + " is still affected" + note(s.Evidence) + "."
		if s.Fixed != "" {
			s.Sentence += " It is gone " + s.Fixed + "."
		}
	case s.Fixed != "":
		k.verify(&s, line)
	case k.claimed != "" && !k.backported(k.claimed):
		s.Status, s.Sentence = Claimed, prose.Join(k.claimSentence(), "No run has confirmed it.", k.disputeSentence())
	case k.pendingSentence() != "":
		s.Status, s.Sentence = Pending, k.pendingSentence()
	case reproduced:
		s.Status, s.Evidence = Affected, lastBad.Evidence
		s.Sentence = prose.Join(lastBad.Version+", the newest version that could be tested, is affected"+note(s.Evidence)+".",
			k.backportSentence())
	default:
		s.Sentence = "No run has shown this bug, and nobody has named a fix."
	}
	if c, merged := k.unreleased(lastBad); merged && reproduced && s.Fixed == "" {
		s.noteUnreleased(c)
	}
	return s
}

func (s *Summary) noteUnreleased(c claim.Claim) {
	if s.Status == Pending || s.Status == Affected {
		s.Status, s.Evidence, s.Sentence = Pending, "", ""
	}
	s.FixedOnBranch, s.Sentence = c.Branch, prose.Join(s.Sentence, c.Quote)
}

func (k Knowledge) verify(s *Summary, line verdict.Strip) {
	b := s.Boundaries
	first, _ := line.Cell(b.FixedIn)
	newest := line[len(line)-1]
	s.Status, s.Evidence = Verified, first.Evidence
	s.Sentence = "Fixed " + s.Fixed + note(s.Evidence) + "."
	if s.Evidence == record.Simulated {
		s.Sentence = "Gone (simulated) " + s.Fixed + "."
	}
	if version.Less(b.FixedIn, k.claimed) {
		s.Sentence += " That is before " + k.claimed + ", which is said to fix it."
	}
	s.Sentence = prose.Join(s.Sentence, insteadSentence(newest))
	if c, ok := last(k.cells, bad); ok && version.Less(b.FixedIn, c.Version) {
		s.Sentence += " The pre-release " + c.Version + " is affected."
	}
	// A fix that was seen only under simulation may be an artefact of the simulator, so closing also needs a claim that agrees.
	agreed := slices.ContainsFunc(k.claims, func(c claim.Claim) bool {
		if c.Kind != claim.Fixed && c.Kind != claim.Works || !version.Less(b.FixedAfter, c.Version) {
			return false
		}
		return c.Official() || c.Kind == claim.Fixed && !version.Less(b.FixedIn, c.Version)
	})
	s.ReadyToClose = newest.Instead == "" && (s.Evidence != record.Simulated || agreed)
}

// contradiction returns the affected cell that contradicts the claimed fix. There is none if the fix worked, was undone later, and was
// then restored.
func (k Knowledge) contradiction(line verdict.Strip) (verdict.Cell, bool) {
	if k.claimed == "" || k.backported(k.claimed) {
		return verdict.Cell{}, false
	}
	since := slices.DeleteFunc(slices.Clone(line), func(c verdict.Cell) bool { return version.Less(c.Version, k.claimed) })
	if len(since) == 0 || !bad(since[0]) && !bad(since[len(since)-1]) {
		return verdict.Cell{}, false
	}
	return since[slices.IndexFunc(since, bad)], true
}

type change struct{ from, to verdict.Cell }

// changes lists each pair of neighbouring cells whose verdicts differ, from the first affected version on.
func changes(line verdict.Strip) []change {
	var turns []change
	for i := max(slices.IndexFunc(line, bad), 0) + 1; i < len(line); i++ {
		if line[i].Kind != line[i-1].Kind {
			turns = append(turns, change{line[i-1], line[i]})
		}
	}
	return turns
}
