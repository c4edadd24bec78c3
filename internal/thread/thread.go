// Package thread holds an issue's title, body and comments, and reads them from
// the files in which people save them.
package thread

import (
	"strings"
	"time"
)

// MaxBytes is the size past which a thread file is refused.
const MaxBytes = 16 << 20

// Thread is what was written in one issue. Its text is valid UTF-8 with "\n"
// line ends and no NUL.
type Thread struct {
	// Repository is "owner/name", and Number the issue's, where they are known.
	Repository string   `json:"repository,omitempty"`
	Number     int      `json:"number,omitempty"`
	URL        string   `json:"url,omitempty"`
	Title      string   `json:"title"`
	Closed     bool     `json:"closed,omitempty"`
	Labels     []string `json:"labels,omitempty"`
	// Private marks a thread that was fetched from a private repository.
	Private bool `json:"private,omitempty"`
	// Plain marks a page saved as text: it has no Markdown, and no fences.
	Plain bool `json:"plain,omitempty"`
	// Posts holds the body first, then the comments in order. It is never empty.
	Posts []Post `json:"posts"`
}

// Post is an issue's body or one comment.
type Post struct {
	Author string `json:"author,omitempty"`
	// Association is GitHub's author_association, such as "MEMBER", where known.
	Association string    `json:"association,omitempty"`
	URL         string    `json:"url,omitempty"`
	CreatedAt   time.Time `json:"created_at,omitzero"`
	Text        string    `json:"text"`
}

// Place is where in a thread something stands.
type Place struct {
	// Post indexes Thread.Posts; InTitle stands for the title.
	Post int `json:"post"`
	// Line counts from 1 within the post.
	Line int `json:"line"`
}

// InTitle is the Post of a Place in the title.
const InTitle = -1

// Attach appends the text that a link leads to, to the first post that has the link. It is then read as part of that post.
func (t *Thread) Attach(link, text string) {
	for i := range t.Posts {
		if text != "" && strings.Contains(t.Posts[i].Text, link) {
			t.Posts[i].Text += "\n\n" + text
			return
		}
	}
}
