package thread

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// jsonPost has the field names of both the REST API and `gh issue view --json`.
type jsonPost struct {
	Body           string `json:"body"`
	User           name   `json:"user"`
	Author         name   `json:"author"`
	Association    string `json:"author_association"`
	AssociationCLI string `json:"authorAssociation"`
	CreatedAt      string `json:"created_at"`
	CreatedAtCLI   string `json:"createdAt"`
	HTMLURL        string `json:"html_url"`
	URL            string `json:"url"`
}

type jsonIssue struct {
	jsonPost
	Title  *string     `json:"title"`
	Number json.Number `json:"number"`
	State  string      `json:"state"`
	Labels []name      `json:"labels"`
	// Comments is a count in the REST API, and a list elsewhere.
	Comments json.RawMessage `json:"comments"`
	// Issue is set in a webhook's payload, and by scripts that save {issue, comments}.
	Issue   *jsonIssue `json:"issue"`
	Message string     `json:"message"`
}

// name is a user or a label, given as an object or as a bare string.
type name string

func (n *name) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(n))
	}
	var object struct{ Login, Name string }
	err := json.Unmarshal(data, &object)
	*n = name(cmp.Or(object.Login, object.Name))
	return err
}

var issueURL = regexp.MustCompile(`^https?://[^/]+/(?:api/v3/)?(?:repos/)?([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d{1,9})\b`)

// parseJSON reads an issue's JSON. It also accepts an issue followed by its comments, as two `gh api` calls write them to one file.
func parseJSON(text string) (Thread, error) {
	values, err := jsonValues(text)
	if err != nil {
		return Thread{}, err
	}
	var issues []jsonIssue
	var comments []jsonPost
	for _, value := range values {
		list := value.Comments
		if value.Issue != nil {
			value = *value.Issue
		}
		if value.Title == nil {
			comments = append(comments, value.jsonPost)
			continue
		}
		if len(list) == 0 {
			list = value.Comments
		}
		if len(list) > 0 && list[0] == '[' {
			var own []jsonPost
			if err := json.Unmarshal(list, &own); err != nil {
				return Thread{}, fmt.Errorf(`the JSON's "comments" are not GitHub's: %w`, err)
			}
			comments = append(comments, own...)
		}
		issues = append(issues, value)
	}
	switch {
	case len(issues) > 1:
		return Thread{}, fmt.Errorf("the JSON holds %d issues: save each in a file of its own", len(issues))
	case len(issues) == 1:
		return issues[0].thread(comments), nil
	case len(values) == 1 && values[0].Message != "":
		return Thread{}, fmt.Errorf("the JSON is an error from GitHub, not an issue: %.200q", values[0].Message)
	}
	return Thread{}, errors.New(
		"the JSON has no \"title\", so it is not a GitHub issue: save one with `gh issue view N --json title,body,comments,url`")
}

// jsonValues returns the objects in a stream of objects and lists of them.
func jsonValues(text string) ([]jsonIssue, error) {
	var values []jsonIssue
	dec := json.NewDecoder(strings.NewReader(text))
	for {
		var raw json.RawMessage
		var syntax *json.SyntaxError
		switch err := dec.Decode(&raw); {
		case errors.Is(err, io.EOF):
			return values, nil
		case errors.As(err, &syntax):
			line := 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
			return nil, fmt.Errorf("the file is not valid JSON at line %d: %w", line, err)
		case err != nil:
			return nil, errors.New("the JSON ends too early: the file was cut short, so save it again")
		}
		if raw[0] != '[' {
			raw = append(append([]byte{'['}, raw...), ']')
		}
		var list []jsonIssue
		if err := json.Unmarshal(raw, &list); err != nil {
			if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && kind.Field != "" {
				return nil, fmt.Errorf("the JSON is not a GitHub issue: %q is a %s", strings.TrimPrefix(kind.Field, "jsonPost."), kind.Value)
			}
			return nil, fmt.Errorf("the JSON is not a GitHub issue: %w", err)
		}
		values = append(values, list...)
	}
}

func (i jsonIssue) thread(comments []jsonPost) Thread {
	t := Thread{
		Title:  strings.Join(strings.Fields(Clean(*i.Title)), " "),
		Closed: strings.EqualFold(i.State, "closed"),
		Posts:  []Post{i.post()},
	}
	t.URL = t.Posts[0].URL
	if m := issueURL.FindStringSubmatch(cmp.Or(i.HTMLURL, i.URL)); m != nil {
		t.Repository = m[1]
		t.Number, _ = strconv.Atoi(m[2])
	}
	if number, err := strconv.ParseInt(i.Number.String(), 10, 32); err == nil && number > 0 {
		t.Number = int(number)
	}
	for _, label := range i.Labels {
		t.Labels = append(t.Labels, Clean(string(label)))
	}
	for _, comment := range comments {
		t.Posts = append(t.Posts, comment.post())
	}
	return t
}

func (p jsonPost) post() Post {
	post := Post{
		Author:      Clean(string(cmp.Or(p.User, p.Author))),
		Association: Clean(cmp.Or(p.Association, p.AssociationCLI)),
		Text:        trimPost(Clean(p.Body)),
	}
	// Only the HTTPS address of a web page is kept, and not one of the API, because the dashboard shows it as a link.
	if url := cmp.Or(p.HTMLURL, p.URL); strings.HasPrefix(url, "https://") && !strings.Contains(url, "/repos/") {
		post.URL = Clean(url)
	}
	// A date that cannot be read is left out, and is not an error.
	date := strings.Replace(cmp.Or(p.CreatedAt, p.CreatedAtCLI), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if at, err := time.Parse(layout, date); err == nil {
			post.CreatedAt = at
		}
	}
	return post
}
