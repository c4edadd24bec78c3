package api

import (
	"cmp"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
)

func repositoryRoutes(g group) {
	const one = " /repositories/{owner}/{name}"
	route(g.needs(""), op("GET /repositories", "list_repositories", "List the repositories"), listRepositories)
	route(g.needs(""), op("GET"+one, "get_repository", "Get a repository"),
		onRepository(func(c call, r desk.Repository, _ *OnRepository) (repository, error) { return c.showRepository(r), nil }))
	route(g, op("POST /repositories", "add_repository", "Follow a repository, and fetch its issues").accepted(),
		func(c call, in *body[newRepository]) (repository, error) {
			return c.repository(c.AddRepository(c.ctx, in.Body.Name, in.Body.Settings))
		})
	route(g, op("PUT"+one+"/settings", "set_repository_settings", "Replace a repository's settings"), onRepository(configureRepository))
	manage(g, op("POST"+one+"/sync", "sync_repository", "Have a worker sync it now"),
		func(c call, r desk.Repository, _ *OnRepository) error {
			return c.Syncer.SyncSoon(c.ctx, r.Repository.ID)
		})
	manage(g, op("DELETE"+one, "remove_repository", "Delete the desk's copy, with its bugs and runs"),
		func(c call, r desk.Repository, _ *OnRepository) error { return c.Syncer.Remove(c.ctx, r.Repository.ID) })

	route(g, op("GET"+one+"/backlog", "get_backlog", "Get what running the old issues would cost, and how far it has come"),
		onRepository(getBacklog))
	manage(g, op("POST"+one+"/backlog/accept", "accept_backlog", "Start running the old issues"),
		func(c call, r desk.Repository, in *repositoryBody[backlogAcceptance]) error {
			return c.AcceptBacklog(c.ctx, r, in.Body.Bugs)
		})
	manage(g, op("POST"+one+"/backlog/pause", "pause_backlog", "Pause the backlog"),
		func(c call, r desk.Repository, _ *OnRepository) error { return c.PauseBacklog(c.ctx, r, true) })
	manage(g, op("POST"+one+"/backlog/resume", "resume_backlog", "Resume the backlog"),
		func(c call, r desk.Repository, _ *OnRepository) error { return c.PauseBacklog(c.ctx, r, false) })

	route(g, op("GET"+one+"/write-back", "get_write_back", "Get the settings of write-back, and its preview"), onRepository(getWriteBack))
	route(g, op("PUT"+one+"/write-back", "set_write_back", "Replace the settings of write-back",
		"The way from `off` to `on` leads through `preview`, which writes nothing. `off` forgets the other settings."),
		onRepository(setWriteBack))

	route(g, op("GET /deliveries", "list_deliveries", "List the webhook's deliveries, newest first"), listDeliveries)
	action(g, op("POST /deliveries/{delivery}/replay", "replay_delivery", "Apply a delivery again"),
		func(c call, in *onDelivery) error { return c.Syncer.Replay(c.ctx, in.ID) })
}

// OnRepository names the repository of an operation.
type OnRepository struct {
	Owner string `path:"owner"`
	Name  string `path:"name"`
}

type repository struct {
	Name        string              `json:"name" doc:"As owner/name."`
	Private     bool                `json:"private"`
	Settings    githubsync.Settings `json:"settings"`
	Issues      int64               `json:"issues"`
	OpenIssues  int64               `json:"open_issues"`
	Syncing     bool                `json:"syncing"`
	SyncedAt    *time.Time          `json:"synced_at,omitempty"`
	SyncProblem string              `json:"sync_problem,omitempty" doc:"Only with the scope admin."`
}

type newRepository struct {
	Name     string              `json:"name" doc:"As owner/name, or its URL."`
	Settings githubsync.Settings `json:"settings,omitzero"`
}

type backlogStatus struct {
	Bugs      int               `json:"bugs" doc:"The open bugs that have never run."`
	Runs      int               `json:"runs" doc:"An estimate, as are downloads and seconds."`
	Downloads int               `json:"downloads"`
	Seconds   int               `json:"seconds"`
	Pass      *desk.BacklogPass `json:"pass,omitempty" doc:"The last that was accepted."`
}

