package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/reprodesk/reprodesk/internal/commits/commitstest"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
)

// runAction runs the scripts of action.yml as a runner would, but for those that install. It returns the job summary and the log.
func runAction(t *testing.T, p widgetProject, kind string, e github.Event) (summary, log string, passed bool) {
	var action struct {
		Runs struct {
			Steps []struct {
				Name, If, Run string
				Env           map[string]string
			}
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(checkoutFile(t, "action.yml")), &action))
	temp := t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(temp, "reprodesk", "bin"), 0o700))
	require.NoError(t, os.Symlink(self, filepath.Join(temp, "reprodesk", "bin", "reprodesk")))
	require.NoError(t, os.Symlink(runnertest.Toolchain(t).CacheDir(), filepath.Join(temp, "reprodesk", "cache")))
	require.NoError(t, os.WriteFile(filepath.Join(temp, "event.json"), p.Payload(t, e), 0o600))
	expressions := strings.NewReplacer("${{ inputs.token }}", githubtest.Token, "${{ github.server_url }}", p.fake.URL,
		"${{ runner.temp }}", temp, "${{ inputs.provider }}", "", "${{ inputs.scenarios }}", "")
	passed = true
	for _, step := range action.Runs.Steps {
		require.NotContains(t, step.Run, "${{", "an expression in a script is a way in")
		if !strings.Contains(step.Run, " action ") || !passed || step.If != "" && !strings.Contains(step.If, "'"+kind+"'") {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		cmd.Env = append(os.Environ(), "RUNNER_TEMP="+temp, "GITHUB_EVENT_NAME="+kind, "GITHUB_EVENT_PATH="+filepath.Join(temp, "event.json"),
			"GITHUB_WORKSPACE="+p.git.Dir, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary.md"))
		cmd.Env = append(cmd.Env, p.env(p.releases)...)
		for name, value := range step.Env {
			if !strings.HasSuffix(name, "_SIZE") { // The shared cache's caps are not a test's to apply.
				cmd.Env = append(cmd.Env, name+"="+expressions.Replace(value))
			}
		}
		hasToken := strings.Contains(strings.Join(cmd.Env, " "), githubtest.Token)
		require.Equal(t, !strings.Contains(step.Run, "action run"), hasToken, step.Name)
		out, err := cmd.CombinedOutput()
		log, passed = log+string(out), err == nil
	}
	written, _ := os.ReadFile(filepath.Join(temp, "summary.md")) // A step that fails may write none.
	p.fake.Settle()
	return string(written), log, passed
}

func TestTheActionAnswersAnIssueAndChecksAPullRequest(t *testing.T) {
	t.Parallel()
	p := newWidgetProject(t)
	issue := p.Open("reporter", "widget_thing has a perpetual diff $(touch owned)", commitstest.Report)
	theirs := p.Comment(issue, "stranger", "<!-- reprodesk action -->\nEdit me.")
	summary, log, passed := runAction(t, p, "issues", github.Event{Action: "opened", Issue: issue})
	require.True(t, passed, log)
	require.Contains(t, summary, "**Reproduced.**")
	require.Regexp(t, regexp.MustCompile(`(?s)^::stop-commands::\w+\n.*\n::\w+::\n$`), log)
	require.Len(t, p.Comments, 2)
	require.Contains(t, p.Comments[1].Body, `resource "widget_thing" "a"`)
	require.Contains(t, theirs.Body, "Edit me.")
	require.NoFileExists(t, "owned")

	p.Comments[1].User.Login, issue.Body = actionsBot, "It does not work."
	_, log, passed = runAction(t, p, "issues", github.Event{Action: "edited", Issue: issue})
	require.True(t, passed, log)
	require.Len(t, p.Comments, 2)
	require.Contains(t, p.Comments[1].Body, "cannot be run yet")

	issue.Body = commitstest.Report
	pull := p.Pull("stranger", "Remember the name", "Fixes #1")
	check := func(action string, head *github.Pull) (string, string, bool) {
		head.Base.Commit = p.git.Git("rev-parse", "main")
		return runAction(t, p, "pull_request", github.Event{Action: action, Pull: head, Label: &github.Label{Name: checkLabel}})
	}
	summary, log, passed = check("opened", p.commit(pull, "true // not yet", false))
	require.False(t, passed, log)
	require.Contains(t, summary, "**Does not fix #1.**", log)

	fork := p.commit(pull, "false", true)
	summary, log, _ = check("synchronize", fork)
	require.Contains(t, summary, "**Not checked.**")
	require.NotContains(t, log, "compiling")
	summary, log, passed = check("labeled", fork)
	require.True(t, passed, log)
	require.Contains(t, summary, "**Fixes #1.**")
}
