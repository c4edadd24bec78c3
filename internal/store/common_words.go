package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

const (
	// CommonFrom is how many issues make a word common. The index finds that many in about 4 ms.
	CommonFrom = 10_000
	// manyReworded issues are worth making the sets anew, since each search for a common word reads their words.
	manyReworded = 300
)

// RenewCommonWords notes which issues have each word that about atLeast of them have, if much has changed since it last did.
// Searches find the same with or without it, only sooner.
func (s *Store) RenewCommonWords(ctx context.Context, atLeast int64) error {
	// In one snapshot, a change is either in the sets or stays among the reworded.
	err := pgx.BeginTxFunc(ctx, s.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, func(conn pgx.Tx) error {
		q := s.WithTx(conn)
		if reworded, err := q.CountReworded(ctx); err != nil || reworded < manyReworded {
			return err
		}
		if err := q.ForgetCommonWords(ctx); err != nil {
			return err
		}
		prefixes, err := q.CommonPrefixes(ctx, atLeast)
		for i := 0; i < len(prefixes) && err == nil; i++ {
			err = q.addCommonWord(ctx, WordsQuery(prefixes[i]))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("noting which issues have the common words: %w", err)
	}
	return nil
}

func (q *Queries) addCommonWord(ctx context.Context, term string) error {
	ids, err := q.IssuesWith(ctx, term)
	if err != nil {
		return err
	}
	return q.AddCommonWord(ctx, AddCommonWordParams{Term: term, Issues: setOf(ids)})
}

// withWords returns the issues that match a WordsQuery. It asks the index only for the terms that are not common.
func (q *Queries) withWords(ctx context.Context, words string) (idSet, error) {
	terms := strings.Split(words, allOf)
	common, err := q.CommonWords(ctx, CommonWordsParams{Terms: terms, Words: words})
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	if rare := slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(common.Terms, term) }); len(rare) > 0 {
		ids, err := q.IssuesWith(ctx, strings.Join(rare, allOf))
		if err != nil {
			return nil, err
		}
		common.Sets = append(common.Sets, setOf(ids))
	}
	found := idSet(common.Sets[0])
	for _, set := range common.Sets[1:] {
		found = found.and(set)
	}
	return found.with(common.Reworded, false).with(common.Matching, true), nil
}
