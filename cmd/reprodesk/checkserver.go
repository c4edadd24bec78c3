package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/api/client"
)

// deskFlags say which of a desk's scenarios `check --server` runs, and under what it reports.
type deskFlags struct {
	server, pullRequest, repository, provider, commit string
	issues                                            []int32
	resources                                         []string

	number int32
	client client.Client
}

func (d *deskFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&d.server, "server", "", "take the scenarios from the desk at this `URL`, and report to it with REPRODESK_API_TOKEN")
	flags.StringVar(&d.pullRequest, "pull-request", "",
		"a `file` with GitHub's pull_request event, or a pull request's text: it names the issues and resources")
	flags.StringVar(&d.repository, "repository", "", "the `owner/name` whose issues are meant (default: the event's)")
	flags.StringVar(&d.provider, "provider", "", "the provider, as `namespace/name` (default: from the repository's name, or the binary's)")
	flags.StringVar(&d.commit, "commit", "", "the `hash` under which the results show on the desk (default: the event's)")
	flags.Int32SliceVar(&d.issues, "issues", nil, "the `numbers` of issues to check, besides those in --fixes")
	flags.Lookup("issues").DefValue = "" // or the help shows []
	flags.StringSliceVar(&d.resources, "resources", nil, "resource `types` whose bugs to check")
}

var (
	mentionedIssue = regexp.MustCompile(`(?:^|[^\w&])#(\d{1,9})\b|/issues/(\d{1,9})\b`)
	commitHash     = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

// readPullRequest returns its text, and takes from an event what no flag says.
func (d *deskFlags) readPullRequest() (string, error) {
	if d.pullRequest == "" {
		return "", nil
	}
	data, err := os.ReadFile(d.pullRequest)
	if err != nil {
		return "", fmt.Errorf("reading --pull-request: %w", err)
	}
	text, err := thread.Decode(data)
	if err != nil {
		return "", fmt.Errorf("reading --pull-request: %w", err)
	}
	if !json.Valid([]byte(text)) {
		return text, nil
	}
	var event struct {
		Repository struct {
			Name string `json:"full_name"`
		}
		Pull struct {
			Number      int32
			Title, Body string
			Head        struct{ SHA string }
		} `json:"pull_request"`
	}
	if json.Unmarshal([]byte(text), &event) != nil || event.Pull.Number == 0 {
		return "", fmt.Errorf("%s is JSON, but no pull_request event: give that, or the pull request's text", d.pullRequest)
	}
	d.number, d.repository, d.commit = event.Pull.Number, cmp.Or(d.repository, event.Repository.Name), cmp.Or(d.commit, event.Pull.Head.SHA)
	return event.Pull.Title + "\n\n" + event.Pull.Body, nil
}

// selection settles what to ask the desk for. It adds the issues that the pull request closes to the fixes.
func (f *checkFlags) selection() (client.Selection, error) {
	d := &f.desk
	text, err := d.readPullRequest()
	if err != nil {
		return client.Selection{}, err
	}
	for _, name := range []string{d.repository, filepath.Base(f.binary)} {
		if d.provider == "" && strings.Contains(name, "terraform-provider-") {
			d.provider, _, _ = strings.Cut(name, "_v")
		}
	}
	if d.provider, err = scenario.ParseProvider(d.provider); err != nil {
		return client.Selection{}, fmt.Errorf("name the provider with --provider: %w", err)
	}
	s := client.Selection{
		Provider: d.provider, Repository: d.repository, Numbers: d.issues,
		Resources: append(releases.ResourceTypes(d.provider, text), d.resources...),
	}
	for _, number := range github.Closes(text, d.repository) {
		f.fixes = append(f.fixes, fmt.Sprint(number))
	}
	named := slices.Clone(f.fixes)
	for _, m := range mentionedIssue.FindAllStringSubmatch(text, -1) {
		named = append(named, m[1]+m[2])
	}
	for _, name := range named {
		number, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(name), "#"), 10, 32)
		if err != nil {
			return s, fmt.Errorf("with --server, --fixes takes numbers of issues, and not %q", name)
		}
		s.Numbers = append(s.Numbers, int32(number))
	}
	s.Numbers, d.commit = slices.Compact(slices.Sorted(slices.Values(s.Numbers))), strings.ToLower(d.commit)
	switch {
	case len(s.Numbers) > 0 && d.repository == "":
		return s, errors.New("say whose issues are meant, with --repository OWNER/NAME")
	case d.commit != "" && !commitHash.MatchString(d.commit):
		return s, fmt.Errorf("--commit %q is no commit's hash", d.commit)
	}
	return s, nil
}

// fetchScenarios returns none for a pull request that names nothing, and all where nothing is named at all.
func (f *checkFlags) fetchScenarios(cmd *cobra.Command) ([]savedScenario, error) {
	selection, err := f.selection()
	if err != nil || (f.desk.pullRequest != "" && len(selection.Numbers)+len(selection.Resources) == 0) {
		return nil, err
	}
	f.desk.client = client.Client{URL: f.desk.server, Token: secretOf("REPRODESK_API_TOKEN")}
	fetched, err := f.desk.client.Scenarios(cmd.Context(), selection)
	var found []savedScenario
	for _, s := range fetched {
		saved := savedScenario{Case: reproduce.Given(s.Scenario), dir: fmt.Sprint("report-", s.IssueID), issue: &s}
		if s.Repository != "" {
			saved.dir = fmt.Sprint(s.Repository, "#", s.Number)
		}
		if s.Repository != "" && strings.EqualFold(s.Repository, selection.Repository) {
			saved.number = fmt.Sprint(s.Number)
		}
		found = append(found, saved)
	}
	return found, err
}

// publish shows the results on the desk. A pull request from a fork has no token, and must not fail for that.
func (d *deskFlags) publish(cmd *cobra.Command, report checkReport) error {
	sent := triage.CheckReport{Commit: d.commit, PullRequest: d.number, Against: report.Against}
	for _, r := range report.Results {
		if r.issue != nil {
			sent.Results = append(sent.Results, triage.CheckResult{
				IssueID: r.issue.IssueID, Revision: r.issue.Revision, Change: r.Change, Reason: fmt.Sprintf("%.1000s", r.Reason),
			})
		}
	}
	switch {
	case len(sent.Results) == 0:
		return nil
	case d.commit == "" || d.client.Token == "":
		cmd.PrintErrln("The results are not sent to the desk: that needs --commit, and a token with the scope check in REPRODESK_API_TOKEN.")
		return nil
	}
	return d.client.ReportChecks(cmd.Context(), sent)
}
