package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v88/github"
)

// Event is a webhook delivery's payload. Which parts it has depends on its kind.
type Event struct {
	Action     string      `json:"action"`
	Repository *Repository `json:"repository"`
	Sender     User        `json:"sender"`
	Issue      *Issue      `json:"issue,omitempty"`
	Comment    *Comment    `json:"comment,omitempty"`
	Pull       *Pull       `json:"pull_request,omitempty"`
	Label      *Label      `json:"label,omitempty"`
	Milestone  *Milestone  `json:"milestone,omitempty"`
	Release    *Release    `json:"release,omitempty"`
	Changes    Changes     `json:"changes,omitzero"`
}

// Pull is a pull request as its own events describe it.
type Pull struct {
	Issue
	MergedAt *time.Time `json:"merged_at"`
	Head     Branch     `json:"head"`
	Base     Branch     `json:"base"`
}

// AsIssue returns the pull request as a list of issues has it.
func (p Pull) AsIssue() Issue {
	p.PullRequest = &Merge{MergedAt: p.MergedAt}
	return p.Issue
}

// Changes says what an edit replaced, and where a transfer leads or came from.
type Changes struct {
	Title         *Change     `json:"title,omitempty"`
	Body          *Change     `json:"body,omitempty"`
	Name          *Change     `json:"name,omitempty"`
	OldIssue      *Issue      `json:"old_issue,omitempty"`
	NewIssue      *Issue      `json:"new_issue,omitempty"`
	NewRepository *Repository `json:"new_repository,omitempty"`
}

// Change holds a text from before an edit.
type Change struct {
	From Text `json:"from"`
}

// followed says of each kind of event that is followed whether a payload has its subject.
var followed = map[string]func(Event) bool{
	"issues":        func(e Event) bool { return e.Issue.whole() },
	"issue_comment": func(e Event) bool { return e.Issue.whole() && e.Comment != nil && e.Comment.ID != 0 },
	"pull_request":  func(e Event) bool { return e.Pull != nil && e.Pull.whole() },
	"label":         func(e Event) bool { return e.Label != nil },
	"milestone":     func(e Event) bool { return e.Milestone != nil },
	"release":       func(e Event) bool { return e.Release != nil },
	"repository":    func(Event) bool { return true },
}

func (i *Issue) whole() bool { return i != nil && i.ID != 0 && i.Number > 0 }

// Follows reports whether events of a kind, as X-GitHub-Event names it, change anything here.
func Follows(kind string) bool { return followed[kind] != nil }

// ParseEvent reads the payload of an event that is followed.
func ParseEvent(kind string, payload []byte) (Event, error) {
	var e Event
	if err := json.Unmarshal(payload, &e); err != nil {
		return Event{}, fmt.Errorf("the payload is not that of GitHub's %s event: %w", kind, err)
	}
	switch to := e.Changes.NewRepository; {
	case e.Repository == nil || e.Repository.ID == 0 || !validName(e.Repository.Name) || to != nil && !validName(to.Name):
		return Event{}, errors.New("the payload names no repository by its id and full_name")
	case !Follows(kind) || !followed[kind](e):
		return Event{}, fmt.Errorf("the payload lacks what GitHub's %s event is about, or its id or number", kind)
	}
	return e, nil
}

// Signed reports whether signature, the header X-Hub-Signature-256, is that of the
// raw body. go-github alone would also take SHA-1, and an empty secret.
func Signed(body []byte, signature, secret string) bool {
	return secret != "" && strings.HasPrefix(signature, "sha256=") && gogithub.ValidateSignature(signature, body, []byte(secret)) == nil
}
