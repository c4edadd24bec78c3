package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

var (
	importCommand = regexp.MustCompile(`\b(?:terraform|tofu|tf|terragrunt) import +(?:-\S+ +)*['"]?` +
		`([\w.\[\]"\\-]*_[\w.\[\]"\\-]*\.[\w\[\]"\\-]*[\w\]])['"]?(?: +('[^']*'|"[^"]*"|[^\s\x60]+))?`)
	importBlock    = regexp.MustCompile(`(?m)^\s*import *\{([^}]*)\}`)
	importArgument = regexp.MustCompile(`\bto *= *(\S+)|\bid *= *"([^"]*)"`)
	deleted        = words(`(delet|remov)\w+ [^.]{0,60}(outside (of )?terraform|out.of.band|manually|by hand|` +
		`(in|via|through|from|with|using) the (\w+ )?(portal|console|cli))|(manually|externally|by hand) (delet|remov)\w+`)
	importID    = regexp.MustCompile("(?i)\\bimport[^.`]{0,60}\\b(?:id|value|string|as|using)(?: is| of|:)? `([^` ]+)`")
	importing   = words(`import(ed|ing|s)?`)
	importNoun  = words(`import(ed|ing)? (\w+ )?(certificates?|keys?) (in)?to|import pulumi`)
	secondApply = words(`(second|2nd|subsequent|next|another|repeated|later) (\w+ )?(apply|applies|runs?|time)|` +
		`(apply|run|applying|running)\W{0,2} (it )?(again|twice|two)|re-?(apply|run)\w*`)
	applyCommand = words(`apply`)
	destroying   = regexp.MustCompile(`(?i)\b((terraform|tofu) destroy|apply -destroy|(on|during|when|while) (\w+ )?(destroy|delet)\w*|` +
		`(cannot|can't|unable to|fails? to) (be )?(destroy|delet)\w*)`)
	markedLine = regexp.MustCompile(`(?m)^[ \t]*[-+][ \t]*[\w"]+ *[={]`)
	// hypothetical matches the words that show an action was only possible or was a workaround, and not one of the steps.
	hypothetical = words(`must|can|could|either|ha(ve|d|ving) to|only way|work around`)
	noRefresh    = regexp.MustCompile(`(?i)-refresh[= ]false|\b(without|no|skip\w*) (a )?refresh|refresh (is )?(off|disabled)`)
	drifted      = words(`chmod|(manually|externally|by hand) (chang|edit|modif|updat|set|enabl|disabl)\w*|` +
		`(manual|external|out.of.band) (chang|edit|modification|updat)\w*|(chang|edit|modif|updat|set|enabl|disabl|turn|switch)\w* [^.]{0,60}` +
		`(outside (of )?terraform|out.of.band|manually|by hand|(in|via|through|from|with|using) the (\w+ )?(portal|console|cli))`)
	outside = words(`outside (of )?terraform|out.of.band|` +
		`wait (for |until )?(\w+ ){1,3}(minutes?|hours?|days?|expir\w+|pass\w*|elaps\w+)|` +
		`(another|different|other|second) (machine|computer|host)|rm -r?f?|intermittent\w*|sometimes|occasionally|(terraform|tofu) taint`)
)

// did reports whether the reporter says that they did something, and not only that they could.
func (r *reader) did(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(r.sentences, func(s sentence) bool {
		return s.tells() && pattern.MatchString(s.text) && !hypothetical.MatchString(s.text) && !conditional.MatchString(s.text)
	})
}

