package github

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v88/github"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/prose"
)

// Branch is one side of a pull request.
type Branch struct {
	Name   string `json:"ref"`
	Commit string `json:"sha"`
	// Repository has no id where a fork has been deleted.
	Repository struct {
		ID       int64              `json:"id"`
		PushedAt gogithub.Timestamp `json:"pushed_at"`
	} `json:"repo"`
}

// FromFork reports whether the pull request's code lies outside the repository, where anybody may have written it.
func (p Pull) FromFork() bool { return p.Head.Repository.ID != p.Base.Repository.ID }

var fullHash = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, repository string, number int32) (pull Pull, err error) {
	_, err = c.getJSON(ctx, repository, fmt.Sprintf("repos/%s/pulls/%d", repository, number), &pull)
	if err == nil && (!fullHash.MatchString(pull.Head.Commit) || pull.Base.Repository.ID == 0) {
		err = errors.New("the answer lacks its head or its base")
	}
	if err != nil {
		return Pull{}, fmt.Errorf("reading pull request #%d of %s: %w", number, repository, err)
	}
	return pull, nil
}

// Remote returns what git needs to fetch a repository with the client's credentials.
func (c *Client) Remote(ctx context.Context, repository string) (checkout.Remote, error) {
	remote := checkout.Remote{URL: c.URL() + "/" + repository + ".git"}
	as, err := c.accountFor(ctx, repository)
	if err != nil {
		return remote, err
	}
	token := as.token
	if installation, ok := as.http.Transport.(*ghinstallation.Transport); ok {
		token, err = installation.Token(ctx)
	}
	if token != "" {
		remote.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
	}
	return remote, err
}

// CheckName is the name under which a pull request shows our answer.
const CheckName = "Reprodesk"

// CheckRun is an answer on a commit.
type CheckRun struct {
	Commit  string
	Outcome CheckOutcome
	// Title is a line, and Summary is Markdown. URL leads to more, and may be empty.
	Title, Summary, URL string
}

// CheckOutcome is a check run's conclusion, with the state that stands for it in a commit status.
type CheckOutcome struct{ Conclusion, State string }

// The outcomes.
var (
	CheckPassed  = CheckOutcome{"success", "success"}
	CheckFailed  = CheckOutcome{"failure", "failure"}
	CheckNeutral = CheckOutcome{"neutral", "success"}
	CheckWaiting = CheckOutcome{"neutral", "pending"}
	CheckBroken  = CheckOutcome{"neutral", "error"}
)

// PostCheck shows an answer in place of any earlier one on that commit. Only an App
// may make a check run, so with a token it is a commit status, which has just the title and the link.
func (c *Client) PostCheck(ctx context.Context, repository string, run CheckRun) error {
	path, link, body := "statuses/"+run.Commit, "target_url", map[string]any{
		"context": CheckName, "state": run.Outcome.State, "description": prose.Clip(run.Title, 140),
	}
	if c.app != nil {
		path, link, body = "check-runs", "details_url", map[string]any{
			"name": CheckName, "head_sha": run.Commit, "conclusion": run.Outcome.Conclusion,
			"output": map[string]string{"title": prose.Clip(run.Title, 250), "summary": run.Summary},
		}
	}
	if run.URL != "" {
		body[link] = run.URL
	}
	_, err := c.writeTo(ctx, repository, http.MethodPost, path, body)
	return err
}
