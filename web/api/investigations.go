package api

import (
	"time"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func investigationRoutes(g group) {
	route(g, op("GET /investigations/{id}", "get_investigation", "Get a probe, a release check, a blame or a pull request's check",
		"With `wait`, the answer comes as soon as `state` is neither `queued` nor `running`."), getInvestigation)
	route(g, op("GET /issues/{id}/investigations", "list_investigations", "List the newest 50 investigations of an issue",
		"They say which pull requests fix it, whether the default branch does, and which commit introduced or fixed it."),
		onIssue(func(c call, s triage.Subject, _ *OnIssue) (list[investigation], error) {
			all, err := c.InvestigationsOf(c.ctx, s, 50)
			return listOf(all, showInvestigation), err
		}))
	g = g.needs(access.Triage)
	const post = "POST /providers/{namespace}/{name}"
	route(g, op(post+"/probes", "probe_resource", "Probe a resource type on one or two versions").accepted(),
		asking(func(c call, a investigate.Asker, in newProbe) (int64, error) {
			return a.Probe(c.ctx, in.Resource, in.Versions)
		}))
	route(g, op(post+"/release-checks", "check_release", "Probe what a release or a branch has changed, and file the new findings").accepted(),
		asking(func(c call, a investigate.Asker, in newReleaseCheck) (int64, error) {
			return a.CheckRelease(c.ctx, in.Ref)
		}))
	route(g, op(post+"/pull-checks", "check_pull_request", "Compile a pull request's newest commit, also a fork's, and check it").accepted(),
		asking(func(c call, a investigate.Asker, in newPullCheck) (int64, error) {
			return a.LookAtPull(c.ctx, c.Syncer.GitHub, in.Number, time.Time{})
		}))
	route(g, op("POST /issues/{id}/blame", "blame_issue", "Find the commit that introduced or fixed a bug").accepted(), onIssue(blameIssue))
}

type investigation struct {
	ID          int64                       `json:"id" doc:"Its page is /investigations/ID."`
	Kind        workflow.InvestigationKind  `json:"kind"`
	Title       string                      `json:"title"`
	PullRequest int32                       `json:"pull_request,omitempty"`
	Head        string                      `json:"head,omitempty" doc:"The release, branch or commit that it is about."`
	State       workflow.InvestigationState `json:"state"`
	Summary     string                      `json:"summary,omitempty"`
	Problem     string                      `json:"problem,omitempty" doc:"Why what was asked for cannot be done."`
	CreatedAt   time.Time                   `json:"created_at"`

	Bugs   []investigatedBug `json:"bugs,omitempty" doc:"What the commit does to each known bug."`
	Blame  *commits.Blame    `json:"blame,omitempty"`
	Probes []commits.Probed  `json:"probes,omitempty"`
	Parts  []int64           `json:"parts,omitempty" doc:"The ids of a release check's probes."`
}

type investigatedBug struct {
	IssueID  int64 `json:"issue_id"`
	Revision int32 `json:"revision"`
	commits.Checked
}

func showInvestigation(i investigate.Investigation) investigation {
	shown := investigation{
		ID: i.ID, Kind: i.Kind, Title: investigate.Title(i.Investigation), PullRequest: i.PullRequest, Head: i.Head, State: i.State,
		Summary: i.Summary, Problem: i.Problem, CreatedAt: i.CreatedAt, Blame: i.Blame,
		Bugs:  each(i.Bugs, func(b investigate.Bug) investigatedBug { return investigatedBug{b.IssueID, b.Revision, b.Checked} }),
		Parts: each(i.Probes, func(part desk.InvestigationEntry) int64 { return part.ID }),
	}
	if i.Survey != nil {
		shown.Probes = []commits.Probed{{Resource: i.Resource, Survey: *i.Survey}}
	} else if i.Comparison != nil {
		shown.Probes = i.Comparison.Probes
	}
	return shown
}

// investigation returns the one that a request has made, unless that failed.
func (c call) investigation(id int64, err error) (investigation, error) {
	if err != nil {
		return investigation{}, err
	}
	i, _, err := c.Investigation(c.ctx, id)
	return showInvestigation(i), err
}

type investigationRequest struct {
	ID int64 `path:"id"`
	Waiting
}

func getInvestigation(c call, in *investigationRequest) (shown investigation, err error) {
	err = in.until(c.ctx, func() (bool, error) {
		shown, err = c.investigation(in.ID, nil)
		return !shown.State.Busy(), err
	})
	return shown, err
}

type providerBody[T any] struct {
	OnProvider
	Body T
}

func asking[T any](ask func(call, investigate.Asker, T) (int64, error)) func(call, *providerBody[T]) (investigation, error) {
	return func(c call, in *providerBody[T]) (investigation, error) {
		asker, err := c.AskAbout(c.ctx, in.address())
		if err != nil {
			return investigation{}, err
		}
		return c.investigation(ask(c, asker, in.Body))
	}
}

type newProbe struct {
	Resource string `json:"resource"`
	Versions string `json:"versions" doc:"One, or two with a comma between."`
}

type newReleaseCheck struct {
	Ref string `json:"ref" doc:"A release, a branch or a commit."`
}

type newPullCheck struct {
	Number int32 `json:"number"`
}

type newBlame struct {
	Good string `json:"good" doc:"A release, branch or commit that does not have the bug."`
	Bad  string `json:"bad" doc:"One that has it. Either may be the older."`
}

func blameIssue(c call, s triage.Subject, in *issueBody[newBlame]) (investigation, error) {
	asker, err := c.AskAboutIssue(c.ctx, s)
	if err != nil {
		return investigation{}, err
	}
	return c.investigation(asker.Blame(c.ctx, s.Bug, in.Body.Good, in.Body.Bad))
}
