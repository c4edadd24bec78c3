// Package fix derives a bug's fix status, and the answer for one version, from
// measured verdicts and people's claims. Nothing here is typed in or stored, and
// the package does no I/O.
package fix

import (
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Status is where a bug's fix stands.
type Status string

// The statuses. The first that holds is the bug's.
const (
	// Regressed was affected, then not, and is affected again.
	Regressed Status = "regressed"
	// Contradicted is affected on or after the version that is said to fix it.
	Contradicted Status = "fix_contradicted"
	// Verified is affected on one version and not on the later ones that were run.
	Verified Status = "fix_verified"
	// Claimed has a released fix, by somebody's word.
	Claimed Status = "fix_claimed"
	// Pending has a fix in a pull request, a milestone or a pre-release.
	Pending Status = "fix_pending"
	// Affected is reproduced, with no fix in sight.
	Affected Status = "affected"
	// Unknown is all else.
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
	// Strip may hold inferred cells, which are ignored, and several cells of one
	// version, of which a live one counts.
	Strip  verdict.Strip
	Claims []claim.Claim
	// Reported is the version that the report names, if any.
	Reported string
	// Releases are the known releases, with or without a build. It may be partial.
	Releases []string
	// Published holds release dates where they are known. They tell a fix that was
	// backported to an older line from one that a newer line lost.
	Published map[string]time.Time
	// Withdrawn are the releases that their publisher has taken back. Nobody is sent to one for a fix that another release has.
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
	// Sentence says it all, in plain text.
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
		s.Sentence = join("The reproduction is flaky, so no fix status is drawn from it.", k.claimSentence())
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
		s.Status, s.Sentence = Claimed, join(k.claimSentence(), "No run has confirmed it.", k.disputeSentence())
	case k.pendingSentence() != "":
		s.Status, s.Sentence = Pending, k.pendingSentence()
	case reproduced:
		s.Status, s.Evidence = Affected, lastBad.Evidence
		s.Sentence = join(lastBad.Version+", the newest version that could be tested, is affected"+note(s.Evidence)+".", k.backportSentence())
	default:
		s.Sentence = "No run has shown this bug, and nobody has named a fix."
	}
	return s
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
	s.Sentence = join(s.Sentence, insteadSentence(newest))
	if c, ok := last(k.cells, bad); ok && version.Less(b.FixedIn, c.Version) {
		s.Sentence += " The pre-release " + c.Version + " is affected."
	}
	// A simulator may be what changed, so somebody has to agree with it.
	agreed := slices.ContainsFunc(k.claims, func(c claim.Claim) bool {
		if c.Kind != claim.Fixed && c.Kind != claim.Works || !version.Less(b.FixedAfter, c.Version) {
			return false
		}
		return c.Official() || c.Kind == claim.Fixed && !version.Less(b.FixedIn, c.Version)
	})
	s.ReadyToClose = newest.Instead == "" && (s.Evidence != record.Simulated || agreed)
}

// contradiction returns the run that speaks against the claimed fix. A claim that
// held, and was undone and made good again later, has none.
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

// changes lists where the verdict turns, from the first affected version on.
func changes(line verdict.Strip) []change {
	var turns []change
	for i := max(slices.IndexFunc(line, bad), 0) + 1; i < len(line); i++ {
		if line[i].Kind != line[i-1].Kind {
			turns = append(turns, change{line[i-1], line[i]})
		}
	}
	return turns
}
