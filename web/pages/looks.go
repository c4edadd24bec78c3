package pages

import (
	"fmt"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// tone is the CSS class that colours a state. No state is told by colour alone.
type tone = string

const (
	toneBad    tone = "tone-bad"
	toneGood   tone = "tone-good"
	toneWarn   tone = "tone-warn"
	toneInfo   tone = "tone-info"
	toneAccent tone = "tone-accent"
	toneNone   tone = "tone-none"
)

// look is how a state is drawn. Icon names a symbol in static/icons.svg.
type look struct {
	Text, Icon string
	Tone       tone
}

var queueLooks = map[workflow.Queue]struct {
	look
	// about says what stands in the queue.
	about string
	// A quiet queue shows in the side bar only while it holds something.
	quiet bool
}{
	workflow.QueueNew:            {look{"New", "circle-dashed", toneNone}, "Waiting for a first result.", false},
	workflow.QueueRegressed:      {look{"Regressed", "rotate-ccw", toneBad}, "Fixed once, and broken again.", false},
	workflow.QueueStillFailing:   {look{"Fix still fails", "triangle-alert", toneBad}, "Said to be fixed, and measured as affected.", false},
	workflow.QueueReproduced:     {look{"Reproduced", "circle-dot", toneBad}, "Real, and not yet known to be healthy again.", false},
	workflow.QueueReadyToClose:   {look{"Ready to close", "circle-check", toneGood}, "Still open, with a verified fix.", false},
	workflow.QueueNeedsInfo:      {look{"Needs info", "message-circle-question-mark", toneWarn}, "The reporter must supply something.", false},
	workflow.QueueNeedsAssertion: {look{"Needs an assertion", "equal-not", toneInfo}, "It runs. Say which value is wrong.", false},
	workflow.QueueInconclusive:   {look{"Inconclusive", "circle-question-mark", toneNone}, "The runs could not tell.", false},
	workflow.QueueNotReproduced:  {look{"Not reproduced", "circle-minus", toneNone}, "The reported version ran clean.", true},
	workflow.QueueNotABug:        {look{"Not a bug report", "message-square", toneNone}, "Requests and questions.", true},
	workflow.QueueRuled:          {look{"Ruled", "gavel", toneNone}, "Duplicates, and bugs that a maintainer has ruled need no fix here.", true},
	workflow.QueueClosed:         {look{"Closed", "archive", toneNone}, "Closed, and still run on each new release.", true},
}

var outcomeLooks = map[verdict.Outcome]look{
	"":                     {"Not run yet", "circle-dashed", toneNone},
	verdict.Reproduced:     queueLooks[workflow.QueueReproduced].look,
	verdict.NotReproduced:  queueLooks[workflow.QueueNotReproduced].look,
	verdict.Inconclusive:   queueLooks[workflow.QueueInconclusive].look,
	verdict.NeedsInfo:      queueLooks[workflow.QueueNeedsInfo].look,
	verdict.NeedsAssertion: queueLooks[workflow.QueueNeedsAssertion].look,
	verdict.NotABugReport:  queueLooks[workflow.QueueNotABug].look,
}

var statusLooks = map[fix.Status]look{
	fix.Regressed:    queueLooks[workflow.QueueRegressed].look,
	fix.Contradicted: queueLooks[workflow.QueueStillFailing].look,
	fix.Verified:     {"Fix verified", "circle-check", toneGood},
	fix.Claimed:      {"Fix claimed", "quote", toneInfo},
	fix.Pending:      {"Fix pending", "git-pull-request", toneInfo},
	fix.Affected:     {"Affected", "circle-dot", toneBad},
	fix.Unknown:      {"Unknown", "circle-question-mark", toneNone},
}

// statusLook does not draw as healthy a fix that left another symptom in the newest version.
func statusLook(status fix.Status, strip verdict.Strip) look {
	l := statusLooks[status]
	if _, replaced := replacedIn(strip); replaced && status == fix.Verified {
		l.Icon, l.Tone = "triangle-alert", toneWarn
	}
	return l
}

// replacedIn returns the newest version without the symptom, and whether it has another in its place.
func replacedIn(strip verdict.Strip) (release string, replaced bool) {
	clean := strip.Measured(verdict.NotAffected)
	if len(clean) == 0 {
		return "", false
	}
	newest, _ := strip.Cell(clean[len(clean)-1])
	return newest.Version, newest.Instead != ""
}

// fixedWords says "by" where releases before that one were not run, and under
// simulation does not say "fixed".
func fixedWords(release string, exactly bool, evidence record.Evidence) string {
	preposition := " by "
	if exactly {
		preposition = " in "
	}
	if evidence == record.Simulated {
		return "Gone" + preposition + release + " (simulated)"
	}
	return "Fixed" + preposition + release
}

var verdictLooks = map[verdict.Kind]look{
	verdict.Affected:    {"Affected", "x", toneBad},
	verdict.NotAffected: {"Not affected", "check", toneGood},
	verdict.Untestable:  {"Untestable", "circle-slash", toneNone},
}

// verdictLook does not draw as healthy a build that has another symptom in this one's place.
func verdictLook(v verdict.Verdict) look {
	if v.Kind == verdict.NotAffected && v.Instead != "" {
		return look{"Another symptom: " + strings.ToLower(symptomName(v.Instead)), "triangle-alert", toneWarn}
	}
	return verdictLooks[v.Kind]
}

func rulingName(ruling workflow.Ruling) string { return sentence(triage.RulingName(ruling)) }

func symptomName(kind scenario.Kind) string { return sentence(string(kind)) }

// sentence turns a constant such as "forced_replacement" into "Forced replacement".
func sentence(constant string) string {
	if constant == "" {
		return ""
	}
	return strings.ToUpper(constant[:1]) + strings.ReplaceAll(constant[1:], "_", " ")
}

func shortProvider(provider string) string { return strings.TrimPrefix(provider, "hashicorp/") }

// counted gives "1 run" or "2 runs".
func counted[N int | int32 | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func ago(t time.Time) string {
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

// webURL keeps a link from a thread only where it leads to a web page.
func webURL(url string) bool {
	return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
}
