package ui

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Tone is the CSS class that colours a state. No state is told by colour alone.
type Tone = string

const (
	ToneBad    Tone = "tone-bad"
	ToneGood   Tone = "tone-good"
	ToneWarn   Tone = "tone-warn"
	ToneInfo   Tone = "tone-info"
	ToneAccent Tone = "tone-accent"
	ToneNone   Tone = "tone-none"
)

// Look is how a state is drawn. Icon names a symbol in static/icons.svg.
type Look struct {
	Text, Icon string
	Tone       Tone
}

var QueueLooks = map[workflow.Queue]struct {
	Look
	// About says what stands in the queue.
	About string
	// A quiet queue shows in the side bar only while it holds something.
	quiet bool
}{
	workflow.QueueNew:            {Look{"New", "circle-dashed", ToneNone}, "Waiting for a first result.", false},
	workflow.QueueRegressed:      {Look{"Regressed", "rotate-ccw", ToneBad}, "Fixed once, and broken again.", false},
	workflow.QueueStillFailing:   {Look{"Fix still fails", "triangle-alert", ToneBad}, "Said to be fixed, and measured as affected.", false},
	workflow.QueueReproduced:     {Look{"Reproduced", "circle-dot", ToneBad}, "Real, and not yet known to be healthy again.", false},
	workflow.QueueReadyToClose:   {Look{"Ready to close", "circle-check", ToneGood}, "Still open, with a verified fix.", false},
	workflow.QueueNeedsInfo:      {Look{"Needs info", "message-circle-question-mark", ToneWarn}, "The reporter must supply something.", false},
	workflow.QueueNeedsAssertion: {Look{"Needs an assertion", "equal-not", ToneInfo}, "It runs. Say which value is wrong.", false},
	workflow.QueueInconclusive:   {Look{"Inconclusive", "circle-question-mark", ToneNone}, "The runs could not tell.", false},
	workflow.QueueNotReproduced:  {Look{"Not reproduced", "circle-minus", ToneNone}, "The reported version ran clean.", true},
	workflow.QueueNotABug:        {Look{"Not a bug report", "message-square", ToneNone}, "Requests and questions.", true},
	workflow.QueueRuled: {
		Look{"Ruled", "gavel", ToneNone}, "Duplicates, and bugs that a maintainer has ruled need no fix here.", true,
	},
	workflow.QueueClosed: {Look{"Closed", "archive", ToneNone}, "Closed, and still run on each new release.", true},
}

var OutcomeLooks = map[verdict.Outcome]Look{
	"":                     {"Not run yet", "circle-dashed", ToneNone},
	verdict.Reproduced:     QueueLooks[workflow.QueueReproduced].Look,
	verdict.NotReproduced:  QueueLooks[workflow.QueueNotReproduced].Look,
	verdict.Inconclusive:   QueueLooks[workflow.QueueInconclusive].Look,
	verdict.NeedsInfo:      QueueLooks[workflow.QueueNeedsInfo].Look,
	verdict.NeedsAssertion: QueueLooks[workflow.QueueNeedsAssertion].Look,
	verdict.NotABugReport:  QueueLooks[workflow.QueueNotABug].Look,
}

var StatusLooks = map[fix.Status]Look{
	fix.Regressed:    QueueLooks[workflow.QueueRegressed].Look,
	fix.Contradicted: QueueLooks[workflow.QueueStillFailing].Look,
	fix.Verified:     {"Fix verified", "circle-check", ToneGood},
	fix.Claimed:      {"Fix claimed", "quote", ToneInfo},
	fix.Pending:      {"Fix pending", "git-pull-request", ToneInfo},
	fix.Affected:     {"Affected", "circle-dot", ToneBad},
	fix.Unknown:      {"Unknown", "circle-question-mark", ToneNone},
}

// StatusLook does not draw as healthy a fix that left another symptom in the newest version.
func StatusLook(status fix.Status, strip verdict.Strip) Look {
	l := StatusLooks[status]
	if _, replaced := ReplacedIn(strip); replaced && status == fix.Verified {
		l.Icon, l.Tone = "triangle-alert", ToneWarn
	}
	return l
}

// ReplacedIn returns the newest version without the symptom, and whether it has another in its place.
func ReplacedIn(strip verdict.Strip) (release string, replaced bool) {
	clean := strip.Measured(verdict.NotAffected)
	if len(clean) == 0 {
		return "", false
	}
	newest, _ := strip.Cell(clean[len(clean)-1])
	return newest.Version, newest.Instead != ""
}

// FixedWords says "by" where releases before that one were not run, and under
// simulation does not say "fixed".
func FixedWords(release string, exactly bool, evidence record.Evidence) string {
	preposition := " by "
	if exactly {
		preposition = " in "
	}
	if evidence == record.Simulated {
		return "Gone" + preposition + release + " (simulated)"
	}
	return "Fixed" + preposition + release
}

