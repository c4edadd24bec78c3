package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) decisionRoutes() {
	const tag = "Triage"
	route(s, tag, operation{
		method: http.MethodPost, path: "/decisions", id: "decide", scope: access.Triage,
		summary: "Accept, snooze, assign, rule on or restore issues, or mark duplicates", about: "It applies to all the issues or to none.",
	}, s.decide)
	route(s, tag, operation{method: http.MethodGet, path: "/decisions", id: "list_decisions", scope: access.Triage, summary: "List the acts of triage, newest first"}, s.listDecisions)
	route(s, tag, operation{method: http.MethodPost, path: "/decisions/{decision}/undo", id: "undo_decision", scope: access.Triage, summary: "Take a decision back"},
		func(ctx context.Context, in *struct {
			ID int64 `path:"decision"`
		},
		) (*none, error) {
			return nil, triage.Undo(ctx, s.Store, callerOf(ctx).Name(), in.ID) // the scope includes private
		})
	route(s, tag, operation{method: http.MethodGet, path: "/issues/{id}/notes", id: "list_notes", scope: access.Triage, summary: "List the maintainers' notes"}, s.listNotes)
	action(s, operation{method: http.MethodPost, path: "/notes", id: "add_note", summary: "Leave a note for maintainers"},
		func(ctx context.Context, h triage.Hand, in newNote) error { return h.AddNote(ctx, in.Text) })
	route(s, tag, operation{method: http.MethodDelete, path: "/issues/{id}/notes/{note}", id: "delete_note", scope: access.Triage, summary: "Delete a note of your own"},
		func(ctx context.Context, in *struct {
			OnIssue
			Note int64 `path:"note"`
		},
		) (*reply[Issue], error) {
			return s.act(ctx, in.ID, func(h triage.Hand) error { return h.DeleteNote(ctx, in.Note) })
		})
}

type newDecision struct {
	Issues   []int64      `json:"issues" minItems:"1" maxItems:"200" doc:"Their ids."`
	Do       triage.Verb  `json:"do" enum:"accept,snooze,assign,rule,duplicate,restore"`
	Days     int          `json:"days,omitempty" doc:"For snooze."`
	Assignee string       `json:"assignee,omitempty" doc:"For assign. With none, it unassigns."`
	Ruling   store.Ruling `json:"ruling,omitempty" doc:"For rule: by_design, user_error, upstream or wont_fix."`
	Of       int64        `json:"of,omitempty" doc:"For duplicate: the id of the issue that they repeat."`
	Note     string       `json:"note,omitempty" doc:"For rule and duplicate."`
}

type decision struct {
	ID int64 `json:"id,omitempty" doc:"For undo_decision. Left out where nothing had to change."`
}

func (s *Server) decide(ctx context.Context, in *struct{ Body newDecision }) (*reply[decision], error) {
	d := triage.Decision{Do: in.Body.Do, Days: in.Body.Days, Assignee: in.Body.Assignee, Ruling: in.Body.Ruling, Note: in.Body.Note}
	if in.Body.Of != 0 {
		original, err := s.open(ctx, in.Body.Of)
		if err != nil {
			return nil, err
		}
		d.Of = &original
	}
	var subjects []triage.Subject
	for _, id := range in.Body.Issues {
		subject, err := s.open(ctx, id)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, subject)
	}
	id, err := triage.Decide(ctx, s.Store, callerOf(ctx).Name(), subjects, d)
	return answer(decision{id}, err)
}

type newNote struct {
	Text string `json:"text"`
}

type note struct {
	ID        int64     `json:"id"`
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

func (s *Server) listNotes(ctx context.Context, in *OnIssue) (*reply[list[note]], error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	notes, err := s.Store.NotesOfBug(ctx, subject.Bug.ID)
	return listed(notes, err, func(n store.Note) note { return note{n.ID, n.Author, n.Text, n.CreatedAt} })
}
