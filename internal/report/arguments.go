package report

import (
	"slices"
	"strings"
)

const maxLooseLines = 400

// readArguments takes a run that holds arguments with no block around them.
func (r *reader) readArguments(from, to int) {
	if r.lines[from].fence == 0 && r.lines[from].section != inConfig {
		return
	}
	first, last := -1, -1
	for i := from; i < to; i++ {
		switch l := r.lines[i]; {
		case l.use != unused, strings.HasPrefix(l.text, "Outputs:"), strings.Contains(l.text, " -> "), first < 0 && l.fence > 0 &&
			strings.ContainsAny(l.text, "{(") && !argumentLine.MatchString(l.text):
			return
		case argumentLine.MatchString(l.text), first >= 0 && strings.ContainsAny(l.text, "}]"):
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if first < 0 || slices.Contains([]section{inActual, inExpected, inOutput}, r.lines[first].section) {
		return
	}
	if r.within(len(r.Snippets), maxSnippets, "pieces of configuration") && r.within(last-first, maxLooseLines, "lines of loose arguments") {
		r.Snippets = append(r.Snippets, Snippet{Role: Arguments, Lead: r.lead(first), Place: r.lines[first].place})
		r.Snippets[len(r.Snippets)-1].Text = r.take(first, last+1, code) + "\n"
	}
}

// readVariableFile takes a .tfvars file, or Terragrunt's inputs, that shares its fence with blocks.
func (r *reader) readVariableFile(from, to int) {
	for i := from; i < to-1; i++ {
		if (strings.Contains(r.lines[i].text, "tfvars") || strings.HasPrefix(r.lines[i+1].text, "inputs =")) && r.lines[i+1].use == unused {
			end := i + 1
			for end < to && r.lines[end].use == unused {
				end++
			}
			r.readArguments(i+1, end)
			i = end - 1
		}
	}
}
