package api

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func issueRoutes(g group) {
	route(g, op("GET /issues", "search_issues", "Search the issues", "Takes what the dashboard's search does: words, and qualifiers such as",
		"`is:open resource:random_password outcome:reproduced affects:3.5.0`."), searchIssues)
	route(g, op("GET /issues/{id}", "get_issue", "Get an issue, or wait for its result",
		"With `wait`, the answer comes as soon as `work` is `idle` or `failed`. While it is `queued` or `running`, ask again."), getIssue)
	route(g, op("GET /repositories/{owner}/{name}/issues/{number}", "find_issue", "Get an issue by its number on GitHub"), findIssue)
	route(g, op("GET /changes", "list_changes", "Follow the issues as they change",
		"Oldest first, each issue once at its last change. Keep `next` and send it as `cursor`: it never expires, and nothing is missed.",
		"With no cursor the feed starts with every issue, and with the cursor `now` with what is still to come.",
		"`wait` waits for the first change."), listChanges)
	// An import takes an admin, because it fetches with the desk's own access to GitHub, and its text can speak for any maintainer.
	route(g.needs(access.Admin), op("POST /imports", "import_thread", "Import a saved thread, or an issue by its URL",
		"The same issue again is updated in place.").accepted().large(), importThread)
}

// Issue is an issue with the standing of its bug.
type Issue struct {
	ID         int64      `json:"id" doc:"The desk's own. Its page is /issues/ID."`
	Repository string     `json:"repository,omitempty" doc:"As owner/name."`
	Number     int32      `json:"number,omitempty" doc:"On GitHub."`
	URL        string     `json:"url,omitempty" doc:"On GitHub."`
	Private    bool       `json:"private"`
	Title      string     `json:"title"`
	Author     string     `json:"author,omitempty"`
	Closed     bool       `json:"closed"`
	Labels     []string   `json:"labels"`
	Reactions  int32      `json:"reactions"`
	OpenedAt   *time.Time `json:"opened_at,omitempty"`

	Provider        string        `json:"provider,omitempty" doc:"As namespace/name."`
	ReportedVersion string        `json:"reported_version,omitempty"`
	Resources       []string      `json:"resources"`
	Symptom         scenario.Kind `json:"symptom,omitempty"`

	Work      workflow.Work   `json:"work"`
	Progress  string          `json:"progress,omitempty" doc:"What the job is doing. With the scope triage, also why it failed."`
	Outcome   verdict.Outcome `json:"outcome,omitempty"`
	Reason    string          `json:"reason,omitempty" doc:"Why that is the outcome, and what would change it."`
	Revision  int32           `json:"revision,omitempty" doc:"Of its scenario, once it has one."`
	Tried     []string        `json:"tried,omitempty" doc:"What was tried, and did not show the bug."`
	AlsoFound []string        `json:"also_found,omitempty" doc:"Other faults that showed on the way."`

	FixStatus      fix.Status `json:"fix_status"`
	FixedIn        string     `json:"fixed_in,omitempty" doc:"The first measured good version after the last bad one."`
	ClaimedFixedIn string     `json:"claimed_fixed_in,omitempty" doc:"Somebody's word."`

	Queue        workflow.Queue  `json:"queue"`
	Accepted     bool            `json:"accepted"`
	Assignee     string          `json:"assignee,omitempty"`
	SnoozedUntil *time.Time      `json:"snoozed_until,omitempty"`
	Ruling       workflow.Ruling `json:"ruling,omitempty"`
	RulingNote   string          `json:"ruling_note,omitempty"`
	DuplicateOf  *int64          `json:"duplicate_of,omitempty" doc:"The id of the issue that it repeats."`
}

func (c call) show(s triage.Subject) Issue {
	i, b := s.Issue, s.Bug
	doing, _ := work.Progress(b, c.May(access.Triage))
	return Issue{
		ID: i.ID, Repository: s.Repository.Name, Number: i.Number, URL: i.URL, Private: i.Audience != workflow.Everybody,
		Title: i.Title, Author: i.Author, Closed: i.Closed, Labels: i.Labels, Reactions: i.Reactions, OpenedAt: i.OpenedAt,
		Provider: b.Provider, ReportedVersion: b.ReportedVersion, Resources: b.Resources, Symptom: b.Symptom,
		Work: b.Work, Progress: doing, Outcome: b.Outcome, Reason: b.Reason,
		Revision: b.Revision, Tried: b.Search.Tried, AlsoFound: b.Search.Also,
		FixStatus: b.FixStatus, FixedIn: b.FixedIn, ClaimedFixedIn: b.ClaimedIn,
		Queue: b.Queue, Accepted: b.Accepted, Assignee: b.Assignee, SnoozedUntil: b.SnoozedUntil,
		Ruling: b.Ruling, RulingNote: b.RulingNote, DuplicateOf: b.DuplicateOf,
	}
}

