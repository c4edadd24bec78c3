package thread

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	login = `@?([A-Za-z0-9][\w-]{0,38}(?:\[bot\])?)`
	when  = `(?:(?:about |over )?\w+ \w+ ago|yesterday|last \w+|(?:on )?(?:[A-Z][a-z]+ \d{1,2}|\d{1,2} [A-Z][a-z]+)(?:,? \d{4})?|` +
		`(?:on )?\d{4}-\d\d-\d\d\S*)`
)

// authorLines are the ways in which a saved page says who wrote what follows.
var authorLines = []*regexp.Regexp{
	regexp.MustCompile(`^` + login + `(?: bot)? (?:commented|opened) ` + when + `(?:\s*[•·].*)?$`),
	regexp.MustCompile(`^\[` + login + `\]$`),
}

var (
	repositoryLine = regexp.MustCompile(`^([\w.-]+) / ([\w.-]+)(?: Public)?$`)
	numberedTitle  = regexp.MustCompile(`^(.*?)\s*#(\d{1,9})$`)
	tabTitle       = regexp.MustCompile(`^(.+) · Issue #(\d{1,9}) · ([\w.-]+/[\w.-]+)(?: · GitHub)?$`)
	stateLine      = regexp.MustCompile(`^(Open|Closed)(?: ` + login + ` (?:opened|closed) .*)?$`)
	// bodyOpening is the first heading of the issue templates.
	bodyOpening = regexp.MustCompile(`(?i)^(describe what happened|what happened\??|is there an existing issue for this\??|community note|` +
		`hello!|(terraform|opentofu)[\w ]* versions?)$`)
)

// chrome holds the lines that GitHub's page adds between and after the posts.
var chrome = []string{
	"The text was updated successfully, but these errors were encountered:",
	"All reactions", "Sorry, something went wrong.", "Copy link", "Copy link Copy Markdown",
}

const footer = "Sign up for free to join this conversation"

// headLines is how many lines of navigation and headings a saved page can have above its first post.
const headLines = 120

var (
	loginLine  = regexp.MustCompile(`^` + login + `$`)
	openedLine = regexp.MustCompile(`^opened ` + when)
)

// joinOpening joins the reporter's name and "opened on …" into one line, since some pages put them on two.
func joinOpening(lines []string) []string {
	for i := 1; i < min(len(lines), headLines); i++ {
		if strings.HasPrefix(lines[i], "opened ") && openedLine.MatchString(lines[i]) && loginLine.MatchString(lines[i-1]) {
			return slices.Replace(lines, i-1, i+1, lines[i-1]+" "+lines[i])
		}
	}
	return lines
}

func pageAuthor(line string) (string, bool) {
	if len(line) > 160 || !strings.HasPrefix(line, "[") && !strings.Contains(line, "ed ") {
		return "", false
	}
	for _, pattern := range authorLines {
		if m := pattern.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			return m[1], true
		}
	}
	return "", false
}

func parsePage(lines []string) Thread {
	t := Thread{Plain: !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "```") })}
	lines = t.readHead(lines)
	if end := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, footer) }); end >= 0 {
		lines = lines[:end]
	}
	if n := len(lines); n > 0 && t.readRepository(lines[n-1]) {
		lines = lines[:n-1]
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(chrome, strings.TrimSpace(line)) })
	if t.Posts = commentsFirst(lines); t.Posts != nil {
		return t
	}
	blank := func(i int) bool { return i < 0 || i >= len(lines) || strings.TrimSpace(lines[i]) == "" }
	t.Posts = splitPosts(lines, func(i int) (string, bool) {
		if author := commentAuthor(lines[i]); author != "" {
			return author, true
		}
		author, ok := pageAuthor(lines[i])
		// "[name]" can also start a section of a pasted INI file, so it counts as an author only between blank lines.
		return author, ok && (lines[i][0] != '[' || blank(i-1) && blank(i+1))
	})
	if len(t.Posts) > 1 && t.Posts[0].Text == "" {
		t.Posts = t.Posts[1:]
	}
	return t
}

// readHead takes the title, number, repository and state, and returns the lines after them.
func (t *Thread) readHead(lines []string) []string {
	head := lines[:min(len(lines), headLines)]
	first := slices.IndexFunc(head, func(line string) bool {
		_, ok := pageAuthor(line)
		return ok && line[0] != '[' || line == "Comments"
	})
	// If the body has already begun above the first author line, that line belongs to a comment.
	inBody := func(line string) bool { return strings.HasSuffix(line, "{") || bodyOpening.MatchString(line) }
	if first > 0 && slices.ContainsFunc(head[:first], inBody) {
		first = 0
	}
	if first > 0 {
		head = head[:first]
	} else {
		head = head[:min(len(head), 2)]
	}
	rest := 0
	for i, line := range head {
		if line = strings.TrimSpace(line); len(line) > 4*maxTitle {
			continue
		}
		if m := tabTitle.FindStringSubmatch(line); m != nil {
			t.Title, t.Repository, rest = m[1], m[3], i+1
			t.Number, _ = strconv.Atoi(m[2])
		} else if m := numberedTitle.FindStringSubmatch(line); m != nil && t.Title == "" && (i == 0 || first > 0 || m[1] == "") {
			t.Title, rest = m[1], i+1
			t.Number, _ = strconv.Atoi(m[2])
			if t.Title == "" {
				above := join(head[:i])
				t.Title = strings.TrimSpace(above[strings.LastIndexByte(above, '\n')+1:])
			}
		} else if m := stateLine.FindStringSubmatch(line); m != nil {
			t.Closed = m[1] == "Closed"
		} else {
			t.readRepository(line)
		}
	}
	switch {
	case t.Title == "":
		t.Title, lines = takeTitle(lines)
		return lines
	case first > 0:
		return lines[first:]
	}
	return lines[rest:]
}

func (t *Thread) readRepository(line string) bool {
	m := repositoryLine.FindStringSubmatch(strings.TrimSpace(line))
	if m != nil && t.Repository == "" {
		t.Repository = m[1] + "/" + m[2]
	}
	return m != nil
}

// commentsFirst reads a page whose comments, each ended by a lone "|", stand
// above its body. It returns nil for any other page.
func commentsFirst(lines []string) []Post {
	if len(lines) == 0 || lines[0] != "Comments" || !slices.Contains(lines, "|") {
		return nil
	}
	cells := splitPosts(lines[1:], func(i int) (string, bool) { return "", lines[1+i] == "|" })
	last := strings.Split(cells[len(cells)-1].Text, "\n")
	start := max(0, slices.IndexFunc(last, bodyOpening.MatchString))
	posts := []Post{{Text: join(last[start:])}}
	// The first cell holds the page's opening events: who added which label.
	if events := strings.Split(cells[0].Text, "\n"); len(events) > 1 && events[1] == "added" {
		posts[0].Author = events[0]
	}
	for _, cell := range append(cells[1:len(cells)-1], Post{Text: join(last[:start])}) {
		if cell.Text != "" {
			posts = append(posts, cell)
		}
	}
	return posts
}
