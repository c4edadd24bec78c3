package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) noteRoutes() {
	const tag = "Triage"
	route(s, tag, operation{method: http.MethodGet, path: "/issues/{id}/notes", id: "list_notes", scope: access.Triage, summary: "List the maintainers' notes"}, s.listNotes)
	action(s, operation{method: http.MethodPost, path: "/notes", id: "add_note", summary: "Leave a note for maintainers"},
		func(ctx context.Context, h triage.Actor, in newNote) error { return h.AddNote(ctx, in.Text) })
	route(s, tag, operation{method: http.MethodDelete, path: "/issues/{id}/notes/{note}", id: "delete_note", scope: access.Triage, summary: "Delete a note of your own"},
		func(ctx context.Context, in *struct {
			OnIssue
			Note int64 `path:"note"`
		},
		) (*reply[Issue], error) {
			return s.act(ctx, in.ID, func(h triage.Actor) error { return h.DeleteNote(ctx, in.Note) })
		})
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
