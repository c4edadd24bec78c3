package claim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/version"
)

// ChangelogLine is a changelog's statement that a version contains an issue's or a pull request's change.
type ChangelogLine struct {
	// Version is empty under a bare "Unreleased" heading.
	Version  string
	Released bool
	// Number is usually that of a pull request, even if the link says /issues/.
	Number int
	Text   string
}

var (
	versionHeading = regexp.MustCompile(`(?i)^#{1,3} +\[?(?:(?:version |release )?(v?\d+\.\d+(?:\.\d+)?(?:-[a-z][\w.]*)?)|unreleased)`)
	sectionHeading = regexp.MustCompile(`^(?:#+ +(.+)|\**([A-Z][A-Z ]+):\**)$`)
	// noFix names the sections whose lines cite a bug without fixing it.
	noFix     = regexp.MustCompile(`(?i)known (?:issue|bug)|new contributors`)
	reference = regexp.MustCompile(`(?:\[[^\[\]]*\]\()?https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d{1,9})|` +
		`([\w.-]+/[\w.-]+)?(?:#|\bGH-)(\d{1,9})\b`)
)

// Changelog returns a line for each number that the changelog of a repository
// ("owner/name") cites. For a release's notes, which have no heading, under is
// the release's version; else it is "".
func Changelog(text, repository, under string) []ChangelogLine {
	var lines []ChangelogLine
	current, within, skip := ChangelogLine{Version: under, Released: true}, under != "", false
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSpace(line)
		if len(line) > maxLine {
			continue
		}
		if m := versionHeading.FindStringSubmatch(line); m != nil {
			current.Version, _ = version.Parse(m[1]) // "Unreleased" has none
			current.Released = current.Version != "" && !strings.Contains(strings.ToLower(line), "unreleased")
			within, skip = true, false
			continue
		}
		if sectionHeading.MatchString(line) {
			skip = noFix.MatchString(line)
			continue
		}
		if !within || skip {
			continue
		}
		current.Text = prose.Clip(strings.TrimLeft(link.ReplaceAllString(line, "$1"), "*-+ "), maxQuote)
		for _, current.Number = range cited(line, repository) {
			lines = append(lines, current)
		}
	}
	return lines
}

// cited returns the numbers that a line cites in this repository. It ignores the repository's owner, because old lines keep their links
// from before a repository moved.
func cited(line, repository string) []int {
	name := func(full string) string { return strings.ToLower(full[strings.LastIndexByte(full, '/')+1:]) }
	var numbers []int
	for _, m := range reference.FindAllStringSubmatch(line, -1) {
		number, _ := strconv.Atoi(m[2] + m[4]) // It has at most nine digits.
		if in := m[1] + m[3]; number > 0 && (in == "" || name(in) == name(repository)) && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
