package ingest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// ErrBadCorrection marks a correction that cannot be right.
var ErrBadCorrection = errors.New("that is no correction")

var resourceType = regexp.MustCompile(`^[a-z][a-z0-9_]{0,120}$`)

// Correct replaces a person's corrections to an issue's facts, and reads the issue
// again. They are laid over every later reading too.
func Correct(ctx context.Context, s *store.Store, issueID int64, name string, c report.Corrections) error {
	c, err := checked(c)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadCorrection, err)
	}
	return s.InTx(ctx, func(tx *store.Tx) error {
		issue, err := tx.LockIssue(ctx, issueID)
		if err != nil {
			return fmt.Errorf("loading issue %d: %w", issueID, err)
		}
		bug, err := bugOf(ctx, tx, issue)
		if err != nil || bug.Corrections == c {
			return err
		}
		words := strings.Fields(fmt.Sprintln(c.Provider, c.ReportedVersion, c.UpgradeFrom, c.Resource, c.Symptom))
		if err = tx.SetCorrections(ctx, store.SetCorrectionsParams{ID: bug.ID, Corrections: c}); err == nil {
			err = tx.AddEvent(ctx, store.AddEventParams{
				BugID: bug.ID, Kind: workflow.EventTriage, Actor: name, Value: "Corrected the facts", Text: strings.Join(words, ", "),
			})
		}
		if err != nil {
			return fmt.Errorf("correcting issue %d: %w", issueID, err)
		}
		_, err = Refresh(ctx, tx, issueID, Options{Priority: workflow.ForPerson})
		return err
	})
}

// checked returns the corrections in their canonical spelling.
func checked(c report.Corrections) (report.Corrections, error) {
	for field, parse := range map[*string]func(string) (string, error){
		&c.Provider: scenario.ParseProvider, &c.ReportedVersion: version.Parse, &c.UpgradeFrom: version.Parse,
	} {
		if *field = strings.TrimSpace(*field); *field == "" {
			continue
		}
		var err error
		if *field, err = parse(*field); err != nil {
			return c, err
		}
	}
	if c.Resource = strings.TrimSpace(c.Resource); c.Resource != "" && !resourceType.MatchString(c.Resource) {
		return c, fmt.Errorf("%.60q is not a resource type: write it like random_password", c.Resource)
	}
	if c.Symptom != "" && !slices.Contains(scenario.Kinds(), c.Symptom) {
		return c, fmt.Errorf("the symptom must be one of %v", scenario.Kinds())
	}
	return c, nil
}
