package report

import (
	"html"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// A thread can be megabytes of pasted log. What a person wrote stands at the
// start and the end of a post, so the middle of a huge one is not read.
const (
	maxPostLines   = 12000
	maxThreadLines = 40000
	maxLineBytes   = 16 << 10
)

// use is what a line has been recognised as.
type use int

const (
	unused use = iota
	markup
	heading
	output
	code
)

type line struct {
	text    string
	place   thread.Place
	section section
	// fence numbers the code fences from 1. It is 0 outside them.
	fence int
	use   use
}

var (
	// fenceLine knows Markdown's fences, HTML's, Jira's and a forum's.
	fenceLine = regexp.MustCompile("^\\s*(?:`{3,}|~{3,}[\\w ]*$|<pre>(?:<code>)?|(?:</code>)?</pre>|\\{(?:code|noformat)(?::[^}]*)?\\}|" +
		"\\[/?code\\])")
	language = regexp.MustCompile(`^\s*[\w+-]*\s*$`)
	htmlTag  = regexp.MustCompile(`(?i)</?(?:details|summary|p|br|b|code|strong|div)(?: [^>]{0,80})?/?>`)
	logLine  = regexp.MustCompile(`^\S*\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d\S* +\[(?:TRACE|DEBUG|INFO|WARN)\]`)
	// inlineBlock finds a block that begins in the middle of a line.
	inlineBlock = regexp.MustCompile("[\\pL.:,}`] *(`*)((?:(?:resource|data) +\"\\w+\"|provider|variable|output) +\"[\\w-]+\" *\\{)")
)

func (r *reader) splitLines() {
	s := splitter{}
	for i, post := range r.thread.Posts {
		if !r.within(len(s.lines), maxThreadLines, "lines of the thread") {
			break
		}
		s.open, s.hidden = false, false
		count, number := strings.Count(post.Text, "\n"), 0
		whole := r.within(count, maxPostLines, "lines of a post")
		for text := range strings.SplitSeq(post.Text, "\n") {
			if number++; !whole && number > maxPostLines/2 && number <= count-maxPostLines/2 {
				continue
			}
			if !r.within(len(text), maxLineBytes, "bytes of a line") {
				text = text[:maxLineBytes]
			}
			s.add(strings.ToValidUTF8(text, ""), thread.Place{Post: i, Line: number})
		}
	}
	r.lines = s.lines
}

// splitter splits posts into lines and tracks code fences. It is more lenient than Markdown, because reporters often get fences wrong.
type splitter struct {
	lines  []line
	margin margin
	fences int
	// open is set inside a fence, hidden inside an HTML comment.
	open, hidden bool
}

func (s *splitter) add(text string, at thread.Place) {
	text = strings.TrimRight(tfoutput.Uncolour(text), " \t")
	isLog := strings.Contains(text[:min(len(text), 24)], ":") && logLine.MatchString(text[:min(len(text), 64)])
	if isLog && !strings.Contains(text, "panic: ") {
		return
	}
	text = s.margin.strip(text)
	if s.open && strings.HasPrefix(text, "##") && sectionOf(text) != noSection {
		s.open = false
	}
	if !s.open {
		text = s.unmark(text, at)
	} else if strings.Contains(text, "&quot;") && !strings.Contains(text, `"`) {
		text = html.UnescapeString(text)
	}
	if marker := fenceLine.FindString(text); marker != "" {
		text = text[len(marker):]
		// A fence with a language inside an open fence opens a new one, because issue forms wrap their own fence around the reporter's.
		if s.open = !s.open || language.MatchString(text) && text != ""; s.open {
			s.fences++
		}
		if language.MatchString(text) {
			s.lines = append(s.lines, line{place: at, use: markup})
			return
		}
	}
	closes := s.open && strings.HasSuffix(text, "```")
	if closes {
		text = strings.TrimRight(text, "`")
	}
	s.emit(text, at)
	if closes || s.open && strings.Contains(text, "```") {
		s.open = false
	}
}

func (s *splitter) emit(text string, at thread.Place) {
	l := line{text: text, place: at}
	if s.open {
		l.fence = s.fences
	}
	for strings.Contains(l.text, `" {`) && !isComment(l.text) && !strings.Contains(l.text, "│") &&
		!tfoutput.IsSource(strings.TrimSpace(l.text)) {
		m := inlineBlock.FindStringSubmatchIndex(l.text)
		if m == nil {
			break
		}
		before := l
		before.text, l.text = l.text[:m[2]], l.text[m[4]:]
		s.lines = append(s.lines, before)
	}
	s.lines = append(s.lines, l)
}

// unmark removes HTML comments, tags and the marks of a quotation.
func (s *splitter) unmark(text string, at thread.Place) string {
	if s.hidden || strings.Contains(text, "<!--") {
		var shown strings.Builder
		for found := true; found; s.hidden = s.hidden != found {
			var before string
			if s.hidden {
				_, text, found = strings.Cut(text, "-->")
			} else {
				before, text, found = strings.Cut(text, "<!--")
				shown.WriteString(before)
			}
		}
		text = shown.String()
	}
	if strings.Contains(text, "<") {
		text = htmlTag.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "&quot;") || strings.Contains(text, "&gt;") || strings.Contains(text, "&#") {
		text = html.UnescapeString(text)
	}
	if quoted, ok := strings.CutPrefix(strings.TrimLeft(text, " "), ">"); ok {
		// In a comment, a quotation repeats an earlier post.
		if at.Post > 0 {
			return ""
		}
		return strings.TrimPrefix(quoted, " ")
	}
	if bare := strings.TrimLeft(text, "` "); strings.HasPrefix(text, "`") && !strings.HasPrefix(text, "```") &&
		(blockStart.MatchString(bare) || strings.HasPrefix(bare, "Error: ") || strings.HasPrefix(bare, "│")) {
		return strings.TrimRight(bare, "`")
	}
	return text
}

func isComment(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// run returns the end of the run that starts at line i. A run is the lines of one post that lie within one fence, or between two fences or
// headings.
func (r *reader) run(i int) int {
	first := r.lines[i]
	for i++; i < len(r.lines); i++ {
		if l := r.lines[i]; l.place.Post != first.place.Post || l.fence != first.fence || l.use == heading || l.use == markup {
			break
		}
	}
	return i
}

// runs calls visit with the bounds of each run of lines.
func (r *reader) runs(visit func(from, to int)) {
	for i := 0; i < len(r.lines); {
		if u := r.lines[i].use; u == heading || u == markup {
			i++
			continue
		}
		end := r.run(i)
		visit(i, end)
		i = end
	}
}

func (r *reader) texts(from, to int) []string {
	texts := make([]string, 0, to-from)
	for _, l := range r.lines[from:to] {
		texts = append(texts, l.text)
	}
	return texts
}

// take marks lines as used and returns their text.
func (r *reader) take(from, to int, as use) string {
	for i := from; i < to; i++ {
		r.lines[i].use = as
	}
	return strings.Trim(strings.Join(r.texts(from, to), "\n"), "\n")
}
