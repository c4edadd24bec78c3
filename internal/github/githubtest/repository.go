package githubtest

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
)

// Repository is what the server holds of one repository.
type Repository struct {
	github.Repository
	// Issues holds the pull requests too.
	Issues     []*github.Issue
	Comments   []*github.Comment
	Milestones []*github.Milestone
	// Releases are listed newest first.
	Releases []*github.Release
	// Files holds the default branch, by path.
	Files map[string]string
	// Submodules are by "path@tag", and Tags hold each tag's commit.
	Submodules map[string]github.Submodule
	Tags       map[string]string
	// Roles holds role_name by login. Assignees holds the logins by an issue's number.
	Roles     map[string]string
	Assignees map[int32][]string
	// SideBar holds the issues that were linked by hand, by the number of a pull request.
	SideBar map[int32][]int32
	// Reactions holds the last reaction by a comment's id.
	Reactions map[int64]string

	server     *Server
	oldNames   []string
	lastNumber int32
	heads      map[int32]github.Branch
	checks     []Check
	// gone holds the issues that were deleted (nil) or transferred, by number.
	gone map[int32]*github.Issue
}

// Repository makes a public repository, given as "owner/name".
func (s *Server) Repository(name string) *Repository {
	r := &Repository{server: s, Files: map[string]string{}, gone: map[int32]*github.Issue{}, heads: map[int32]github.Branch{}}
	r.Roles, r.Assignees, r.Reactions = map[string]string{"maintainer": "write"}, map[int32][]string{}, map[int64]string{}
	r.Name, r.DefaultBranch = name, "main"
	r.ID, r.UpdatedAt.Time = s.tick()
	s.repositories = append(s.repositories, r)
	return r
}

// tick returns a new id and a new second.
func (s *Server) tick() (int64, time.Time) {
	s.Advance(time.Second)
	return s.lastID.Add(1) + 3_000_000_000, s.now().Truncate(time.Second) // Real ids need more than 32 bits too.
}

func (r *Repository) post(author, body, page string) github.Post {
	id, now := r.server.tick()
	post := github.Post{ID: id, User: user(author), Association: "NONE", Body: github.Text(body), CreatedAt: now, UpdatedAt: now}
	post.URL = github.Text(r.server.URL + "/" + r.Name + "/" + page)
	if author == "maintainer" {
		post.Association = "MEMBER"
	}
	return post
}

// Open opens an issue. The author "maintainer" is a public member of the project.
// Others who have a role are private members, whom author_association does not show.
func (r *Repository) Open(author, title, body string) *github.Issue {
	r.lastNumber++
	issue := &github.Issue{
		Post: r.post(author, body, fmt.Sprint("issues/", r.lastNumber)), Number: r.lastNumber, Title: github.Text(title),
		State: "open", Reactions: &github.Reactions{}, RepositoryURL: r.server.URL + "/api/v3/repos/" + r.Name,
	}
	r.Issues = append(r.Issues, issue)
	return issue
}

// Pull opens a pull request.
func (r *Repository) Pull(author, title, body string) *github.Issue {
	pull := r.Open(author, title, body)
	pull.PullRequest, pull.URL = &github.Merge{}, github.Text(fmt.Sprint(r.server.URL, "/", r.Name, "/pull/", pull.Number))
	return pull
}

// Merge merges a pull request.
func (r *Repository) Merge(pull *github.Issue) {
	r.Touch(&pull.Post)
	pull.State, pull.PullRequest = "closed", &github.Merge{MergedAt: new(pull.UpdatedAt)}
}

// Touch marks a post as updated now.
func (r *Repository) Touch(post *github.Post) { _, post.UpdatedAt = r.server.tick() }

// Comment comments on an issue.
func (r *Repository) Comment(issue *github.Issue, author, body string) *github.Comment {
	page := fmt.Sprint("issues/", issue.Number)
	comment := &github.Comment{Post: r.post(author, body, page), IssueURL: issue.RepositoryURL + "/" + page}
	comment.URL += github.Text(fmt.Sprint("#issuecomment-", comment.ID))
	r.Comments = append(r.Comments, comment)
	issue.Comments, issue.UpdatedAt = issue.Comments+1, comment.CreatedAt
	return comment
}

// DeleteComment deletes a comment on an issue.
func (r *Repository) DeleteComment(issue *github.Issue, comment *github.Comment) {
	r.Comments = slices.DeleteFunc(r.Comments, func(c *github.Comment) bool { return c == comment })
	issue.Comments--
	r.Touch(&issue.Post)
}

// Delete deletes an issue with its comments.
func (r *Repository) Delete(issue *github.Issue) {
	r.Issues = slices.DeleteFunc(r.Issues, func(i *github.Issue) bool { return i == issue })
	r.Comments = slices.DeleteFunc(r.Comments, func(c *github.Comment) bool { return c.IssueNumber() == issue.Number })
	r.gone[issue.Number] = nil
}

// Transfer moves an issue to another repository, where it has a new id and number.
func (r *Repository) Transfer(issue *github.Issue, to *Repository) *github.Issue {
	moved := to.Open(string(issue.User.Login), string(issue.Title), string(issue.Body))
	for _, c := range r.Comments {
		if c.IssueNumber() == issue.Number {
			to.Comment(moved, string(c.User.Login), string(c.Body)).UpdatedAt = c.UpdatedAt
		}
	}
	r.Delete(issue)
	r.gone[issue.Number], moved.CreatedAt = moved, issue.CreatedAt
	return moved
}

// Rename renames the repository. The old name redirects.
func (r *Repository) Rename(name string) {
	r.oldNames, r.Name = append(r.oldNames, r.Name), name
	_, r.UpdatedAt.Time = r.server.tick()
	for _, issue := range r.Issues {
		issue.RepositoryURL = r.server.URL + "/api/v3/repos/" + name
	}
	for _, comment := range r.Comments {
		comment.IssueURL = fmt.Sprint(r.server.URL, "/api/v3/repos/", name, "/issues/", comment.IssueNumber())
	}
}

// Milestone makes an open milestone.
func (r *Repository) Milestone(title string) *github.Milestone {
	post := r.post("", "", fmt.Sprint("milestone/", len(r.Milestones)+1))
	milestone := &github.Milestone{ID: post.ID, URL: post.URL, Title: github.Text(title), State: "open", UpdatedAt: post.UpdatedAt}
	r.Milestones = append(r.Milestones, milestone)
	return milestone
}

// Release publishes a release.
func (r *Repository) Release(tag, notes string) *github.Release {
	post := r.post("", notes, "releases/tag/"+tag)
	release := &github.Release{ID: post.ID, URL: post.URL, Tag: github.Text(tag), Notes: post.Body, PublishedAt: &post.CreatedAt}
	r.Releases = slices.Insert(r.Releases, 0, release)
	return release
}
