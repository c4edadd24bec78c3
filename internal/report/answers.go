package report

import (
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// The limits of what is kept of a debug log.
const (
	maxAnswers     = 40
	maxAnswerBytes = 32 << 10
)

const plainValue = `"[^"$%\\\n]+"|\d+|true|false`

// quotedDiff matches a line of a plan inside a sentence.
var quotedDiff = regexp.MustCompile("`([-~] )? *(\\w+) += (" + plainValue + ") -> (?:null|(" + plainValue + "))`")

// readAnswers keeps what shows the cloud's answers, besides whole plans and errors: the lines of a plan that sentences quote, and
// the last answer for each URL in the debug logs. What was sent is left out: a run shows that.
func (r *reader) readAnswers() {
	at := map[string]int{}
	for _, post := range r.thread.Posts {
		for _, m := range quotedDiff.FindAllStringSubmatch(post.Text, maxAnswers-len(r.Quoted)) {
			r.Quoted = append(r.Quoted, Diff{Name: m[2], Mark: strings.TrimSpace(m[1]), Before: m[3], After: m[4]})
		}
		for _, e := range tfoutput.Traffic(post.Text) {
			if e.Plumbing() || e.Response == "" || len(e.Response) > maxAnswerBytes {
				continue
			}
			answer := record.Exchange{Method: e.Method, URL: e.URL, Status: e.Status, Response: e.Response}
			if i, known := at[e.URL]; known {
				r.Answers[i] = answer
			} else if len(r.Answers) < maxAnswers {
				at[e.URL], r.Answers = len(r.Answers), append(r.Answers, answer)
			}
		}
	}
}
