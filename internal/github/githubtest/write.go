package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/github"
)

// Bot is the login under which the server's credentials write.
const Bot = "desk-account"

// A change is a write to an issue, or to one of its comments.
type change struct {
	repo    *Repository
	issue   *github.Issue
	comment *github.Comment
	label   string

	Title, Body, Content string
	Labels, Assignees    []string
}

func (s *Server) writeRoutes(mux *http.ServeMux) {
	mux.HandleFunc("POST /api/v3/repos/{owner}/{name}/issues", func(w http.ResponseWriter, r *http.Request) {
		if c := s.changeOf(r); mayRead(r) && c.repo != nil {
			reply(w, http.StatusCreated, c.repo.Open(Bot, c.Title, c.Body))
		} else {
			refuse(w, http.StatusNotFound, "Not Found")
		}
	})
	for pattern, apply := range map[string]func(change) any{
		"POST {number}/comments":         func(c change) any { return c.repo.Comment(c.issue, Bot, c.Body) },
		"PATCH comments/{id}":            change.edit,
		"POST comments/{id}/reactions":   change.react,
		"POST {number}/labels":           change.relabel,
		"DELETE {number}/labels/{label}": change.relabel,
		"POST {number}/assignees":        func(c change) any { return c.assign(true) },
		"DELETE {number}/assignees":      func(c change) any { return c.assign(false) },
	} {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/v3/repos/{owner}/{name}/issues/", 1), func(w http.ResponseWriter, r *http.Request) {
			switch c := s.changeOf(r); {
			case !mayRead(r):
				refuse(w, http.StatusUnauthorized, "Requires authentication")
			case c.issue == nil && c.comment == nil:
				refuse(w, http.StatusNotFound, "Not Found")
			case c.issue != nil && c.issue.Locked && c.Body != "" && r.Header.Get("Authorization") != "Bearer "+Token:
				refuse(w, http.StatusForbidden, "Unable to create comment because issue is locked.") // Only a person with write access can.
			case utf8.RuneCountInString(c.Body) > 65536:
				refuse(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
			default:
				reply(w, http.StatusOK, apply(c))
			}
		})
	}
}

func (s *Server) changeOf(r *http.Request) change {
	c := change{repo: s.named(r), label: r.PathValue("label")}
	_ = json.NewDecoder(r.Body).Decode(&c) // Not every write has a body.
	if c.repo == nil {
		return c
	}
	if at := slices.IndexFunc(c.repo.Issues, func(i *github.Issue) bool { return fmt.Sprint(i.Number) == r.PathValue("number") }); at >= 0 {
		c.issue = c.repo.Issues[at]
	}
	if at := slices.IndexFunc(c.repo.Comments, func(o *github.Comment) bool { return fmt.Sprint(o.ID) == r.PathValue("id") }); at >= 0 {
		c.comment = c.repo.Comments[at]
	}
	return c
}

func (c change) edit() any {
	c.comment.Body = github.Text(c.Body)
	c.repo.Touch(&c.comment.Post)
	return c.comment
}

func (c change) react() any {
	c.repo.Reactions[c.comment.ID] = c.Content
	return map[string]string{"content": c.Content}
}

func (c change) relabel() any {
	c.issue.Labels = slices.DeleteFunc(c.issue.Labels, func(l github.Label) bool {
		return string(l.Name) == c.label || slices.Contains(c.Labels, string(l.Name))
	})
	for _, name := range c.Labels {
		c.issue.Labels = append(c.issue.Labels, github.Label{Name: github.Text(name)})
	}
	c.repo.Touch(&c.issue.Post)
	return c.issue.Labels
}

// assign passes over those who have no role, as GitHub does.
func (c change) assign(add bool) any {
	logins := slices.DeleteFunc(c.repo.Assignees[c.issue.Number], func(login string) bool { return slices.Contains(c.Assignees, login) })
	for _, login := range c.Assignees {
		if add && c.repo.Roles[login] != "" {
			logins = append(logins, login)
		}
	}
	c.repo.Assignees[c.issue.Number] = logins
	return c.issue
}
