package report

import (
	"regexp"
	"slices"
	"strings"
)

var (
	engineRun = words(`appl(y|ied|ying)|(re-?)?plan(ned|ning)?|deploy|creat(e|ed)|run (it )?again`)
	stepBreak = regexp.MustCompile(`(?i)[,;] |\b(?:and )?then\b| and `)
	// idle matches what a person does between two runs that changes no configuration.
	idle = words(`wait\w*|look\w*|check\w*|inspect\w*|observ\w+|not(e|ice)|see|compar\w+|verif\w+|confirm\w*|read|open|print|show|output|` +
		`succe\w+|works?|fine|clean|ok|init|import\w*|without|nothing|no (edits?|changes?)|same|again|repeat|it is|fails?|errors?|portal|` +
		`console|state|will|should|once more|done|auth\w*`)
	// valueAfter is a value right after an argument's name, with or without a sign between.
	valueAfter = regexp.MustCompile("^`?(?: *= *| (?:at |as |to |set to |of )?)" +
		"(\"[^\"]*\"|\\[[^\\]]*\\]|`[^`]+`|-?\\d+\\b|true|false|null|zero\\b)")
	lacking = regexp.MustCompile("(?i)\\b(without|with no)( \\w+){0,3} `?$")
)

// readSequence reads the steps to reproduce as a sequence of engine runs. Any action between two runs counts as an edit, however it is
// worded. So does a setting that the first run is said to have and the configuration lacks.
func (r *reader) readSequence() {
	runs, between := 0, false
	var pending []Edit
	for _, s := range r.sentences {
		if !s.own() || s.section != inSteps {
			continue
		}
		if upgrading.MatchString(s.text) || versionTalk.MatchString(s.text) ||
			r.Upgrade != "" && (anyNumber.MatchString(s.text) || len(r.namesIn(s.text, false)) == 0) {
			runs += len(engineRun.FindAllString(s.text, 1))
			continue
		}
		for _, clause := range stepBreak.Split(s.text, 12) {
			isRun, edits := engineRun.MatchString(clause), r.settingsIn(clause, s, runs == 0)
			if runs == 0 && !isRun {
				continue
			}
			pending = append(pending, edits...)
			between = between || !isRun && strings.Contains(strings.TrimSpace(clause), " ") && (len(edits) > 0 || !idle.MatchString(clause))
			if !isRun {
				continue
			}
			if runs++; runs > 1 {
				r.Steps.Edited = r.Steps.Edited || between
				for _, e := range pending {
					r.addEdit(e)
				}
				pending = nil
			}
		}
	}
	r.Steps.Repeated = runs > 1 && !r.Steps.Edited && r.Upgrade == "" && len(r.Imports) == 0
}

// settingsIn returns the edits that a step implies by naming arguments. The first step gives their values before the edit, and a later
// step gives their values after it.
func (r *reader) settingsIn(clause string, s sentence, first bool) []Edit {
	var edits []Edit
	for _, n := range r.namesIn(clause, false) {
		e, value := Edit{Verb: Set, Name: n.name, Place: s.place}, ""
		if m := valueAfter.FindStringSubmatch(clause[n.to:]); m != nil {
			value = expression(m[1])
		}
		known, absent := slices.Contains(r.vocabulary, n.name), lacking.MatchString(clause[:n.from])
		switch {
		case slices.ContainsFunc(r.Edits, func(old Edit) bool { return old.Name == n.name }) && value == "", !known && value == "":
			continue
		case absent:
			e.Verb = map[bool]Verb{true: Add, false: Remove}[first]
		case first && value == "", value == "" && (idle.MatchString(clause) || engineRun.MatchString(clause)):
			continue
		case first && !known:
			e.Verb, e.From = Remove, value
		case first:
			e.From = value
		default:
			e.To = value
		}
		edits = append(edits, e)
	}
	return edits
}
