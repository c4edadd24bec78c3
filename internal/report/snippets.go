package report

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxSnippets     = 60
	maxBlocks       = 500
	maxSnippetBytes = 256 << 10
	label           = `["“”']?([\w./<>${}*-]+)["“”']?`
)

var (
	blockStart = regexp.MustCompile(`^(?:[-+] ?)?\s*(?:(resource|data|ephemeral|action|list) +` + label + `(?: *` + label + `)?|` +
		`(variable|output|module|provider|check) +` + label + `|(locals|terraform|import|moved|removed)) *(?:\{|$)`)
	// argumentLine is an argument, or the start of a nested block.
	argumentLine = regexp.MustCompile(`^\s*(?:[-+] *)?(?:dynamic +)?"?([A-Za-z_][\w-]*)"? *(?:=(?:[^=>]|$)|\{\s*\}?$)`)
	proseLine    = regexp.MustCompile(`^[\pL\d*•(][^={}\[\]]* [^={}]* [^={}]*[^,({\[]$`)
	fileLabel    = regexp.MustCompile("^(?:[#/*`=\\s-]|\\$ cat |[Ff]ile:? )*((?:[\\w.-]+/)*[\\w-][\\w.-]*\\.[a-z][a-z0-9]{0,6})[`*:=\\s-]*$")
	stateID      = regexp.MustCompile(`(?m)^ {2,4}id += "`)
	stateHeader  = regexp.MustCompile(`^# \S+_\S+\.\S+:( \(tainted\))?$`)
)

// StartsBlock reports whether a line opens a resource or another block that is never nested.
func StartsBlock(line string) bool {
	m := blockStart.FindStringSubmatch(line)
	return m != nil && (m[6] == "" || m[6] == "locals" || m[6] == "terraform")
}

func (r *reader) readSnippets() {
	r.runs(func(from, to int) {
		if r.readJSONConfig(from, to) {
			return
		}
		found, last := false, -1
		for i := from; i < to; i++ {
			m := r.blockAt(i, to)
			if m == nil {
				continue
			}
			end := r.blockEnd(i, to)
			// A block's first line on its own, within pasted output, is the engine quoting it and not a snippet.
			if l := r.lines[i]; end == i+1 && strings.HasSuffix(l.text, "{") && (l.section == inActual || l.section == inOutput) {
				r.take(i, end, output)
				continue
			}
			address := blockAddress(m)
			if last < 0 || !r.onlyComments(last, i) || slices.Contains(r.Snippets[len(r.Snippets)-1].Blocks, address) {
				if !r.within(len(r.Snippets), maxSnippets, "pieces of configuration") {
					return
				}
				r.Snippets = append(r.Snippets, Snippet{Role: Reproduction, Lead: r.lead(i), Place: r.lines[i].place})
				for last = i; last > from && r.lines[last-1].use == unused && r.lines[i].fence > 0 &&
					(isComment(r.lines[last-1].text) || r.lines[last-1].blank()); last-- {
				}
			}
			end = r.withCommentsAfter(end, to)
			r.extend(&r.Snippets[len(r.Snippets)-1], address, last, i, end)
			found, last, i = true, end, end-1
		}
		if !found {
			r.readArguments(from, to)
		} else {
			r.readVariableFile(from, to)
		}
	})
}

func (r *reader) blockAt(i, to int) []string {
	l := r.lines[i]
	if l.use != unused || len(l.text) < 7 {
		return nil
	}
	m := blockStart.FindStringSubmatch(l.text)
	// With no brace on its line it is a block only if the next line has one.
	if m == nil || !strings.HasSuffix(m[0], "{") && (i+1 == to || strings.TrimSpace(r.lines[i+1].text) != "{") {
		return nil
	}
	return m
}

func blockAddress(m []string) string {
	switch {
	case m[1] != "":
		return strings.TrimPrefix(m[1]+".", "resource.") + m[2] + "." + m[3]
	case m[4] == "variable":
		return "var." + m[5]
	case m[4] == "output", m[4] == "module":
		return m[4] + "." + m[5]
	}
	return ""
}

func (r *reader) extend(s *Snippet, address string, from, start, end int) {
	block := strings.Join(r.texts(start, end), "\n")
	if start > 0 && stateHeader.MatchString(r.lines[start-1].text) || strings.Contains(block, "(sensitive value)") ||
		strings.Contains(address, "_") && looksStored(block) {
		s.Role = StateDump
	}
	for i := from; i < start; i++ {
		if !isComment(r.lines[i].text) {
			r.lines[i].text = ""
		}
	}
	text := r.take(from, end, code)
	if r.within(len(s.Text)+len(text), maxSnippetBytes, "bytes of configuration") && r.within(len(s.Blocks), maxBlocks, "blocks") {
		s.Text += strings.Repeat("\n", min(len(s.Text), 1)) + text + "\n"
		if address != "" {
			s.Blocks = append(s.Blocks, address)
		}
	}
}

