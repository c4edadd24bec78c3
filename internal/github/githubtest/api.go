package githubtest

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
)

// The offsets at which page numbers end in a 422.
const (
	maxIssueOffset   = 9900
	maxCommentOffset = 30000
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for path, handle := range map[string]func(*Repository, http.ResponseWriter, *http.Request){
		"": func(repo *Repository, w http.ResponseWriter, _ *http.Request) {
			reply(w, http.StatusOK, repo.Repository)
		},
		"/issues":                   (*Repository).listIssues,
		"/issues/comments":          (*Repository).listComments,
		"/issues/{number}":          (*Repository).getIssue,
		"/issues/{number}/comments": (*Repository).getIssue,
		"/pulls/{number}":           (*Repository).getPull,
		"/milestones":               (*Repository).listMilestones,
		"/releases": func(repo *Repository, w http.ResponseWriter,
			r *http.Request) {
			page(w, r, repo.Releases, 1000, nil)
		},
		"/tags":                            (*Repository).listTags,
		"/collaborators/{user}/permission": (*Repository).getPermission,
		"/collaborators":                   (*Repository).listCollaborators,
		"/contents/{path...}":              (*Repository).getContents,
	} {
		mux.HandleFunc("GET /api/v3/repos/{owner}/{name}"+path, func(w http.ResponseWriter, r *http.Request) {
			asked := r.PathValue("owner") + "/" + r.PathValue("name")
			switch repo := s.named(r); {
			case repo == nil || repo.Private && !mayRead(r):
				refuse(w, http.StatusNotFound, "Not Found")
			case !strings.EqualFold(repo.Name, asked):
				http.Redirect(w, r, strings.Replace(r.RequestURI, asked, repo.Name, 1), http.StatusMovedPermanently)
			default:
				handle(repo, w, r)
			}
		})
	}
	mux.HandleFunc("GET /api/v3/repos/{owner}/{name}/installation", s.installation)
	mux.HandleFunc("POST /api/v3/app/installations/1/access_tokens", s.installation)
	mux.HandleFunc("GET /api/v3/rate_limit", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"resources": struct{}{}})
	})
	mux.HandleFunc("GET /api/v3/app", s.getApp)
	s.writeRoutes(mux)
	mux.HandleFunc("POST /api/v3/repos/{owner}/{name}/check-runs", s.postCheck)
	mux.HandleFunc("POST /api/v3/repos/{owner}/{name}/statuses/{commit}", s.postCheck)
	mux.HandleFunc("GET /api/v3/gists/{id}", s.getGist)
	mux.HandleFunc("POST /api/graphql", s.graphQL)
	return mux
}

func (s *Server) named(r *http.Request) *Repository {
	name := r.PathValue("owner") + "/" + r.PathValue("name")
	for _, repo := range slices.Backward(s.repositories) {
		if strings.EqualFold(repo.Name, name) || slices.Contains(repo.oldNames, name) {
			return repo
		}
	}
	return nil
}

func (r *Repository) listIssues(w http.ResponseWriter, request *http.Request) {
	state := cmp.Or(request.FormValue("state"), "open")
	issues := slices.DeleteFunc(slices.Clone(r.Issues), func(i *github.Issue) bool { return state != "all" && i.State != state })
	post := func(i *github.Issue) *github.Post { return &i.Post }
	var cursor func(*github.Issue) string
	if r.server.Cursors {
		cursor = func(i *github.Issue) string { return fmt.Sprintf("%012d-%012d", i.UpdatedAt.Unix(), i.ID) }
	}
	page(w, request, ordered(request, issues, post), maxIssueOffset, cursor)
}

func (r *Repository) listComments(w http.ResponseWriter, request *http.Request) {
	post := func(c *github.Comment) *github.Post { return &c.Post }
	page(w, request, ordered(request, slices.Clone(r.Comments), post), maxCommentOffset, nil)
}

func (r *Repository) listMilestones(w http.ResponseWriter, request *http.Request) {
	state := cmp.Or(request.FormValue("state"), "open")
	other := func(m *github.Milestone) bool { return state != "all" && m.State != state }
	page(w, request, slices.DeleteFunc(slices.Clone(r.Milestones), other), maxCommentOffset, nil)
}

// ordered applies since, sort and direction. The default is the newest made first.
func ordered[T any](r *http.Request, items []T, post func(T) *github.Post) []T {
	if since, err := time.Parse(time.RFC3339, r.FormValue("since")); err == nil {
		items = slices.DeleteFunc(items, func(item T) bool { return post(item).UpdatedAt.Before(since) })
	}
	if r.FormValue("sort") == "updated" {
		slices.SortStableFunc(items, func(a, b T) int { return post(a).UpdatedAt.Compare(post(b).UpdatedAt) })
	}
	if r.FormValue("direction") != "asc" {
		slices.Reverse(items)
	}
	return items
}

// page answers with one page, and links the next. cursor, if set, sorts as the items do.
func page[T any](w http.ResponseWriter, r *http.Request, items []T, maxOffset int, cursor func(T) string) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(max(size, 1), 100), max(number, 1)
	from := (number - 1) * size
	if after := query.Get("after"); after != "" && cursor != nil {
		from, _ = slices.BinarySearchFunc(items, after+"+", func(item T, key string) int { return strings.Compare(cursor(item), key) })
	} else if from >= maxOffset {
		refuse(w, http.StatusUnprocessableEntity,
			"Pagination with the page parameter is not supported for large datasets, please use cursor based pagination (after/before)")
		return
	}
	from = min(from, len(items))
	to := min(from+size, len(items))
	if to < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		if cursor != nil {
			query.Set("after", cursor(items[to-1]))
		}
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	reply(w, http.StatusOK, append([]T{}, items[from:to]...))
}