// issue answers with an issue as it now stands, unless what was done to it has failed.
func (c call) issue(id int64, failure error) (Issue, error) {
	if failure != nil {
		return Issue{}, failure
	}
	subject, err := c.Open(c.ctx, id)
	return c.show(subject), err
}

// OnIssue names the issue of an operation.
type OnIssue struct {
	ID int64 `path:"id" doc:"The issue's id on the desk."`
}

func (o OnIssue) issueID() int64 { return o.ID }

type namesIssue interface{ issueID() int64 }

// onIssue makes a handler of a function that needs the issue in the path.
func onIssue[In namesIssue, Out any](handle func(call, triage.Subject, *In) (Out, error)) func(call, *In) (Out, error) {
	return func(c call, in *In) (out Out, err error) {
		subject, err := c.Open(c.ctx, (*in).issueID())
		if err != nil {
			return out, err
		}
		return handle(c, subject, in)
	}
}

// onDetail is onIssue for a function that needs all that is known of the issue.
func onDetail[In namesIssue, Out any](handle func(call, triage.Detail, *In) (Out, error)) func(call, *In) (Out, error) {
	return onIssue(func(c call, subject triage.Subject, in *In) (out Out, err error) {
		d, err := subject.Read(c.ctx)
		if err != nil {
			return out, err
		}
		return handle(c, d, in)
	})
}

type issueRequest struct {
	OnIssue
	Waiting
}

func getIssue(c call, in *issueRequest) (issue Issue, err error) {
	err = in.until(c.ctx, func() (bool, error) {
		issue, err = c.issue(in.ID, nil)
		return !issue.Work.Busy(), err
	})
	return issue, err
}

type numberRequest struct {
	OnRepository
	Number int32 `path:"number"`
}

func findIssue(c call, in *numberRequest) (Issue, error) {
	subject, err := c.OpenNamed(c.ctx, in.fullName(), in.Number)
	return c.show(subject), err
}

func importThread(c call, in *body[desk.Import]) (Issue, error) {
	if (in.Body.Text == "") == (in.Body.URL == "") {
		return Issue{}, triage.RefusalError("Give either text or url.")
	}
	return c.issue(c.Import(c.ctx, in.Body, workflow.ForNewReport))
}

type searchRequest struct {
	Query string `query:"q"`
	Sort  string `query:"sort" default:"rank" enum:"rank,newest,changed,reactions"`
	Paging
}

type searchResult struct {
	Page[Issue]
	Total int64 `json:"total" doc:"How many match, on all pages."`
}

func searchIssues(c call, in *searchRequest) (found searchResult, err error) {
	at, err := in.after(in.Sort)
	if err != nil {
		return found, err
	}
	page, err := c.Find(c.ctx, search.Search{Query: in.Query, Sort: in.Sort, Size: in.Limit + 1, AfterID: at.ID, AfterWeight: at.Weight})
	if err != nil {
		return found, err
	}
	rows := page.Rows
	if found.Total = page.Total; len(rows) > int(in.Limit) {
		rows = rows[:in.Limit]
		found.Next = cursor{in.Sort, rows[in.Limit-1].ID, rows[in.Limit-1].Weight}.String()
	}
	subjects, err := c.OpenAll(c.ctx, each(rows, func(row desk.Listed) int64 { return row.ID }))
	for _, row := range rows {
		if subjects[row.ID] != nil {
			found.Items = append(found.Items, c.show(*subjects[row.ID]))
		}
	}
	return found, err
}

type change struct {
	IssueID   int64     `json:"issue_id"`
	ChangedAt time.Time `json:"changed_at"`
	Issue     *Issue    `json:"issue,omitempty" doc:"As it now stands, unless it was deleted or is no longer yours to see."`
}

type changes struct {
	Items []change `json:"items"`
	Next  string   `json:"next" doc:"Where to go on from. It is there even when nothing has changed."`
}

type changesRequest struct {
	Paging
	Waiting
}

func listChanges(c call, in *changesRequest) (changes, error) {
	end, err := c.LastChange(c.ctx)
	at := cursor{Of: "changes", ID: end}
	if err == nil && in.Cursor != "now" {
		at, err = in.after(at.Of)
	}
	if err == nil && at.ID > end {
		err = huma.Error410Gone("The cursor lies past the feed's end, as after a restore from a backup. Start again with none.")
	}
	if err != nil {
		return changes{}, err
	}
	var entries []search.Change
	err = in.until(c.ctx, func() (_ bool, err error) {
		entries, err = c.ChangesAfter(c.ctx, at.ID, in.Limit)
		return len(entries) > 0, err
	})
	items := each(entries, func(e search.Change) change {
		if at.ID = e.Position; e.Subject == nil {
			return change{e.IssueID, e.ChangedAt, nil}
		}
		return change{e.IssueID, e.ChangedAt, new(c.show(*e.Subject))}
	})
	return changes{items, at.String()}, err
}
