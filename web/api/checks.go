package api

import (
	"errors"
	"fmt"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func checkRoutes(g group) {
	route(g, op("GET /providers/{namespace}/{name}/scenarios", "list_scenarios", "List the scenarios to check a build with",
		"Those of the reproduced bugs that have no ruling, for any of the issues and resources that are named. With none named, all of them.",
		"The answer is 404, and no empty list, where you can see no such repository or, with none named, no issue of the provider."),
		listScenarios)
	action(g.needs(access.Check), op("POST /checks", "report_checks", "Report what a commit does to some bugs",
		"It shows on each issue as your word, and changes no verdict or fix status. A commit's later result replaces its earlier one."),
		func(c call, in *body[triage.CheckReport]) error { return c.SaveChecks(c.ctx, in.Body) })
	route(g, op("GET /issues/{id}/checks", "list_checks", "List the newest 200 checks of an issue"), onIssue(listChecks))
}

type scenariosRequest struct {
	OnProvider
	Repository string   `query:"repository" doc:"As owner/name: the one whose issues numbers names."`
	Numbers    []int32  `query:"numbers" maxItems:"200"`
	Resources  []string `query:"resources" maxItems:"1000" doc:"Resource types."`
	Paging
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

func listScenarios(c call, in *scenariosRequest) (Page[desk.IssueScenario], error) {
	return paged(in.Paging, "scenarios", func(after int64, most int32) ([]desk.IssueScenario, error) {
		which := desk.Selection{Provider: in.address(), Repository: thread.Clean(in.Repository), After: after, Most: most}
		which.Numbers, which.Resources = in.Numbers, each(in.Resources, thread.Clean)
		if err := seesSource(c, which); err != nil {
			return nil, err
		}
		return c.ScenariosToCheck(c.ctx, which)
	}, func(found desk.IssueScenario) (int64, desk.IssueScenario) { return found.IssueID, found })
}

// seesSource refuses a caller who cannot see the repository, whose check would otherwise find no bugs and pass.
// What is private gets the same answer as what is not there.
func seesSource(c call, which desk.Selection) (err error) {
	missing := fmt.Sprintf("repository %.150s", which.Repository)
	if which.Repository != "" {
		_, err = c.Repository(c.ctx, 0, which.Repository)
	} else {
		missing = fmt.Sprintf("issue of %.150s", which.Provider)
		_, err = c.Provider(which.Provider).Issues(c.ctx)
	}
	if errors.Is(err, desk.ErrNotFound) {
		return huma.Error404NotFound("This desk has no " + missing + ", or it is private and needs a token with the scope private.")
	}
	return err
}

func listChecks(c call, s triage.Subject, _ *OnIssue) (list[check], error) {
	rows, err := s.Checks(c.ctx, 200)
	return listOf(rows, func(c desk.Check) check {
		return check{c.Commit, c.PullRequest, c.Revision, c.Against, c.Change, c.Reason, c.ReportedBy, c.CreatedAt}
	}), err
}