// getIssue answers for an issue, or for its comments.
func (r *Repository) getIssue(w http.ResponseWriter, request *http.Request) {
	parsed, _ := strconv.ParseInt(request.PathValue("number"), 10, 32)
	number := int32(parsed)
	_, rest, _ := strings.Cut(request.RequestURI, fmt.Sprint("/issues/", number))
	at := slices.IndexFunc(r.Issues, func(i *github.Issue) bool { return i.Number == number })
	switch moved, gone := r.gone[number]; {
	case moved != nil:
		http.Redirect(w, request, fmt.Sprint(moved.RepositoryURL, "/issues/", moved.Number, rest), http.StatusMovedPermanently)
	case gone:
		refuse(w, http.StatusGone, "This issue was deleted")
	case at < 0:
		refuse(w, http.StatusNotFound, "Not Found")
	case rest == "":
		reply(w, http.StatusOK, r.Issues[at])
	default:
		other := func(c *github.Comment) bool { return c.IssueNumber() != number }
		page(w, request, slices.DeleteFunc(slices.Clone(r.Comments), other), maxCommentOffset, nil)
	}
}

func (r *Repository) getContents(w http.ResponseWriter, request *http.Request) {
	path := request.PathValue("path")
	content, found := r.Files[path]
	switch link, isLink := r.Submodules[path+"@"+request.FormValue("ref")]; {
	case isLink:
		reply(w, http.StatusOK, map[string]any{
			"type": "submodule", "sha": link.Commit, "submodule_git_url": r.server.URL + "/" + link.Repository + ".git",
		})
	case path == "" && len(r.Files) > 0:
		var files []github.File
		for _, name := range slices.Sorted(maps.Keys(r.Files)) {
			file := github.File{Path: name, Type: "file", SHA: fmt.Sprintf("%.20x", sha256.Sum256([]byte(r.Files[name])))}
			if folder, _, deep := strings.Cut(name, "/"); deep {
				file.Path, file.Type = folder, "dir"
			}
			file.URL = github.Text(r.server.URL + "/" + r.Name + "/blob/main/" + file.Path)
			files = append(files, file)
		}
		reply(w, http.StatusOK, files)
	case !found:
		refuse(w, http.StatusNotFound, "Not Found")
	case strings.Contains(request.Header.Get("Accept"), ".raw"):
		_, _ = w.Write([]byte(content))
	default:
		reply(w, http.StatusOK, map[string]any{"path": path, "encoding": "base64", "content": []byte(content)})
	}
}

func (r *Repository) listTags(w http.ResponseWriter, request *http.Request) {
	var tags []map[string]any
	for _, name := range slices.Sorted(maps.Keys(r.Tags)) {
		tags = append(tags, map[string]any{"name": name, "commit": map[string]string{"sha": r.Tags[name]}})
	}
	page(w, request, tags, maxCommentOffset, nil)
}

func (s *Server) getGist(w http.ResponseWriter, r *http.Request) {
	const truncateAt = 1 << 20
	if strings.HasPrefix(r.Header.Get("Authorization"), "token ") {
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	files := map[string]any{}
	for name, content := range s.Gists[r.PathValue("id")] {
		files[name] = map[string]any{"filename": name, "content": content[:min(len(content), truncateAt)], "truncated": len(content) > truncateAt}
	}
	if len(files) == 0 {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	reply(w, http.StatusOK, map[string]any{"files": files})
}

// getGistArchive is no part of the API, and counts against no limit.
func (s *Server) getGistArchive(w http.ResponseWriter, r *http.Request) {
	if s.Before != nil && s.Before(0, w, r) {
		return
	}
	files := s.Gists[r.PathValue("id")]
	if len(files) == 0 || s.PrivateMode {
		http.NotFound(w, r)
		return
	}
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := archive.Create(r.PathValue("id") + "-HEAD/" + name)
		_, _ = io.WriteString(file, files[name])
	}
	_ = archive.Close()
}

// graphQL answers the one query that the client has, in one page.
func (s *Server) graphQL(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	var query struct{ Variables struct{ Owner, Name string } }
	_ = json.NewDecoder(r.Body).Decode(&query)
	r.SetPathValue("owner", query.Variables.Owner)
	r.SetPathValue("name", query.Variables.Name)
	repo := s.named(r)
	if !mayRead(r) || repo == nil {
		refuse(w, http.StatusUnauthorized, "This endpoint requires you to be authenticated.")
		return
	}
	var pulls []object
	for _, pull := range slices.DeleteFunc(slices.Clone(repo.Issues), func(i *github.Issue) bool { return i.PullRequest == nil }) {
		var issues []object
		for _, number := range append(github.Closes(string(pull.Body), repo.Name), repo.SideBar[pull.Number]...) {
			issues = append(issues, object{"number": number, "repository": object{"nameWithOwner": repo.Name}})
		}
		pulls = append(pulls, object{"number": pull.Number, "updatedAt": pull.UpdatedAt, "closingIssuesReferences": object{"nodes": issues}})
	}
	reply(w, http.StatusOK, object{"data": object{"repository": object{"pullRequests": object{"nodes": pulls}}}})
}
