package thread

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// The errors for input that holds no thread.
var (
	ErrEmpty    = errors.New("the file is empty: it should hold an issue as Markdown, as a page saved as text, or as GitHub's JSON")
	ErrTooLarge = fmt.Errorf("the thread is larger than the limit of %d MiB: cut its pasted logs down and try again", MaxBytes>>20)
)

// maxTitle is GitHub's limit, in characters. A longer first line is body text too.
const maxTitle = 256

// Read parses a thread file, and stops reading once it is past MaxBytes.
func Read(r io.Reader) (Thread, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return Thread{}, fmt.Errorf("reading the thread: %w", err)
	}
	return Parse(data)
}

// Parse reads Markdown with the title on its first line, an issue's page saved
// as text, or GitHub's JSON for an issue.
func Parse(data []byte) (Thread, error) {
	if len(data) > MaxBytes {
		return Thread{}, ErrTooLarge
	}
	text, err := Decode(data)
	if err != nil {
		return Thread{}, err
	}
	text = strings.TrimSpace(Clean(text))
	text = unwrapJSON(text)
	head := text[:min(len(text), 256)]
	switch {
	case text == "":
		return Thread{}, ErrEmpty
	case jsonStart.MatchString(head):
		return parseJSON(text)
	case htmlStart.MatchString(head):
		return Thread{}, errors.New("the file is an HTML page: save the page as text, or use `gh issue view N --json title,body,comments,url`")
	}
	// A page's own lines are recognised by exact match, so trailing spaces that copying added are removed first.
	lines, trimmed := strings.Split(text, "\n"), []string(nil)
	for _, line := range lines {
		trimmed = append(trimmed, strings.TrimRight(line, " \t"))
	}
	if trimmed = joinOpening(trimmed); isMarkdown(trimmed) {
		return parseMarkdown(lines), nil
	}
	return parsePage(trimmed), nil
}

var (
	jsonStart   = regexp.MustCompile(`^(\[\s*)?\{\s*("|\}|$)|^\[\s*\]$`)
	htmlStart   = regexp.MustCompile(`(?i)^<(!doctype html|html[\s>])`)
	commentLine = regexp.MustCompile(`(?i)^\s*-{3,}\s*comment by\s+@?(\S.*?)\s*-{3,}\s*$`)
)

// wrapped matches the start of an issue's JSON under a comment or in a code fence, as copied from a chat or an editor.
var wrapped = regexp.MustCompile("^(?:(?://|```)[^\n]*\n)+\\s*(\\{\\s*\")")

func unwrapJSON(text string) string {
	m := wrapped.FindStringSubmatchIndex(text[:min(len(text), 512)])
	if m == nil {
		return text
	}
	if bare := strings.TrimSuffix(text[m[2]:], "```"); json.Valid([]byte(bare)) && strings.Contains(bare, `"title"`) {
		return bare
	}
	return text
}

// isMarkdown reports whether the lines have Markdown's marks, and no sign of being a page saved as text.
func isMarkdown(lines []string) bool {
	if strings.HasPrefix(lines[0], "# ") {
		return true
	}
	marked := false
	for _, line := range lines {
		if _, ok := pageAuthor(line); ok {
			return false
		}
		marked = marked || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "### ") || commentAuthor(line) != ""
	}
	return marked
}

func commentAuthor(line string) string {
	if len(line) > 200 || !strings.Contains(line, "---") {
		return ""
	}
	if m := commentLine.FindStringSubmatch(line); m != nil {
		return m[1]
	}
	return ""
}

func parseMarkdown(lines []string) Thread {
	var t Thread
	t.Title, lines = takeTitle(lines)
	t.Posts = splitPosts(lines, func(i int) (string, bool) {
		author := commentAuthor(lines[i])
		return author, author != ""
	})
	return t
}

// takeTitle returns the title and the lines of the body. A first line that is code, or too long for a title, stays in the body.
func takeTitle(lines []string) (string, []string) {
	first := strings.TrimSpace(lines[0])
	title := strings.TrimSpace(strings.TrimLeft(first, "#"))
	if runes := []rune(title[:min(len(title), 8*maxTitle)]); len(runes) > maxTitle {
		return string(runes[:maxTitle-1]) + "…", lines
	}
	if strings.HasPrefix(first, "```") || strings.HasSuffix(first, "{") {
		return "Untitled report", lines
	}
	if len(lines) > 1 && len(lines[1]) > 2 && strings.Trim(lines[1], "= ") == "" {
		return title, lines[2:]
	}
	return title, lines[1:]
}

// splitPosts starts a post at each line for which starts is true. What stands
// before the first of them is a post too, even if it is empty.
func splitPosts(lines []string, starts func(i int) (author string, ok bool)) []Post {
	posts, from := []Post{{}}, 0
	for i := range lines {
		if author, ok := starts(i); ok {
			posts[len(posts)-1].Text = join(lines[from:i])
			posts, from = append(posts, Post{Author: author}), i+1
		}
	}
	posts[len(posts)-1].Text = join(lines[from:])
	return posts
}

func join(lines []string) string { return trimPost(strings.Join(lines, "\n")) }

// trimPost drops the blank lines around a post, and keeps its first line's indentation.
func trimPost(text string) string {
	text = strings.TrimRight(text, " \t\n")
	start := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:start], '\n')+1:]
}
