package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// RunKey digests all that makes two runs the same work. Where a build came from is no part of it.
func RunKey(run record.Run) string {
	builds := make([]string, 0, len(run.Others))
	for _, b := range run.Others {
		builds = append(builds, buildKey(b))
	}
	slices.Sort(builds)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, run.Scenario, buildKey(run.Engine), buildKey(run.Provider), builds, run.Attempt)))
}

func buildKey(b record.Build) string { return b.Name + "@" + b.Version + "#" + b.SHA256 }

// SaveRun appends a run with its verdict. by names who made a live record.
func (tx *Tx) SaveRun(ctx context.Context, bugID int64, run record.Run, v verdict.Verdict, by string) error {
	packed, baseID, err := tx.packRun(ctx, bugID, run)
	if err != nil {
		return fmt.Errorf("packing the run on %s: %w", run.Provider.Version, err)
	}
	id, err := tx.AddRun(ctx, AddRunParams{
		BugID: bugID, Scenario: run.Scenario, Version: run.Provider.Version, Attempt: int32(run.Attempt),
		Key: RunKey(run), Evidence: run.Evidence, Record: packed, BaseID: baseID, RecordedBy: by,
	})
	if err == nil {
		err = tx.SaveVerdict(ctx, SaveVerdictParams{RunID: id, Verdict: v})
	}
	if err != nil {
		return fmt.Errorf("storing the run on %s: %w", run.Provider.Version, err)
	}
	return nil
}

// RecallRun returns the bug's newest sandbox run that has want's scenario,
// builds and attempt, or ErrNotFound.
func (q *Queries) RecallRun(ctx context.Context, bugID int64, want record.Run) (id int64, run record.Run, err error) {
	id, err = q.FindRun(ctx, FindRunParams{BugID: bugID, Key: RunKey(want)})
	if err != nil {
		return 0, record.Run{}, fmt.Errorf("looking for an earlier run on %s: %w", want.Provider.Version, err)
	}
	run, err = q.LoadRun(ctx, bugID, id)
	return id, run, err
}

// LoadRun returns the record of one of the bug's runs.
func (q *Queries) LoadRun(ctx context.Context, bugID, runID int64) (record.Run, error) {
	packed, err := q.GetRunRecord(ctx, GetRunRecordParams{BugID: bugID, ID: runID})
	if err != nil {
		return record.Run{}, fmt.Errorf("loading run %d: %w", runID, err)
	}
	return unpackRun(packed.Record, packed.Base)
}

// DropRunsBefore deletes the runs from before that time on which no current verdict
// rests: those discarded, made anew, or of earlier scenarios. It returns how many.
func (s *Store) DropRunsBefore(ctx context.Context, before time.Time) (dropped int64, err error) {
	for after, more := int64(0), true; more && err == nil; {
		err = s.InTx(ctx, func(tx *Tx) error {
			ids, err := tx.LockIdleBugs(ctx, after)
			if more = len(ids) > 0; err != nil || !more {
				return err
			}
			after = ids[len(ids)-1]
			n, err := tx.DropOldRuns(ctx, DropOldRunsParams{BugIds: ids, Before: before})
			if dropped += n; err != nil || n == 0 {
				return err
			}
			return tx.DropUnusedRunBases(ctx, ids)
		})
	}
	if err != nil {
		return dropped, fmt.Errorf("dropping old runs: %w", err)
	}
	return dropped, nil
}

// packRun compresses a run with a similar earlier run of its scenario as the dictionary, or else stores it as such a base.
// Bases are not shared between bugs, so deleting a bug deletes its bases.
func (tx *Tx) packRun(ctx context.Context, bugID int64, run record.Run) (packed []byte, baseID *int64, err error) {
	plain, err := json.Marshal(run)
	if err != nil {
		return nil, nil, err
	}
	alone, err := compress(plain, nil)
	// A base outlives its first run, and a live record must be gone once it is dropped.
	if err != nil || run.Evidence == record.Live {
		return alone, nil, err
	}
	bases, err := tx.RunBases(ctx, RunBasesParams{BugID: bugID, Scenario: run.Scenario})
	if err != nil {
		return nil, nil, err
	}
	for _, base := range bases {
		dictionary, err := decompress(base.Content, nil)
		if err == nil {
			packed, err = compress(plain, dictionary)
		}
		if err != nil || len(packed) < len(alone)/2 {
			return packed, &base.ID, err
		}
	}
	id, err := tx.AddRunBase(ctx, AddRunBaseParams{BugID: bugID, Scenario: run.Scenario, Content: alone})
	if err == nil {
		packed, err = compress(plain, plain)
	}
	return packed, &id, err
}

func unpackRun(packed, base []byte) (run record.Run, err error) {
	var dictionary, plain []byte
	if base != nil {
		dictionary, err = decompress(base, nil)
	}
	if err == nil {
		plain, err = decompress(packed, dictionary)
	}
	if err == nil {
		err = json.Unmarshal(plain, &run)
	}
	if err != nil {
		return record.Run{}, fmt.Errorf("unpacking a stored run: %w", err)
	}
	return run, nil
}

// dictionaryID is arbitrary: a row says which base it has.
const dictionaryID = 1

func compress(plain, dictionary []byte) ([]byte, error) {
	// The window has to reach back over the dictionary, and costs its size in memory.
	window := zstd.MinWindowSize
	for window < len(plain)+len(dictionary) && window < 32<<20 {
		window *= 2
	}
	options := []zstd.EOption{zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithLowerEncoderMem(true)}
	if dictionary != nil {
		options = append(options, zstd.WithEncoderDictRaw(dictionaryID, dictionary))
	}
	encoder, err := zstd.NewWriter(nil, options...)
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(plain, nil), encoder.Close()
}

func decompress(packed, dictionary []byte) ([]byte, error) {
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1)}
	if dictionary != nil {
		options = append(options, zstd.WithDecoderDictRaw(dictionaryID, dictionary))
	}
	decoder, err := zstd.NewReader(nil, options...)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(packed, nil)
}
