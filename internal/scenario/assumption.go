package scenario

// Assumption is one way in which a scenario departs from the reporter's words.
// It travels beside the scenario and is no part of its hash.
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
