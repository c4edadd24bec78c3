// Package triage is what a maintainer does at the desk: find an issue, read it,
// rule on it, and correct or redo its reproduction.
package triage

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// RefusalError is a request that cannot be met as it stands. Its text tells the
// person what to change.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }

// Refuse returns a RefusalError.
func Refuse(format string, args ...any) error { return RefusalError(fmt.Sprintf(format, args...)) }

// Actor is one person acting on one bug.
type Actor struct {
	Store *store.Store
	BugID int64
	// Name is who the timeline says did it.
	Name string
}

// act runs do on the locked bug, and derives what follows.
func (h Actor) act(ctx context.Context, do func(*store.Tx, store.Bug) error) error {
	return h.Store.InTx(ctx, func(tx *store.Tx) error {
		bug, err := tx.LockBug(ctx, h.BugID)
		if err != nil {
			return fmt.Errorf("loading bug %d: %w", h.BugID, err)
		}
		if err := do(tx, bug); err != nil {
			return err
		}
		_, err = work.Refresh(ctx, tx, h.BugID)
		return err
	})
}

func (h Actor) note(ctx context.Context, tx *store.Tx, event store.AddEventParams) error {
	event.BugID, event.Actor = h.BugID, h.Name
	if err := tx.AddEvent(ctx, event); err != nil {
		return fmt.Errorf("writing the timeline of bug %d: %w", h.BugID, err)
	}
	return nil
}

const maxNote = 2000

func cleanNote(note string) (string, error) {
	if note = strings.TrimSpace(thread.Clean(note)); utf8.RuneCountInString(note) > maxNote {
		return "", Refuse("The note is longer than the limit of %d characters.", maxNote)
	}
	return note, nil
}

// parseVersion reads a version that somebody typed.
func parseVersion(typed string) (string, error) {
	v, err := version.Parse(typed)
	if err != nil {
		return "", Refuse("%v.", err)
	}
	return v, nil
}

// Refusal returns an error whose words tell a person what to change as a RefusalError. It returns nil for nil.
func Refusal(err error) error {
	if err == nil {
		return nil
	}
	return RefusalError(prose.Sentence(err.Error()))
}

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
