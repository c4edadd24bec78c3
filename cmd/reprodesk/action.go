package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func init() { register(newActionCommand) }

// The files that the action's steps leave for each other.
const (
	threadsFile = "threads.json"
	commentFile = "comment.md"
)

// actionStep is one step of the GitHub Action, with the event that started it.
type actionStep struct {
	*cobra.Command
	github.Event
	dir string
}

func newActionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "action",
		Short: "The steps of the GitHub Action",
		Long: "Each step reads the event from GITHUB_EVENT_NAME and GITHUB_EVENT_PATH, and shares a folder with the others.\n" +
			"They are apart so that the one which runs a stranger's configuration has no token.",
		Example: "  reprodesk action fetch work\n  reprodesk action run work\n  reprodesk action post work",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var flags actionFlags
	fetch := newActionStep("fetch", "Save the event's issue, or those that its pull request closes", actionStep.fetch)
	run := newActionStep("run", "Reproduce the issue or check the pull request, and write the job summary", flags.run)
	post := newActionStep("post", "Put the answer on the issue", actionStep.post)
	addGitHubFlags(fetch)
	addGitHubFlags(post)
	flags.add(run)
	cmd.AddCommand(fetch, run, post)
	return cmd
}

func newActionStep(name, short string, do func(actionStep) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " DIR", Short: short, Example: "  reprodesk action " + name + " work", Args: oneArgument("a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			kind := os.Getenv("GITHUB_EVENT_NAME")
			if kind != "issues" && kind != "pull_request" {
				return fmt.Errorf("GITHUB_EVENT_NAME is %q, and the action runs on issues and pull_request", kind)
			}
			payload, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
			if err != nil {
				return fmt.Errorf("reading GITHUB_EVENT_PATH: %w", err)
			}
			event, err := github.ParseEvent(kind, payload)
			if err != nil {
				return err
			}
			return do(actionStep{cmd, event, args[0]})
		},
	}
}

func (s actionStep) fetch() error {
	const mostIssues = 10
	var numbers []int32
	if s.Pull == nil {
		numbers = []int32{s.Issue.Number}
	} else {
		numbers = github.Closes(string(s.Pull.Body), s.Repository.Name)
	}
	client, err := openGitHub(s.Command, shortWait)
	if err != nil {
		return err
	}
	threads := []thread.Thread{}
	skip := func(err error) { s.PrintErrln(printable(err.Error())) }
	for _, number := range numbers[:min(len(numbers), mostIssues)] {
		t, err := client.Thread(s.Context(), fmt.Sprint(client.URL(), "/", s.Repository.Name, "/issues/", number), skip)
		if s.Pull != nil && (errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrDeleted)) {
			skip(err)
			continue
		} else if err != nil {
			return err
		}
		threads = append(threads, t)
	}
	data, err := json.Marshal(threads)
	return errors.Join(err, os.MkdirAll(s.dir, 0o700), os.WriteFile(filepath.Join(s.dir, threadsFile), data, 0o600))
}

// actionsBot is the author of what a workflow writes with its own token.
const actionsBot = "github-actions[bot]"

// post edits the action's earlier comment, if there is one. With nothing worth telling, it only corrects that.
func (s actionStep) post() error {
	if s.Issue == nil {
		return errors.New("only an issue gets a comment: a pull request's answer is the job's own result and summary")
	}
	text, err := os.ReadFile(filepath.Join(s.dir, commentFile))
	worthTelling := err == nil
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte("There is no result for this report at present.")
	} else if err != nil {
		return err
	}
	client, err := openGitHub(s.Command, shortWait)
	if err != nil {
		return err
	}
	comments, err := client.CommentsOn(s.Context(), s.Repository.Name, s.Issue.Number)
	// Anybody can write our mark, and could later change a comment of theirs that held our answer.
	at := slices.IndexFunc(comments, func(c github.Comment) bool { return c.User.Login == actionsBot && thread.IsOurs(string(c.Body)) })
	switch body := thread.OurMark + "action -->\n" + string(text); {
	case err != nil:
	case at >= 0:
		err = client.Edit(s.Context(), s.Repository.Name, comments[at].ID, body)
	case worthTelling:
		_, err = client.Post(s.Context(), s.Repository.Name, s.Issue.Number, body)
	}
	return err
}
