package github

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v88/github"

	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Text is somebody's writing. As it is decoded, its secrets are replaced and it is
// cleaned so that Postgres takes it. A null is empty.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	*t = Text(redact.Text(thread.Clean(text)))
	return err
}

// Repository is a repository as GitHub describes it.
type Repository struct {
	ID            int64  `json:"id"`
	Name          string `json:"full_name"`
	Private       bool   `json:"private"`
	DefaultBranch string `json:"default_branch"`
	// UpdatedAt is a number of seconds in some deliveries.
	UpdatedAt gogithub.Timestamp `json:"updated_at"`
}

// User is an author. That of a deleted account is null.
type User struct {
	ID    int64 `json:"id"`
	Login Text  `json:"login"`
}

// Label is a label.
type Label struct {
	Name Text `json:"name"`
}

// Post is what an issue and a comment share.
type Post struct {
	ID          int64     `json:"id"`
	URL         Text      `json:"html_url"`
	User        User      `json:"user"`
	Association Text      `json:"author_association"`
	Body        Text      `json:"body"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
}

func (p Post) updated() time.Time { return p.UpdatedAt }

func (p Post) post() thread.Post {
	return thread.Post{
		Author: string(p.User.Login), Association: string(p.Association), URL: string(p.URL), CreatedAt: p.CreatedAt, Text: string(p.Body),
	}
}

// Issue is an issue, or a pull request in a list of issues.
type Issue struct {
	Post
	Number int32 `json:"number"`
	Title  Text  `json:"title"`
	// State is empty in the partial issues of some deliveries.
	State       string     `json:"state"`
	StateReason string     `json:"state_reason,omitempty"`
	Locked      bool       `json:"locked"`
	Labels      []Label    `json:"labels"`
	Milestone   *Milestone `json:"milestone"`
	// Type is named like Bug or Feature, where the organisation uses issue types.
	Type      Label      `json:"type,omitzero"`
	Comments  int32      `json:"comments"`
	Reactions *Reactions `json:"reactions,omitempty"`
	// RepositoryURL differs from the one asked for when the issue was transferred.
	RepositoryURL string `json:"repository_url"`
	// PullRequest is set for a pull request.
	PullRequest *Merge `json:"pull_request,omitempty"`
}

// Reactions counts an issue's reactions.
type Reactions struct {
	Total int32 `json:"total_count"`
}

// Merge says whether a pull request was merged.
type Merge struct {
	MergedAt *time.Time `json:"merged_at"`
}

// Closed reports whether the issue is closed.
func (i Issue) Closed() bool { return i.State == "closed" }

// LabelNames returns the names of the labels.
func (i Issue) LabelNames() []string {
	names := make([]string, len(i.Labels))
	for n, label := range i.Labels {
		names[n] = string(label.Name)
	}
	return names
}

// RepositoryName returns "owner/name" of the repository that holds the issue, or "".
func (i Issue) RepositoryName() string {
	_, name, _ := strings.Cut(i.RepositoryURL, "/repos/")
	return name
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	Post
	IssueURL string `json:"issue_url"`
}

// IssueNumber returns the number of the comment's issue, or 0.
func (c Comment) IssueNumber() int32 {
	number, _ := strconv.ParseInt(c.IssueURL[strings.LastIndexByte(c.IssueURL, '/')+1:], 10, 32)
	return int32(number)
}

// Milestone is a milestone. Its title is often the coming version.
type Milestone struct {
	ID        int64     `json:"id"`
	URL       Text      `json:"html_url"`
	Title     Text      `json:"title"`
	State     string    `json:"state"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Version returns the release that the milestone is named for, or "".
func (m Milestone) Version() string {
	v, _ := version.Parse(string(m.Title))
	return v
}

// Release is a release with its notes.
type Release struct {
	ID          int64      `json:"id"`
	URL         Text       `json:"html_url"`
	Tag         Text       `json:"tag_name"`
	Notes       Text       `json:"body"`
	Draft       bool       `json:"draft"`
	Prerelease  bool       `json:"prerelease"`
	PublishedAt *time.Time `json:"published_at"`
}

// Version returns the version that everybody can now get, or "".
func (r Release) Version() string {
	v, err := version.Parse(string(r.Tag))
	if err != nil || r.Draft || r.Prerelease {
		return ""
	}
	return v
}