var VerdictLooks = map[verdict.Kind]Look{
	verdict.Affected:    {"Affected", "x", ToneBad},
	verdict.NotAffected: {"Not affected", "check", ToneGood},
	verdict.Untestable:  {"Untestable", "circle-slash", ToneNone},
}

// VerdictLook does not draw as healthy a build that has another symptom in this one's place.
func VerdictLook(v verdict.Verdict) Look {
	if v.Kind == verdict.NotAffected && v.Instead != "" {
		return Look{"Another symptom: " + strings.ToLower(SymptomName(v.Instead)), "triangle-alert", ToneWarn}
	}
	return VerdictLooks[v.Kind]
}

func RulingName(ruling workflow.Ruling) string { return Sentence(triage.RulingName(ruling)) }

func SymptomName(kind scenario.Kind) string { return Sentence(string(kind)) }

// Sentence turns a constant such as "forced_replacement" into "Forced replacement".
func Sentence(constant string) string {
	if constant == "" {
		return ""
	}
	return strings.ToUpper(constant[:1]) + strings.ReplaceAll(constant[1:], "_", " ")
}

func ShortProvider(provider string) string { return strings.TrimPrefix(provider, "hashicorp/") }

// Counted gives "1 run" or "2 runs".
func Counted[N int | int32 | int64](n N, noun string) string { return english.Plural(int(n), noun, "") }

func Ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", int(age.Minutes()))
	case age < 24*time.Hour:
		return fmt.Sprintf("%d h ago", int(age.Hours()))
	}
	return t.UTC().Format("2 Jan 2006")
}

// WebURL keeps a link from a thread only where it leads to a web page.
func WebURL(url string) bool {
	return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
}

func IssueURL(id int64) string { return fmt.Sprintf("/issues/%d", id) }

func IssueName(owner string, number int32) string {
	if number == 0 {
		return owner
	}
	return strings.TrimSpace(fmt.Sprintf("%s #%d", owner, number))
}

func SearchURL(query string) string { return "/?q=" + url.QueryEscape(query) }

// ProviderURL is where a provider's name leads.
func ProviderURL(provider string) string { return "/providers/" + provider }

func ReleaseURL(provider, release string) string {
	return ProviderURL(provider) + "/releases/" + url.PathEscape(release)
}

// StandingLook gives the fix status with its version, or else the outcome.
func StandingLook(bug desk.Bug) Look {
	l, affected := StatusLook(bug.FixStatus, bug.Strip), bug.Strip.Measured(verdict.Affected)
	switch {
	case bug.FixStatus == fix.Verified:
		cell, _ := bug.Strip.Cell(bug.FixedIn)
		l.Text = FixedWords(bug.FixedIn, bug.FixedExactly, cell.Evidence)
	case bug.FixStatus == fix.Claimed && bug.ClaimedIn != "":
		l.Text = "Claimed in " + bug.ClaimedIn
	case bug.FixStatus == fix.Affected && len(affected) > 0:
		l.Text = "Reproduced on " + affected[len(affected)-1]
	case bug.FixStatus == fix.Unknown:
		return OutcomeLooks[bug.Outcome]
	}
	return l
}

func CellLook(cell verdict.Cell) Look {
	l := VerdictLook(cell.Verdict)
	switch {
	case cell.Flaky:
		return Look{"Flaky", "circle-question-mark", ToneWarn}
	case !cell.Measured && cell.Kind == verdict.Untestable:
		l.Text = "Not run"
	case !cell.Measured:
		l.Text += ", inferred"
	case cell.Kind == verdict.NotAffected && cell.Instead == "" && cell.Evidence == record.Simulated:
		l.Text += " (simulated)"
	}
	return l
}

func AnswerLook(a fix.Answer) Look {
	switch {
	case a.Answer == fix.IsAffected:
		return Look{a.Version + " is affected", "circle-x", ToneBad}
	case a.Instead != "":
		return Look{a.Version + " has another symptom in its place", "triangle-alert", ToneWarn}
	case a.BeforeBug:
		return Look{a.Version + " is from before the bug", "circle-check", ToneGood}
	case a.Answer == fix.IsFixed && a.Basis == fix.ByClaim:
		return Look{a.Version + " is said to be fixed", "quote", ToneInfo}
	case a.Answer == fix.IsFixed:
		return Look{a.Version + " is fixed", "circle-check", ToneGood}
	}
	return Look{"Unknown for " + a.Version, "circle-question-mark", ToneNone}
}

// NewLook returns a look.
func NewLook(text, icon string, t Tone) Look { return Look{Text: text, Icon: icon, Tone: t} }