// looksStored reports whether a block looks like the output of `terraform state show`: it has an id, and is indented by four spaces.
func looksStored(block string) bool {
	return strings.HasPrefix(block, "resource") && strings.HasPrefix(stateID.FindString(block), "    id") &&
		!strings.Contains(strings.ReplaceAll(block, "\n    ", ""), "\n  ")
}

// withCommentsAfter keeps code that is commented out at the end of a fence.
func (r *reader) withCommentsAfter(end, to int) int {
	if end < to && r.lines[end].fence > 0 && r.onlyComments(end, to) {
		return to
	}
	return end
}

func (r *reader) onlyComments(from, to int) bool {
	for _, l := range r.lines[from:to] {
		m := fileLabel.FindStringSubmatch(l.text)
		if !isComment(l.text) && strings.Trim(l.text, ".…-}` \t") != "" && (m == nil || !strings.HasSuffix(m[1], ".tf")) {
			return false
		}
	}
	return true
}

// lead returns the last words of prose or comment above line i.
func (r *reader) lead(i int) string {
	for j := i - 1; j >= max(0, i-6) && r.lines[j].place.Post == r.lines[i].place.Post; j-- {
		if l := r.lines[j]; l.use == code || l.use == output {
			break
		} else if !l.blank() && !fileLabel.MatchString(l.text) {
			return strings.ToValidUTF8(strings.TrimSpace(l.text[max(0, len(l.text)-300):]), "")
		}
	}
	return ""
}

// blockEnd returns the line after a block's end, which it finds by counting braces. If a closing brace is missing, the block ends at the
// next block, at prose, or at the end of its fence.
func (r *reader) blockEnd(start, to int) int {
	depth, heredoc, last := 0, "", start
	for i := start; i < to; i++ {
		l := &r.lines[i]
		bare := strings.TrimSpace(l.text)
		switch {
		case heredoc != "":
			if bare == heredoc {
				heredoc = ""
			}
			last = i
			continue
		case bare == "":
			continue
		case i > start && (l.use != unused || r.startsAnew(i, to) || l.fence == 0 && proseLine.MatchString(l.text)):
			return last + 1
		}
		if m := heredocAt.FindStringSubmatch(bare); m != nil && r.closed(m[1], i, to) {
			heredoc = m[1]
		}
		var closedAt int
		if depth, closedAt = braces(l.text, depth); closedAt > 0 && !r.goesOn(i, to) {
			if !isComment(l.text[closedAt:]) && !blockStart.MatchString(l.text[closedAt:]) {
				l.text = l.text[:closedAt]
			}
			return i + 1
		} else if closedAt > 0 {
			depth = 1
		}
		last = i
	}
	return last + 1
}

func (r *reader) startsAnew(i, to int) bool {
	m := r.blockAt(i, to)
	return m != nil && (m[6] == "" || m[6] == "locals")
}

// goesOn reports whether indented arguments follow line i, which means that the brace that closed the block there was one too many.
func (r *reader) goesOn(i, to int) bool {
	for j := i + 1; j < min(to, i+3); j++ {
		if l := r.lines[j]; !l.blank() {
			return l.use == unused && strings.HasPrefix(r.lines[i].text, " ") && strings.HasPrefix(l.text, " ") &&
				argumentLine.MatchString(l.text) && !blockStart.MatchString(l.text)
		}
	}
	return false
}

func (r *reader) closed(delimiter string, from, to int) bool {
	return slices.ContainsFunc(r.lines[from:min(to, from+500)], func(l line) bool { return strings.TrimSpace(l.text) == delimiter })
}

// braces returns the depth after a line, and the offset past the brace that brought it to zero.
func braces(text string, depth int) (after, closedAt int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '#', strings.HasPrefix(text[i:], "//"):
			return depth, 0
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth <= 0 {
				return 0, i + 1
			}
		}
	}
	return depth, 0
}

const maxLooseLines = 400

// readArguments makes a snippet of lines that hold arguments with no block around them.
func (r *reader) readArguments(from, to int) {
	if r.lines[from].fence == 0 && r.lines[from].section != inConfig {
		return
	}
	first, last := -1, -1
	for i := from; i < to; i++ {
		switch l := r.lines[i]; {
		case l.use != unused, strings.HasPrefix(l.text, "Outputs:"), strings.Contains(l.text, " -> "),
			first < 0 && l.fence > 0 && strings.ContainsAny(l.text, "{(") && !argumentLine.MatchString(l.text):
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

// readVariableFile reads a .tfvars file, or Terragrunt's inputs, from a code fence that also holds blocks.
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
