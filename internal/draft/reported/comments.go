package reported

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

var (
	commentedOut = regexp.MustCompile(`^(\s*)(?:#|//)+ ?` +
		`(\s*(?:(?:resource|data) "(\w+)" "[\w-]+" *\{|"?([\w-]+)"? *(?:=[^=]|\{)|"[^"]*",?\s*$).*)$`)
	commentMark = regexp.MustCompile(`^(\s*)(?:#|//)+ ?`)
	toggling    = regexp.MustCompile(`(?i)\bun-?comment|\bcomment(ed|ing)? (it |this )?(out|in)\b|\b(second|2nd|next) (run|apply)|\bstep 2`)
)

// commentEdits returns the edits that uncomment lines. If a nearby line sets the same argument, the commented-out line is taken for the
// earlier value, unless the prose says otherwise.
func (d *drafter) commentEdits() []edit {
	c := d.config()
	lines := strings.SplitAfter(string(c), "\n")
	// If the report mentions an edit without saying which, and only one line is commented out, that line is the edit.
	onlyLead := len(d.Edits) == 0 && len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return !commentedOut.MatchString(strings.TrimRight(line, "\n"))
	})) == 1
	var edits []edit
	for i, at := 0, 0; i < len(lines) && len(edits) < maxCandidates; i, at = i+1, at+len(lines[i]) {
		m := commentedOut.FindStringSubmatch(strings.TrimRight(lines[i], "\n"))
		if m == nil || c.inSettings(at) {
			continue
		}
		name := m[3] + m[4]
		told := slices.IndexFunc(d.Edits, func(e report.Edit) bool { return e.Name == name })
		e := edit{before: c, weight: strayComment, note: fmt.Sprintf("The commented-out `%s` was taken for the edit.", excerpt(m[2]))}
		if told >= 0 || toggling.MatchString(strings.Join(lines[max(0, i-2):i+1], "")) ||
			d.Steps.Edited && (slices.Contains(d.Named, name) || onlyLead) {
			e.weight = namedComment
		}
		if live, ok := c.sibling(name, at); ok && name != "" {
			_, value, _ := strings.Cut(m[2], "=")
			e.after = c.assign(live.Node, withoutComment(value))
			if told < 0 || d.Edits[told].To == "" || !strings.Contains(value, d.Edits[told].To) {
				e.before, e.after = e.after, c
			}
		} else if e.after = uncommented(c, lines[i:], at); told >= 0 && d.Edits[told].Verb == report.Remove {
			e.before, e.after = e.after, c
		}
		// A stray comment is as often the workaround, with faults of its own. Only what was pasted tells those from the reported one.
		pasted := d.Symptom.Kind.IsFailure() || d.Symptom.Kind == scenario.PerpetualDiff && len(d.Changes) > 0
		if e.weight == namedComment || pasted || d.Symptom.Names(name) && d.Steps.Edited {
			edits = append(edits, e)
		}
	}
	return edits
}

func (c config) inSettings(at int) bool {
	for _, b := range c.blocks() {
		if b.Start <= at && at < b.End {
			return b.Name == "terraform" || b.Name == "provider"
		}
	}
	return false
}

// sibling returns the argument of that name, not commented out, within three lines of an offset.
func (c config) sibling(name string, at int) (site, bool) {
	line := 1 + strings.Count(string(c[:at]), "\n")
	for _, s := range c.sites("") {
		if !s.IsBlock() && (s.path == name || strings.HasSuffix(s.path, "."+name)) && s.Line >= line-3 && s.Line <= line+3 {
			between := string(c[min(at, s.Start):max(at, s.Start)])
			if strings.Count(between, "{") == 0 && strings.Count(between, "}") == 0 || strings.Contains(c.text(s.Node), "}") {
				return s, true
			}
		}
	}
	return site{}, false
}

func withoutComment(value string) string {
	return cmp.Or(config("a = "+value+"\n").tree().Get("a"), value)
}

// uncommented uncomments as many consecutive lines from an offset as still leave a configuration that parses.
func uncommented(c config, lines []string, at int) config {
	edited, text, end := c, "", at
	for _, line := range lines[:min(len(lines), 40)] {
		if !commentMark.MatchString(line) {
			break
		}
		text, end = text+commentMark.ReplaceAllString(line, "$1"), end+len(line)
		if next := c.splice(at, end, text); next != c {
			edited = next
		}
	}
	return edited
}
