package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/reprodesk/reprodesk/internal/record"
)

// packRun compresses a run against a base of its scenario that it resembles, or
// else makes it a base. Bases are never shared between bugs, so each goes with its own.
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