type backlogAcceptance struct {
	Bugs int `json:"bugs" doc:"The number in the estimate that you accept. If there are more by now, the answer is 409."`
}

type delivery struct {
	ID         int64     `json:"id"`
	GUID       string    `json:"guid" doc:"GitHub's."`
	Event      string    `json:"event"`
	Action     string    `json:"action,omitempty"`
	Subject    string    `json:"subject,omitempty"`
	State      string    `json:"state" doc:"One of queued, applied, ignored, failed."`
	Result     string    `json:"result,omitempty"`
	ReceivedAt time.Time `json:"received_at"`
}

func (r OnRepository) fullName() string { return r.Owner + "/" + r.Name }

type namesRepository interface{ fullName() string }

type repositoryBody[T any] struct {
	OnRepository
	Body T
}

// onRepository makes a handler of a function that needs the repository in the path.
func onRepository[In namesRepository, Out any](handle func(call, desk.Repository, *In) (Out, error)) func(call, *In) (Out, error) {
	return func(c call, in *In) (out Out, err error) {
		r, err := c.Repository(c.ctx, 0, (*in).fullName())
		if err != nil {
			return out, err
		}
		return handle(c, r, in)
	}
}

// manage adds an operation on a repository that answers with no body.
func manage[In namesRepository](g group, o operation, do func(call, desk.Repository, *In) error) {
	register(g, o, onRepository(func(c call, r desk.Repository, in *In) (*none, error) { return nil, do(c, r, in) }))
}

func (c call) showRepository(row desk.Repository) repository {
	r := row.Repository
	if !c.Admin {
		row.Problem = ""
	}
	return repository{r.Name, r.Private, githubsync.SettingsOf(r), row.Issues, row.Open, row.Progress != "", row.SyncedAt, row.Problem}
}

// repository answers with a repository as it now stands, unless what was done to it has failed.
func (c call) repository(id int64, failure error) (repository, error) {
	row, err := c.Repository(c.ctx, id, "")
	return c.showRepository(row), cmp.Or(failure, err)
}

func listRepositories(c call, _ *none) (list[repository], error) {
	rows, err := c.Repositories(c.ctx)
	return listOf(rows, c.showRepository), err
}

func configureRepository(c call, r desk.Repository, in *repositoryBody[githubsync.Settings]) (repository, error) {
	return c.repository(r.Repository.ID, c.Syncer.Configure(c.ctx, r.Repository.ID, in.Body))
}

func getBacklog(c call, r desk.Repository, _ *OnRepository) (backlogStatus, error) {
	e, errEstimate := c.EstimateBacklog(c.ctx, r)
	pass, err := c.BacklogPass(c.ctx, r)
	return backlogStatus{e.Bugs, e.Runs, e.Downloads, int(e.Time.Seconds()), pass}, cmp.Or(errEstimate, err)
}

func getWriteBack(c call, r desk.Repository, _ *OnRepository) (publish.Status, error) {
	return c.WriteBack().Status(c.ctx, r.Repository.ID)
}

func setWriteBack(c call, r desk.Repository, in *repositoryBody[publish.Settings]) (publish.Status, error) {
	if err := c.WriteBack().Configure(c.ctx, r.Repository, in.Body, c.Name); err != nil {
		return publish.Status{}, err
	}
	return getWriteBack(c, r, nil)
}

type onDelivery struct {
	ID int64 `path:"delivery"`
}

type deliveriesRequest struct {
	State string `query:"state" enum:"queued,applied,ignored,failed"`
	Paging
}

func listDeliveries(c call, in *deliveriesRequest) (Page[delivery], error) {
	load := func(before int64, most int32) ([]desk.Delivery, error) {
		return c.Deliveries(c.ctx, in.State, before, most)
	}
	return paged(in.Paging, "deliveries", load, func(d desk.Delivery) (int64, delivery) {
		return d.ID, delivery{d.ID, d.Guid, d.Event, d.Action, d.Subject, string(d.State), d.Result, d.ReceivedAt}
	})
}
