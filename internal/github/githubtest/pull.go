package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"slices"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/github"
)

// Check is a check run or a commit status, as it was posted.
type Check struct {
	Commit string `json:"head_sha"`
	// Conclusion, DetailsURL and Output are a check run's.
	Conclusion string
	DetailsURL string `json:"details_url"`
	Output     struct{ Title, Summary string }
	// State and Description are a status's.
	State, Description string
}

// Push gives a pull request a new head, and returns it as its events describe it. The test adds refs/pull/N/head to the git repository.
func (r *Repository) Push(pull *github.Issue, commit string, fromFork bool) *github.Pull {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.Touch(&pull.Post)
	head := github.Branch{Name: "topic", Commit: commit}
	if head.Repository.ID, head.Repository.PushedAt.Time = r.ID, pull.UpdatedAt; fromFork {
		head.Repository.ID = 1
	}
	r.heads[pull.Number] = head
	return r.AsPull(pull)
}

// AsPull returns a pull request as its events describe it.
func (r *Repository) AsPull(issue *github.Issue) *github.Pull {
	pull := &github.Pull{Issue: *issue, MergedAt: issue.PullRequest.MergedAt, Head: r.heads[issue.Number]}
	pull.PullRequest, pull.Base.Name, pull.Base.Repository.ID = nil, r.DefaultBranch, r.ID
	return pull
}

// Checks returns what has been posted on commits, oldest first.
func (r *Repository) Checks() []Check {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return slices.Clone(r.checks)
}

func (r *Repository) getPull(w http.ResponseWriter, request *http.Request) {
	for _, issue := range r.Issues {
		if issue.PullRequest != nil && fmt.Sprint(issue.Number) == request.PathValue("number") {
			reply(w, http.StatusOK, r.AsPull(issue))
			return
		}
	}
	refuse(w, http.StatusNotFound, "Not Found")
}

func (s *Server) postCheck(w http.ResponseWriter, r *http.Request) {
	repo, check := s.named(r), Check{Commit: r.PathValue("commit")}
	isRun := check.Commit == ""
	switch err := json.NewDecoder(r.Body).Decode(&check); {
	case repo == nil || !mayRead(r):
		refuse(w, http.StatusNotFound, "Not Found")
	case isRun && r.Header.Get("Authorization") == "Bearer "+Token:
		refuse(w, http.StatusForbidden, "You must authenticate via a GitHub App.")
	case err != nil || check.Commit == "" || len(check.Output.Summary) > 65535 || utf8.RuneCountInString(check.Description) > 140:
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	default:
		repo.checks = append(repo.checks, check)
		reply(w, http.StatusCreated, map[string]any{"id": len(repo.checks)})
	}
}

// ServeGit answers git's requests for the repository from a folder, by git's own server.
func (r *Repository) ServeGit(dir string) {
	git, _ := exec.LookPath("git") // Without it, each request fails.
	root := "/" + r.Name + ".git"
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: root, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
	for _, route := range []string{"GET " + root + "/info/refs", "POST " + root + "/git-upload-pack"} {
		r.server.Pages.HandleFunc(route, func(w http.ResponseWriter, request *http.Request) {
			if _, token, _ := request.BasicAuth(); r.Private && token != Token && token != installationToken {
				refuse(w, http.StatusUnauthorized, "Invalid username or token.")
				return
			}
			backend.ServeHTTP(w, request)
		})
	}
}
