package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/checks"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func (s *Server) checkRoutes() {
	const tag = "Checks"
	route(s, tag, operation{
		method: http.MethodGet, path: "/providers/{namespace}/{name}/scenarios", id: "list_scenarios", summary: "List the scenarios to check a build with",
		about: "Those of the reproduced bugs that have no ruling, for any of the issues and resources that are named. With none named, all of them. " +
			"The answer is 404, and no empty list, where you can see no such repository or, with none named, no issue of the provider.",
	}, s.listScenarios)
	route(s, tag, operation{
		method: http.MethodPost, path: "/checks", id: "report_checks", scope: access.Check, summary: "Report what a commit does to some bugs",
		about: "It shows on each issue as your word, and changes no verdict or fix status. A commit's later result replaces its earlier one.",
	}, s.reportChecks)
	route(s, tag, operation{method: http.MethodGet, path: "/issues/{id}/checks", id: "list_checks", summary: "List the newest 200 checks of an issue"}, s.listChecks)
}

// IssueScenario is an issue's current scenario.
type IssueScenario struct {
	IssueID    int64             `json:"issue_id"`
	Repository string            `json:"repository,omitempty"`
	Number     int32             `json:"number,omitempty"`
	Title      string            `json:"title"`
	Revision   int32             `json:"revision"`
	Scenario   scenario.Scenario `json:"scenario"`
}

type scenariosRequest struct {
	OnProvider
	Repository string   `query:"repository" doc:"As owner/name: the one whose issues numbers names."`
	Numbers    []int32  `query:"numbers" maxItems:"200"`
	Resources  []string `query:"resources" maxItems:"1000" doc:"Resource types."`
	Paging
}

func (s *Server) listScenarios(ctx context.Context, in *scenariosRequest) (*reply[Page[IssueScenario]], error) {
	if err := s.seesSource(ctx, in); err != nil {
		return nil, err
	}
	return paged(in.Paging, "scenarios", func(after, most int64) (found []IssueScenario, err error) {
		rows, err := s.Store.ScenariosToCheck(ctx, store.ScenariosToCheckParams{
			Provider: in.address(), Repository: thread.Clean(in.Repository), Numbers: in.Numbers, Resources: each(in.Resources, thread.Clean),
			Audience: audience(ctx), After: after, Most: int32(most),
		})
		for _, row := range rows {
			r, err := s.Store.LoadRevision(ctx, row.BugID, row.Revision)
			if err != nil {
				return nil, err
			}
			found = append(found, IssueScenario{row.IssueID, row.Repository, row.Number, row.Title, row.Revision, r.Scenario})
		}
		return found, err
	}, func(found IssueScenario) (int64, IssueScenario) { return found.IssueID, found })
}

// seesSource keeps a check that cannot see the bugs from passing for want of any.
// What is private gets the same answer as what is not there.
func (s *Server) seesSource(ctx context.Context, in *scenariosRequest) (err error) {
	missing := fmt.Sprintf("repository %.150s", thread.Clean(in.Repository))
	if in.Repository != "" {
		_, err = s.openRepository(ctx, thread.Clean(in.Repository))
	} else {
		missing = fmt.Sprintf("issue of %.150s", in.address())
		_, err = s.scope(ctx, in.OnProvider).Issues(ctx)
	}
	if errors.Is(err, store.ErrNotFound) {
		return huma.Error404NotFound("This desk has no " + missing + ", or it is private and needs a token with the scope private.")
	}
	return err
}

// CheckReport is one commit's results.
type CheckReport struct {
	Commit      string        `json:"commit" pattern:"^[0-9a-f]{7,64}$" patternDescription:"a commit's hash in lower case"`
	PullRequest int32         `json:"pull_request,omitempty" minimum:"0"`
	Against     string        `json:"against" doc:"The release that the commit was compared with."`
	Results     []CheckResult `json:"results" minItems:"1" maxItems:"200"`
}

// CheckResult is what a commit does to one issue.
type CheckResult struct {
	IssueID  int64      `json:"issue_id"`
	Revision int32      `json:"revision" doc:"Of the scenario that was run."`
	Change   fix.Change `json:"change"`
	Reason   string     `json:"reason,omitempty" maxLength:"1000"`
}

func (s *Server) reportChecks(ctx context.Context, in *struct{ Body CheckReport }) (*none, error) {
	return nil, checks.Save(ctx, s.Store, checks.Report{
		Commit: in.Body.Commit, PullRequest: in.Body.PullRequest, Against: in.Body.Against, By: callerOf(ctx).Name(),
		Results: each(in.Body.Results, func(r CheckResult) checks.Result { return checks.Result(r) }),
	}, audience(ctx))
}

type check struct {
	Commit      string     `json:"commit"`
	PullRequest int32      `json:"pull_request,omitempty"`
	Revision    int32      `json:"revision"`
	Against     string     `json:"against"`
	Change      fix.Change `json:"change"`
	Reason      string     `json:"reason,omitempty"`
	ReportedBy  string     `json:"reported_by"`
	CreatedAt   time.Time  `json:"created_at"`
}

func (s *Server) listChecks(ctx context.Context, in *OnIssue) (*reply[list[check]], error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	rows, err := s.Store.ChecksOfBug(ctx, store.ChecksOfBugParams{BugID: subject.Bug.ID, Most: 200})
	return listed(rows, err, func(c store.Check) check {
		return check{c.Commit, c.PullRequest, c.Revision, c.Against, c.Change, c.Reason, c.ReportedBy, c.CreatedAt}
	})
}
