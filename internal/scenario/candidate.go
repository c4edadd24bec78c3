package scenario

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/prose"
)

// Candidate is a scenario together with everything that affects how far its runs can be trusted.
// Only the scenario is hashed. The rest is stored and saved beside it, and every edit inherits it.
type Candidate struct {
	Scenario    Scenario
	Origin      Origin
	Caveats     Caveats
	Assumptions []Assumption
	// Unreduced is the scenario before reduction, where reduction changed it.
	Unreduced *Scenario
	// Minimal is set when reduction finished, so that no single part can be removed.
	Minimal bool
}

// Origin says who wrote a candidate, and from what.
type Origin struct {
	By Author `json:"by"`
	// From is a sentence, such as the probe that was tried. It may be empty.
	From string `json:"from,omitempty"`
}

// Borrowed is the origin of a Pulumi report's scenario that was taken from an issue, named like owner/repository#12.
// The store finds such copies by the issue's number and the comma after it.
func Borrowed(issue string) Origin {
	return Origin{By: ByUpstream, From: "It is the scenario of " + issue + ", with refresh off as in Pulumi."}
}

// Author is the kind of writer that a candidate has.
type Author string

// The authors.
const (
	// ByReporter marks a candidate that was drafted from the report's own configuration.
	ByReporter Author = "reporter"
	// ByProbe marks one that starts from a working example and tries an argument.
	ByProbe Author = "probe"
	// ByUpstream marks one that was taken from the issue that a Pulumi report links.
	ByUpstream Author = "upstream"
	// ByModel marks one that a language model wrote from the report.
	ByModel Author = "model"
	// ByMaintainer marks one that a person or a bot wrote or edited.
	ByMaintainer Author = "maintainer"
	// ByFolder marks files that came with no report, so there is no reporter's version for them to differ from.
	ByFolder Author = "folder"
)

// Drafted reports whether Reprodesk wrote the candidate.
func (o Origin) Drafted() bool { return o.By != ByMaintainer && o.By != ByFolder }

// Edit returns the candidate that a person's change to the scenario makes.
func (c Candidate) Edit(sc Scenario) Candidate {
	if c.Origin.By == ByFolder {
		return Candidate{Scenario: sc, Origin: c.Origin}
	}
	// An old Edited caveat goes, since lifting it vouched only for the earlier scenario. Unconfirmed goes too: it doubts a drafter.
	caveats := slices.DeleteFunc(slices.Clone(c.Caveats), func(old Caveat) bool { return old.Kind == Edited || old.Kind == Unconfirmed })
	caveats.Add(Edited, "The scenario was written or edited by somebody other than the reporter.")
	return Candidate{Scenario: sc, Origin: Origin{By: ByMaintainer}, Caveats: caveats, Assumptions: c.Assumptions}
}

// Assumption is one way in which a scenario differs from what the reporter wrote.
type Assumption struct {
	Stage Stage `json:"stage"`
	// Text is a whole sentence for a maintainer.
	Text string `json:"text"`
}

// Stage is the part of the job that made an assumption.
type Stage string

// The stages.
const (
	Drafted  Stage = "draft"
	Repaired Stage = "repair"
	Reduced  Stage = "reduce"
	Ported   Stage = "port"
)

// Assume adds the assumptions that the candidate does not have yet.
func (c *Candidate) Assume(notes ...Assumption) {
	for _, note := range notes {
		if !slices.Contains(c.Assumptions, note) {
			c.Assumptions = append(slices.Clip(c.Assumptions), note)
		}
	}
}

// Note makes an assumption from a sentence.
func (s Stage) Note(format string, args ...any) Assumption {
	return Assumption{Stage: s, Text: prose.FullStop(fmt.Sprintf(format, args...))}
}
