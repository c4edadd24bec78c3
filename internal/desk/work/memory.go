package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// memory is a lab.Memory of one bug's stored runs, and of those that the
// job has made and not yet stored.
type memory struct {
	store *store.Store
	bugID int64
	// used are the runs behind the job's verdicts. Those not Recalled are new.
	used []verdict.Judged
}

// Recall passes over a run that a changed simulator rule touches, and one that
// was cut short, which may have been the machine's load.
func (m *memory) Recall(ctx context.Context, want record.Run) (record.Run, bool, error) {
	if at := m.index(want); at >= 0 {
		return m.used[at].Run, true, nil
	}
	_, run, err := m.store.RecallRun(ctx, m.bugID, want)
	if errors.Is(err, store.ErrNotFound) {
		return record.Run{}, false, nil
	}
	return run, err == nil && run.Stopped == "" && runner.Fresh(run), err
}

func (m *memory) index(run record.Run) int {
	key := store.RunKey(run)
	return slices.IndexFunc(m.used, func(j verdict.Judged) bool { return store.RunKey(j.Run) == key })
}

func (m *memory) learn(runs []verdict.Judged) {
	for _, judged := range runs {
		if at := m.index(judged.Run); at >= 0 {
			m.used[at].Verdict = judged.Verdict
		} else {
			m.used = append(m.used, judged)
		}
	}
}

// stale returns the measured versions whose newest run a changed simulator rule touches.
func (m *memory) stale(ctx context.Context, scenario string, measured verdict.Strip) ([]string, error) {
	rows, err := m.store.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: m.bugID, Scenario: scenario})
	if err != nil {
		return nil, fmt.Errorf("loading the runs of bug %d: %w", m.bugID, err)
	}
	seen := map[string]bool{}
	for _, judged := range m.used {
		seen[judged.Run.Provider.Version] = true
	}
	var versions []string
	for _, row := range slices.Backward(rows) {
		if _, counts := measured.Cell(row.Version); !counts || seen[row.Version] || row.Evidence != record.Simulated {
			continue
		}
		seen[row.Version] = true
		run, err := m.store.LoadRun(ctx, m.bugID, row.ID)
		if err != nil {
			return nil, err
		}
		if !runner.Fresh(run) {
			versions = append(versions, row.Version)
		}
	}
	return versions, nil
}

// save appends the new runs. A recalled one gets its verdict again, as the rules that judge may have changed.
func (m *memory) save(ctx context.Context, tx *store.Tx) error {
	for _, judged := range m.used {
		var err error
		if judged.Recalled {
			err = tx.RejudgeRun(ctx, store.RejudgeRunParams{BugID: m.bugID, Key: store.RunKey(judged.Run), Verdict: judged.Verdict})
		} else {
			err = tx.SaveRun(ctx, m.bugID, judged.Run, judged.Verdict, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
