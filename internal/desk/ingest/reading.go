package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// readFacts is a variable for the tests, since no report is known that panics it.
var readFacts = report.Read

// read fails only where a reader panics.
func read(t thread.Thread, bug store.Bug, provider string) (f report.Report, claims []claim.Claim, err error) {
	err = panics.Catch(func() error {
		f = readFacts(t, cmp.Or(bug.Corrections.Provider, provider))
		if f.Provider == "" && bug.Provider != "" { // An earlier import named the provider.
			f = readFacts(t, bug.Provider)
		}
		f, claims = bug.Corrections.Apply(f), claim.Read(t)
		return nil
	})
	return f, claims, err
}

// saveReading stores the facts and the search words, and reports whether a fact changed.
func saveReading(ctx context.Context, tx *store.Tx, issueID int64, t thread.Thread, f report.Report) (changed bool, err error) {
	before, err := tx.GetFactsDigest(ctx, issueID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, fmt.Errorf("loading the facts of issue %d: %w", issueID, err)
	}
	parts := append([]string{t.Title, f.Provider}, f.Resources...)
	for _, post := range t.Posts {
		parts = append(parts, post.Text)
	}
	row := store.SaveReadingParams{IssueID: issueID, Facts: f, Digest: digest(f), Words: store.Words(strings.Join(parts, "\n"))}
	if err := tx.SaveReading(ctx, row); err != nil {
		return false, fmt.Errorf("storing the facts of issue %d: %w", issueID, err)
	}
	return row.Digest != before, nil
}

// digest leaves out the wording and where the facts stand: a greeting added above them changes none.
func digest(f report.Report) string {
	var tree any
	text, _ := json.Marshal(f) // Facts can always be written as JSON.
	_ = json.Unmarshal(text, &tree)
	dropPlaces(tree)
	text, _ = json.Marshal(tree)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func dropPlaces(node any) {
	switch node := node.(type) {
	case map[string]any:
		delete(node, "place")
		delete(node, "places")
		delete(node, "prose")
		for _, child := range node {
			dropPlaces(child)
		}
	case []any:
		for _, child := range node {
			dropPlaces(child)
		}
	}
}
