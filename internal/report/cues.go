package report

import (
	"regexp"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// cue is a way of saying a symptom in prose.
type cue struct {
	kind   scenario.Kind
	weight float64
	// denial marks a cue that itself contains a negation, so a "not" before it does not cancel it.
	denial  bool
	pattern *regexp.Regexp
}

const (
	aRun  = `(\W?(terraform|tofu|tf) )?\W?(plan|apply|applies|run|refresh|execution|deploy\w*|preview)s?`
	isNot = `((is|are|was|were|does|do|did|has|have)(n't| not)|never|not|won't|will not)` +
		`( seem to| appear to| being| get| getting| been| be| actually| really| properly| correctly)*`
)

var (
	// everyRun counts as a perpetual diff only if the sentence also mentions a diff, and is not like "every time I change it".
	everyRun = words(`(every|each) (single |subsequent |new |following )?` + aRun +
		`|(every|each) ?time|over and over|again and again|(plan|run|apply) after (plan|run|apply)|forever`)
	// quiet counts only under the expected behaviour: a reporter who expected an empty plan must have seen a diff.
	quiet = words(`no (\w+ )?(changes?|diffs?|differences?|drift|updates?)|nothing (left )?to (do|plan|change|apply)|(empty|clean) plan|` +
		`plan (is|to be|should be) (empty|clean)|stable|no-op|converges?|settles?|idempotent`)
	diffWord = words(`plans?|diffs?|drift\w*|chang\w+|updat\w+|replac\w+|(re-?)?creat\w+|regenerat\w+|reissu\w+|rotat\w+|new|again|` +
		`rewrit\w+|destroy\w*|modif\w+`)
	afterEdit = regexp.MustCompile(`(?i)^ (i|we|you|one|someone|(an?|the) \S+( \S+)?( is| gets)?) (chang|updat|add|remov|edit|modif|bump)`)
	// Optional matches the complaint that an argument is required.
	Optional = words(`should be optional|should(n't| not) be (required|mandatory)|(is|are) (documented|marked|listed) as optional`)
	// consumer matches other programs that use a provider's result. If one of them fails, the symptom is a wrong value, not an error.
	consumer = words(`openssl|ssh(-keygen|-add|d)?|unzip|tar|gunzip|cloud-init|lambda|browsers?|curl|java|nginx|kubectl|downstream|` +
		`clients?|verif\w+|pars(er|ing|e)|log ?ins?`)
)

// cues lists the wordings of each symptom. Each row counts once, for the sentence in which it weighs most.
var cues = []cue{
	{scenario.Crash, 4, false, words(`crash\w*|panic\w*|segfault|segmentation|nil pointer|sigsegv|` +
		`(plugin|provider)( process)? (dies|died|goes (down|away)|did not respond)`)},
	{scenario.InconsistentResult, 7, false, words(`inconsistent (final plan|result)s?|produced an unexpected new value`)},
	{scenario.InconsistentResult, 3.5, false, words(`inconsistent plans?`)},
	{scenario.Error, 3, false, words(`errors?|errored|erroring`)},
	{scenario.Error, 3, false, words(`fail(s|ed|ing|ure)?|abort(s|ed)?|reject(s|ed)?|refus(es|ed)|throws?|bad request|times? out|timed out`)},
	{scenario.Error, 1.5, true, words(`(cannot|can't|can not|unable to|impossible to) (be )?` +
		`(creat|plan|appl|import|destroy|delet|use|set|read|updat|chang)\w*|validation|not (accepted|allowed)|invalid`)},
	{scenario.Error, 3, true, Optional},
	{scenario.ForcedReplacement, 4, false,
		words(`re-?creat\w+|replac(ed|ement|es|ing)|(to|as|a|same) replace|force[sd]? ?new|forces? (a )?new|regenerat\w+|reissu\w+|` +
			`rebuil[dt]s?|rewritten|anew|thro[wn]+s? (\w+ ){0,3}away|(issues|makes?|creates?|generates?) a new one|(is|are|gets?) destroyed|` +
			`(destroy|delet)\w* and (then )?(re-?)?(creat|add)\w+|destroys`)},
	{scenario.PerpetualDiff, 8, false, words(`perpetual\w*|perma[- ]?diff|` +
		`(permanent|persistent|constant|continuous|endless|recurring|never.ending) (\w+ )?(diff|drift|change|update)s?|` +
		`never (settles|converges|stabili[sz]es)|non-?idempotent`)},
	{scenario.PerpetualDiff, 8, true, words(`not idempotent|` + isNot + ` (converge|settle)`)},
	{scenario.PerpetualDiff, 6, false, everyRun},
	{scenario.PerpetualDiff, 6, false,
		words(`(always|keeps?|constantly|continu\w+|repeatedly) (\w+ ){0,2}` +
			`(show|want|tr[iy]|updat|chang|re-?creat|replac|detect|report|plan|propos|modif|regenerat|remov|add|mark|forc|drift)\w*`)},
	{scenario.PerpetualDiff, 5, false,
		words(`(tr(y|ies)|wants?|shows?|plans to) [^.]{0,40}again|again (tries|wants|shows)|(second|subsequent|next|` +
			`following) ` + aRun + ` (\w+ ){0,3}(shows?|wants?|detects?|reports?|tries|proposes?)|(same|identical) (diff|change|plan)s?`)},
	{scenario.PerpetualDiff, 8, false,
		words(`only (\w+ ){0,3}(after|on|with) (an?|the|\w+ing)? ?(second|2nd)( time)? (apply|run)|(takes|needs|requires) two (applies|runs)|` +
			`(have|has|had|need) to (apply|run \w+) twice`)},
	{scenario.PerpetualDiff, 2, false, words(`(plan|apply|run)\W? again|re-?run\w*|drifts?|(straight|right|immediately|directly) after`)},
	{scenario.IgnoredChange, 6, true,
		words(`no changes|plan (is|stays|comes back|was) empty|(does|did) nothing|nothing to (do|change|apply)|` +
			`(has|have|had) no effect|` + isNot + ` (detect|notic|recogni[sz]|pick)\w*|no (diff|update)s? (is|are) (shown|detected|planned)|` +
			`up.to.date|(fails? to|unable to) detect`)},
	{scenario.IgnoredChange, 3, false, words(`ignor(ed|es|ing)`)},
	{scenario.IgnoredChange, 3, true,
		words(isNot + ` (trigger|updat|appl|remov|clear|re-?creat|replac|regenerat)\w*|nothing (happens|changes)|` +
			`(cannot|can't|unable to|fails? to) (be )?(remov|unset|clear|updat|chang|disabl)\w*`)},
	{scenario.UnexpectedUpdate, 3, false,
		words(`in.place|(shows?|plans?|wants?|proposes?|reports?|causes?|produces?) (to |an? )?(\w+ )?(update|diff|change|modif)\w*|` +
			`(unexpected|spurious|unwanted|unnecessary|phantom) (\w+ )?(update|diff|change)s?`)},
	{scenario.UnexpectedUpdate, 3.5, true, quiet},
	{scenario.WrongValue, 4, false, words(`wrong|incorrect(ly)?|inaccurate|malformed|corrupt\w*|garbled|truncated|mismatch\w*|off by`)},
	{scenario.WrongValue, 3, false,
		words(`(is|are|be|comes? back|returns?|stays?|remains?) (always |an? |as |still )?` +
			`(empty|null|blank|missing|zero|the same|identical|different)|` +
			`instead of|comes? (back|out)|returns?|contains?|lacks?|differs?|drops|loses|resets?|(is|are|gets?) (cleared|wiped|lost|overwritten)`)},
	{scenario.WrongValue, 3, true, words(isNot + ` (contain|inclu|match|respect|honou?r|populat|set|preserv|exclud|equal)\w*`)},
	{scenario.WrongValue, 3, true,
		words(`silently|apply (itself )?(succeeds|is (fine|clean|green)|works|goes through)|(no|without( an| any)?) (errors?|complaint)`)},
	{scenario.WrongValue, 1, false, words(`outputs?|values?|results?|generated`)},
}

// sectionWeights says how much a sentence counts in each section. In any other section it counts 0.7.
var sectionWeights = map[section]float64{inTitle: 1.2, inActual: 1, inExpected: 0.5, inWorkaround: 0.1, inReferences: 0.1, inResources: 0.5}

// weigh adds to each kind of symptom the weight of its cues in the prose.
func (r *reader) weigh(kinds *tally) {
	for _, c := range cues {
		best, at := 0.0, sentence{}
		for _, s := range r.sentences {
			weight, ok := sectionWeights[s.section]
			if !ok {
				weight = 0.7
			}
			if !s.own() {
				weight = 0.15
			}
			if c.kind == scenario.Error && weight > 0.5 && consumer.MatchString(s.text) && c.holds(s) {
				kinds.raise(string(scenario.WrongValue), weight*c.weight, s.place)
			} else if weight > best && c.holds(s) {
				best, at = weight, s
			} else if s.section == inExpected && c.kind == scenario.ForcedReplacement && !c.holds(s) && c.pattern.MatchString(s.text) {
				// The reporter wants the replacement, so it is not the complaint.
				kinds.add(string(c.kind), -c.weight/2, s.place)
			}
		}
		if best > 0 {
			kinds.add(string(c.kind), best*c.weight, at.place)
		}
	}
}

// holds reports whether a sentence has the cue. An expectation is read in reverse: "it should not crash" means that it crashed.
func (c cue) holds(s sentence) bool {
	if c.pattern == quiet {
		return s.section == inExpected && quiet.MatchString(s.text)
	}
	for _, at := range c.pattern.FindAllStringIndex(s.text, 4) {
		if c.pattern == everyRun && (!diffWord.MatchString(s.text) || afterEdit.MatchString(s.text[at[1]:])) {
			continue
		}
		denied := !c.denial && negated(s.text, at[0])
		if denied == (s.section == inExpected) || s.section == inExpected && c.kind == scenario.WrongValue {
			return true
		}
	}
	return false
}
