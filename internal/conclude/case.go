// Package conclude holds all that is known about one bug, and draws the one conclusion from it.
// The command line, a saved folder, the desk and a bot's proposal all ask Conclude. It does no I/O.
package conclude

import (
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Case is a report with what was tried for it.
type Case struct {
	Report report.Report
	Claims []claim.Claim
	// Candidate is the scenario that stands for the report. It is nil while there is none.
	Candidate *scenario.Candidate
	// Verdicts are the candidate's in the sandbox, as the judge gave them. Live are those from real accounts.
	Verdicts, Live verdict.Strip
	Search         Search
	// Runs are those behind the verdicts of the last job, by version and attempt.
	Runs []verdict.Judged

	// Releases are the versions that are known to exist, and Published their dates where those are known.
	Releases  []string
	Published map[string]time.Time
	// Withdrawn are the releases that their publisher has taken back.
	Withdrawn []string
	// Listed is set where verdicts were asked for on named versions only, so that no other is inferred.
	Listed bool
	// ShownBefore is set where this very scenario showed the bug in a job whose verdicts are not at hand.
	ShownBefore bool
}

// Search is what the last job on a case left behind, besides the candidate and its verdicts.
type Search struct {
	// Ended is false while the case waits for a job.
	Ended bool `json:"ended,omitempty"`
	// Obstacle says why nothing could run.
	Obstacle string `json:"obstacle,omitempty"`
	// Aside is the candidate's verdict on the version that it was drafted on, where that is not among those asked for.
	Aside *verdict.Cell `json:"aside,omitempty"`
	// Tried lists the probes that were tried in vain, and Also other faults that showed on the way.
	Tried []string `json:"tried,omitempty"`
	Also  []string `json:"also,omitempty"`
	// Question is what to ask the reporter, and Hint what a maintainer can try next.
	Question string `json:"question,omitempty"`
	Hint     string `json:"hint,omitempty"`
	// Unasserted says what came out of a scenario that runs and has no assertion yet, and Values lists all of it.
	Unasserted string   `json:"unasserted,omitempty"`
	Values     []string `json:"values,omitempty"`
}

// Conclusion is what follows from a case.
type Conclusion struct {
	// Outcome is empty while the case waits for a job.
	Outcome verdict.Outcome
	// Reason says why, in words that a person can act on.
	Reason string
	// Symptom is the scenario's once that has shown, and until then the report's.
	Symptom scenario.Symptom
	// Versions holds the verdicts that count: measured, live and inferred.
	Versions verdict.Strip
	Fix      fix.Summary
}

// Known returns what package fix needs to know of the case, given the verdicts that count.
func (c Case) Known(versions verdict.Strip) fix.Input {
	return fix.Input{
		Provider: c.Report.Provider, Reported: c.Report.ReportedVersion, Strip: versions, Claims: c.Claims,
		Releases: c.Releases, Published: c.Published, Withdrawn: c.Withdrawn,
	}
}

func (c Case) caveats(proof scenario.Proof) scenario.Caveats {
	if c.Candidate == nil {
		return nil
	}
	return c.Candidate.Caveats.Against(proof)
}

// Edit returns the case after a person's change to its scenario. The caveats stay, and the verdicts go.
func (c Case) Edit(sc scenario.Scenario) Case {
	var before scenario.Candidate
	if c.Candidate != nil {
		before = *c.Candidate
	}
	return c.With(before.Edit(sc))
}

// With returns the case with another candidate, of which nothing is known yet.
func (c Case) With(candidate scenario.Candidate) Case {
	c.Candidate, c.Verdicts, c.Live, c.Runs, c.Search, c.ShownBefore = &candidate, nil, nil, nil, Search{}, false
	return c
}