func (r *reader) readSteps() {
	for _, l := range r.lines {
		if l.place.Post > 0 || l.section == inWorkaround || !strings.Contains(l.text, " import ") ||
			!r.within(len(r.Imports), maxResources, "imports") {
			continue
		}
		if m := importCommand.FindStringSubmatch(l.text); m != nil {
			r.Imports = appendNew(r.Imports, scenario.ImportTarget{Address: scenario.BlockAddress(m[1]), ID: strings.Trim(m[2], `'"`)})
			r.Places["imports"] = l.place
		}
	}
	for _, m := range importBlock.FindAllStringSubmatch(r.config(), maxResources) {
		target := scenario.ImportTarget{}
		for _, argument := range importArgument.FindAllStringSubmatch(m[1], 2) {
			target.Address, target.ID = target.Address+scenario.BlockAddress(argument[1]), target.ID+argument[2]
		}
		r.Imports = appendNew(r.Imports, target)
	}
	if s, ok := r.said(importing); ok && len(r.Imports) == 0 && !importNoun.MatchString(s.text) &&
		(s.section == inTitle || s.section == inSteps || s.section == inActual) {
		r.Imports, r.Places["imports"] = []scenario.ImportTarget{{}}, s.place
		if s, ok := r.said(importID); ok {
			r.Imports[0].ID = importID.FindStringSubmatch(s.text)[1]
		}
	}
	applies := 0
	for _, s := range r.sentences {
		if s.section == inSteps && s.own() {
			applies += len(applyCommand.FindAllString(s.text, 2))
		}
	}
	_, again := r.said(secondApply)
	r.Steps.SecondApply = again || applies > 1
	_, r.Steps.Destroy = r.said(destroying)
	r.Steps.NoRefresh, r.Steps.Deleted, r.Steps.Drifted = r.did(noRefresh), r.did(deleted), r.did(drifted)
	r.Steps.Outside = r.Steps.Deleted || r.Steps.Drifted || r.did(outside)
	var seen []string
	for _, s := range r.Snippets {
		redeclares := slices.ContainsFunc(s.Blocks, func(address string) bool { return slices.Contains(seen, address) })
		isDiff := s.Role != Aside && s.Role != Workaround && markedLine.MatchString(s.Text)
		if isDiff || s.Role == Reproduction && (s.Earlier || s.Later) && redeclares {
			r.Steps.Edited = true
		}
		seen = append(seen, s.Blocks...)
	}
	// Pulumi plans from the stored state.
	r.Steps.NoRefresh = r.Steps.NoRefresh || r.Pulumi != nil
}

var (
	otherPlatform = words(`(on|under|using|only) (an? |my |our )?` +
		`(windows|mac(os|book)?|os ?x|darwin|freebsd|arm(64)?|apple silicon|m[1-4] mac\w*)|wsl2?|powershell`)
	// otherTarget is the platform as `terraform version` prints it.
	otherTarget = regexp.MustCompile(`^\s*on (windows|darwin|freebsd|openbsd|solaris)_\w+`)
	abridged    = words(`simplified|shortened|abridged|trimmed|stripped.down|excerpt|something like (this|the following)|` +
		`(similar|roughly) (to |like )?(this|the following)|(real|actual|full) (one|config\w*|code)`)
	threshold = regexp.MustCompile("(?i)\\b(?:(above|over|beyond|exceed\\w*|(?:more|longer|greater|larger|higher|bigger) than)|below|" +
		"under|(?:less|fewer|shorter|smaller|lower) than) `?(\\d{1,9})\\b")
	numberValue = regexp.MustCompile(`= *"?(\d{1,9})\b`)
)

func (r *reader) readCircumstances() {
	r.Circumstances.Platform = slices.ContainsFunc(r.lines, func(l line) bool { return l.place.Post == 0 && otherTarget.MatchString(l.text) })
	numbers := numberValue.FindAllStringSubmatch(r.config(), maxVocabulary)
	for _, s := range r.sentences {
		if !s.tells() {
			continue
		}
		r.Circumstances.Platform = r.Circumstances.Platform || otherPlatform.MatchString(s.text)
		r.Circumstances.Abridged = r.Circumstances.Abridged || abridged.MatchString(s.text)
		if m := threshold.FindStringSubmatch(s.text); m != nil && len(numbers) > 0 {
			limit, _ := strconv.Atoi(m[2]) // at most nine digits
			r.Circumstances.Threshold = r.Circumstances.Threshold || !slices.ContainsFunc(numbers, func(written []string) bool {
				n, _ := strconv.Atoi(written[1])
				return n != limit && (n > limit) == (m[1] != "")
			})
		}
	}
}
