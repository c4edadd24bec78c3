package triage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
)

// AddNote leaves a note that only those who are signed in can read.
func (h Actor) AddNote(ctx context.Context, text string) error {
	text, err := cleanNote(text)
	if err != nil || text == "" {
		return cmp.Or(err, Refuse("The note is empty."))
	}
	if err := h.Store.AddNote(ctx, store.AddNoteParams{BugID: h.BugID, Author: h.Name, Text: text}); err != nil {
		return fmt.Errorf("storing the note: %w", err)
	}
	return nil
}

// DeleteNote deletes one of the person's own notes.
func (h Actor) DeleteNote(ctx context.Context, id int64) error {
	deleted, err := h.Store.DeleteNote(ctx, store.DeleteNoteParams{ID: id, BugID: h.BugID, Author: h.Name})
	if err != nil || deleted == 0 {
		return cmp.Or(err, Refuse("That note is gone, or is somebody else's."))
	}
	return nil
}
