package thread

import "strings"

// Attach adds the text that a link leads to below the first post that has the
// link, where readers take it for part of that post.
func (t *Thread) Attach(link, text string) {
	for i := range t.Posts {
		if text != "" && strings.Contains(t.Posts[i].Text, link) {
			t.Posts[i].Text += "\n\n" + text
			return
		}
	}
}
