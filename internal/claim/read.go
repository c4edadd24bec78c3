package claim

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const (
	// maxLine is the length past which a line is a pasted log and no prose.
	maxLine  = 4000
	maxQuote = 300
	// maxLines is how many lines of a post are looked into. A longer post is taken for a log.
	maxLines = 2000
	// carryFor is how many sentences after one like "Same here." may list the versions that it is about.
	carryFor = 4
)

var (
	link        = regexp.MustCompile(`\[([^\[\]]{0,200})\]\((\S{1,400})\)`)
	sentenceEnd = regexp.MustCompile(`[.!?]+(?:\s+|$)`)
	logLine     = regexp.MustCompile(`^\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:`)
	afterword   = regexp.MustCompile(`(?i)^\W*(?:edit|update)\b`)
	worthALook  = regexp.MustCompile(`\d\.\d|#\d|/pull/|gh-\d|around|same|still|also|too|this|\+1|reproduc|persists`)
	decoration  = strings.NewReplacer("`", "", "**", "", "’", "'", versionSign, "", pullSign, "", "\u00a0", " ", "\t", " ")
)

// Read returns the claims in a thread, in the order in which they were made.
func Read(t thread.Thread) []Claim {
	r := reader{thread: t, product: ownProduct(t)}
	for i := range t.Posts {
		r.readPost(i)
	}
	return r.claims
}

type reader struct {
	thread  thread.Thread
	product string
	claims  []Claim

	// These describe the post being read.
	place thread.Place
	first int // This is the index of the post's first claim.
	carry int
	lines int
	// reporting is set while the report's own text is read. There, "fixed in" and "same issue" refer to earlier bugs.
	reporting bool
}

func (r *reader) readPost(index int) {
	r.first, r.carry, r.lines = len(r.claims), 0, 0
	fenced, hidden := false, false
	for n, line := range strings.Split(r.thread.Posts[index].Text, "\n") {
		line = strings.TrimSpace(line)
		r.place = thread.Place{Post: index, Line: n + 1}
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = fenced != (strings.Count(line, line[:3]) == 1)
		case hidden || !fenced && strings.HasPrefix(line, "<!--"):
			hidden = !strings.Contains(line, "-->")
		case line == "" || len(line) > maxLine || line[0] == '>' || strings.HasPrefix(line, "│"):
		case fenced && r.carry == 0, logLine.MatchString(line[:min(len(line), 20)]):
		case r.lines == maxLines:
			return
		default:
			r.lines++
			r.reporting = index == 0 && !afterword.MatchString(line)
			r.readLine(line, fenced)
		}
	}
}

func (r *reader) readLine(line string, fenced bool) {
	if r.carry == 0 && !worthALook.MatchString(strings.ToLower(line)) {
		return
	}
	line = link.ReplaceAllStringFunc(decoration.Replace(line), func(whole string) string {
		m := link.FindStringSubmatch(whole)
		if strings.Contains(m[2], "/pull/") {
			return m[2]
		}
		return m[1]
	})
	for line != "" {
		end := len(line)
		if m := sentenceEnd.FindStringIndex(line); m != nil {
			end = m[1]
		}
		r.readSentence(strings.TrimLeft(strings.TrimSpace(line[:end]), "*-• "), fenced)
		line = line[end:]
	}
}

func (r *reader) readSentence(sentence string, fenced bool) {
	marked, mentions := r.mark(strings.Join(strings.Fields(strings.ToLower(sentence)), " "))
	carried := r.carry > 0
	r.carry = max(r.carry-1, 0)
	switch {
	case strings.Contains(sentence[len(strings.TrimRight(sentence, ".!?)")):], "?") || question.MatchString(marked):
		return
	case carried && onlyVersions(marked):
		r.take(Affected, sentence, mentions, 0, len(marked))
		return
	case fenced:
		return
	}
	before, from := len(r.claims), 0
	for _, gap := range append(clauseBreak.FindAllStringIndex(marked, -1), []int{len(marked), len(marked)}) {
		r.readClause(sentence, marked[from:gap[0]], from, mentions)
		from = gap[1]
	}
	r.joinPullRequest(before)
}

