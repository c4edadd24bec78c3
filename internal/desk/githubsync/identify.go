package githubsync

import (
	"cmp"
	"context"
	"errors"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// A standing says how far a description of a repository is believed.
type standing int

const (
	// mentioned is a delivery's word. It makes no new repository.
	mentioned standing = iota
	// reported is the word of a delivery that brings an issue.
	reported
	// asked is GitHub's answer of a moment ago.
	asked
)

var errUnfollowed = errors.New("the repository is not followed")

// identify returns the row of a repository, whose name and privacy it brings up to date.
func (w *writer) identify(ctx context.Context, r github.Repository, word standing) (store.Repository, error) {
	tx := w.tx
	rows, err := tx.FindRepositories(ctx, store.FindRepositoriesParams{GithubID: r.ID, Name: r.Name})
	if err != nil {
		return store.Repository{}, err
	}
	var own store.Repository
	if len(rows) > 0 && (rows[0].GithubID == nil || *rows[0].GithubID == r.ID) {
		own, rows = rows[0], rows[1:]
	}
	switch {
	case own.ID == 0 && word == mentioned:
		return own, errUnfollowed
	case word != asked && own.UpdatedAt != nil && r.UpdatedAt.Before(*own.UpdatedAt):
		return own, nil
	case word != asked && own.UpdatedAt != nil && r.UpdatedAt.Time.Equal(*own.UpdatedAt):
		r.Private = r.Private || own.Private // in doubt, show less
	}
	if word != asked && !w.trustsDeliveries {
		r.Private = r.Private || own.Private || own.GithubID == nil // A check finds out whether visitors can read it.
	}
	for _, namesake := range rows {
		if err := tx.SetRepositoryAside(ctx, namesake.ID); err != nil {
			return own, err
		}
	}
	if own.ID == 0 {
		if own, err = tx.EnsureRepository(ctx, r.Name); err != nil {
			return own, err
		}
	}
	if own.GithubID == nil {
		own.Provider = cmp.Or(own.Provider, github.ProviderOf(r.Name))
	}
	if word == asked || w.trustsDeliveries && own.GithubID == nil {
		if err := tx.SetRepositoryPrivacy(ctx, store.SetRepositoryPrivacyParams{ID: own.ID, Private: r.Private}); err != nil {
			return own, err
		}
	}
	return tx.SetRepositoryIdentity(ctx, store.SetRepositoryIdentityParams{
		ID: own.ID, Name: r.Name, GithubID: &r.ID, Private: r.Private, UpdatedAt: &r.UpdatedAt.Time, Provider: own.Provider,
	})
}
