package issue

import (
	"cmp"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/markup"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// A page shows a thread up to these sizes. Its text has the rest.
const (
	maxPosts     = 200
	maxPostBytes = 1 << 20
)

func (v issueView) shownPosts() []thread.Post {
	size := 0
	for i, post := range v.Thread.Posts {
		if size > maxPostBytes || i == maxPosts {
			return v.Thread.Posts[:i]
		}
		size += len(post.Text)
	}
	return v.Thread.Posts
}

func (v issueView) postHTML(post thread.Post) string {
	if v.Thread.Plain {
		return markup.Output(post.Text)
	}
	return markup.Markdown(post.Text)
}

func postAnchor(i int) string { return fmt.Sprint("#post-", max(i, 0)) }

func (v issueView) postName(i int) string {
	if i <= 0 || i >= len(v.Thread.Posts) {
		return "In the report"
	}
	return "In a comment by " + author(v.Thread.Posts[i], i)
}

func author(post thread.Post, i int) string {
	if i == 0 {
		return cmp.Or(post.Author, "Reporter")
	}
	return cmp.Or(post.Author, "somebody")
}

// roleName is empty for a user with no standing in the repository.
func (v issueView) roleName(post thread.Post) string {
	if role := claim.RoleOf(post.Author, post.Association, v.Issue.Author); role != claim.User {
		return ui.Sentence(string(role))
	}
	return ""
}