func (r *reader) readClause(sentence, clause string, offset int, mentions []mention) {
	named := strings.ContainsAny(clause, versionSign+pullSign)
	for _, w := range wordings {
		if !named && w.pattern.NumSubexp() > 0 {
			continue
		}
		for _, m := range w.pattern.FindAllStringSubmatchIndex(clause, -1) {
			from, to, scope := 0, len(clause), clause
			if len(m) > 2 {
				from, to, scope = m[2], m[3], clause[:m[1]]
			} else if w.kind == Workaround {
				scope = clause[:m[1]]
			}
			if doubt.MatchString(scope) || !w.negative && negation.MatchString(scope) {
				continue
			}
			switch {
			case w.kind == Workaround:
				r.add(Claim{Kind: Workaround, Product: r.product}, sentence)
			case r.reporting && w.kind != Introduced && w.kind != Works:
			case len(m) > 2:
				r.take(w.kind, sentence, mentions, offset+from, offset+to)
			default:
				r.carry = carryFor
				r.takeLoose(w.kind, sentence, clause, offset, mentions)
			}
		}
	}
}

// takeLoose makes a claim for each version in a clause. It skips a version after "from", which is one that somebody upgraded from, and one
// after an unknown word, which may be another product's name.
func (r *reader) takeLoose(kind Kind, sentence, clause string, offset int, mentions []mention) {
	for i, m := range mentions {
		if m.version == "" || m.at < offset || m.at >= offset+len(clause) {
			continue
		}
		lead := words(clause[:m.at-offset])
		last := "on"
		if len(lead) > 0 {
			last = lead[len(lead)-1]
		}
		if last != "from" && (m.product != r.product || slices.Contains(filler, last) || last == "1") {
			r.take(kind, sentence, mentions[i:i+1], m.at, m.at+1)
		}
	}
}

func (r *reader) take(kind Kind, sentence string, mentions []mention, from, to int) {
	for i := range mentions {
		m := &mentions[i]
		if m.at >= from && m.at < to && !m.taken && (m.version != "" || kind == Pending) {
			m.taken = true
			r.add(Claim{Kind: kind, Product: m.product, Version: m.version, PullRequest: m.pull}, sentence)
		}
	}
}

func (r *reader) add(c Claim, sentence string) {
	// A post with this many versions is taken for a log.
	const maxPerPost = 50
	if len(r.claims)-r.first >= maxPerPost || slices.ContainsFunc(r.claims[r.first:], func(o Claim) bool {
		return o.Kind == c.Kind && o.Product == c.Product && o.Version == c.Version && o.PullRequest == c.PullRequest
	}) {
		return
	}
	post := r.thread.Posts[r.place.Post]
	c.Source, c.Place, c.URL, c.At, c.Author = InThread, r.place, post.URL, post.CreatedAt, post.Author
	c.Role, c.Quote = RoleOf(post.Author, post.Association, r.thread.Posts[0].Author), prose.Clip(sentence, maxQuote)
	if r.place.Post == 0 && c.Role == User {
		c.Role = Reporter
	}
	r.claims = append(r.claims, c)
}

// joinPullRequest merges the two claims of a sentence like "fixed by #1 and released in 2.0.0" into one.
func (r *reader) joinPullRequest(from int) {
	made := r.claims[from:]
	if len(made) != 2 || made[0].Product != made[1].Product {
		return
	}
	release, pull := made[0], made[1]
	if release.Version == "" {
		release, pull = pull, release
	}
	if (release.Kind == Fixed || release.Kind == Pending) && release.Version != "" && pull.PullRequest != 0 {
		release.PullRequest = pull.PullRequest
		r.claims = append(r.claims[:from], release)
	}
}

// onlyVersions reports whether a marked sentence lists versions and says no more.
func onlyVersions(marked string) bool {
	return strings.Contains(marked, versionSign) &&
		!slices.ContainsFunc(words(marked), func(word string) bool { return !slices.Contains(filler, word) })
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
}
