package publish

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Answer is what should stand on an issue.
type Answer struct {
	Issue store.Issue
	// Summary is the Markdown of the one comment that is kept up to date.
	Summary string
	// Opens says that the summary is worth a comment. If not, it only corrects one that is there.
	Opens  bool
	Call   Call
	Labels []string
	// Holds is the text of the call that is true at present, even where the issue is closed and nobody need act.
	Holds string
}

// Call is a comment that asks a person to act. The zero value asks for nothing.
type Call struct {
	// Key is the same for as long as the request is.
	Key  string
	Text string
	// Urgent marks the news that a fix has failed, which is told even on a locked issue.
	Urgent bool
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func answerOn(ctx context.Context, s *store.Store, subject triage.Subject, settings Settings) (Answer, error) {
	d, err := subject.Read(ctx)
	if err != nil {
		return Answer{}, err
	}
	a := Answer{Issue: d.Issue, Call: callOf(d, d.Issue.Closed), Holds: callOf(d, false).Text}
	states := []string{string(d.Bug.Outcome), string(d.Bug.FixStatus)}
	var text string
	switch {
	case d.Bug.Ruling == workflow.Duplicate && d.Bug.DuplicateOf != nil:
		original, err := triage.Open(ctx, s, *d.Bug.DuplicateOf, workflow.Admins)
		if err != nil {
			return Answer{}, err
		}
		text, states = duplicateOf(subject, original), []string{string(workflow.Duplicate)}
		a.Opens, a.Call, a.Holds = text != "", Call{}, ""
	case hasResult(d):
		text, a.Opens = result(d, a.Call), true
	default:
		states = nil
	}
	a.Opens = a.Opens && (!d.Issue.Closed || a.Call.Key != "")
	a.Summary = cmp.Or(text, "There is no result for this report at present.") + "\n\n" + footer(settings.Site, d.Issue.ID)
	for _, state := range states {
		if label := settings.Labels[state]; label != "" && !slices.Contains(a.Labels, label) {
			a.Labels = append(a.Labels, label)
		}
	}
	return a, nil
}

// duplicateOf uses the words by which GitHub itself links duplicates.
func duplicateOf(subject, original triage.Subject) string {
	switch {
	case original.Issue.GithubID == nil, !subject.MayShow(original):
		return ""
	case original.Repository.ID == subject.Repository.ID:
		return fmt.Sprint("Duplicate of #", original.Issue.Number)
	}
	return fmt.Sprint("Duplicate of ", original.Repository.Name, "#", original.Issue.Number)
}

// question is what the reporter is asked, or "". Where probes have failed, it starts with what they tried.
func question(d triage.Detail) string {
	switch search := d.Bug.Search; {
	case d.Bug.Outcome == verdict.NeedsInfo:
		return d.Bug.Reason
	case d.Bug.Outcome == verdict.Inconclusive && search.Obstacle == "" && search.InVain() != "" && search.Question != "":
		return search.InVain() + " " + search.Question
	}
	return ""
}

func callOf(d triage.Detail, closed bool) Call {
	switch summary := d.Summary; {
	case question(d) != "" && !closed:
		text := plain(question(d))
		if github.IsLogin(d.Issue.Author) {
			text = "@" + d.Issue.Author + " " + text
		}
		return Call{"needs info " + digest(question(d)), text + " An edit or a comment runs the report again.", false}
	case d.Bug.Outcome != verdict.Reproduced:
	case summary.Status == fix.Regressed:
		return Call{"regressed " + summary.Boundaries.FixedIn, "**The bug is back.** " + plain(summary.Sentence), true}
	case summary.Status == fix.Contradicted:
		return Call{"still fails " + summary.Claimed, "**The fix does not hold.** " + plain(summary.Sentence), true}
	case summary.ReadyToClose && !closed:
		// The key leaves out the fixed version, so that a bisection which moves it posts no second comment.
		return Call{"verified " + summary.Claimed, "**The fix is verified, so a maintainer can close this.** " + plain(summary.Sentence), false}
	}
	return Call{}
}

func footer(site string, issueID int64) string {
	text := "*Written by Reprodesk, and kept up to date.*"
	if site != "" {
		text += fmt.Sprintf(" [Runs and their output](%s/issues/%d)", site, issueID)
	}
	return text
}
