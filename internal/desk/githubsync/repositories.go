package githubsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Settings are what an admin chooses for a repository.
type Settings struct {
	// Provider is empty where each thread should say.
	Provider string        `json:"provider,omitempty" doc:"Left out where each thread says."`
	Engine   record.Engine `json:"engine,omitempty"`
	// Floor is empty for the major version before the newest.
	Floor string `json:"version_floor,omitempty" doc:"The oldest version that is run unasked."`
	// ModelReadsPrivate lets a model be asked about the issues of a private repository.
	ModelReadsPrivate bool `json:"model_reads_private,omitempty" doc:"Whether its issues are sent to the model even while it is private."`
}

// SettingsOf returns a repository's settings.
func SettingsOf(r store.Repository) Settings {
	return Settings{r.Provider, r.Engine, r.VersionFloor, r.ModelReadsPrivate}
}

// Checked returns the settings in their canonical spelling.
func (s Settings) Checked() (Settings, error) {
	var err error
	if s.Provider = strings.TrimSpace(s.Provider); s.Provider != "" {
		if s.Provider, err = scenario.ParseProvider(s.Provider); err != nil {
			return s, err
		}
	}
	if s.Floor = strings.TrimSpace(s.Floor); s.Floor != "" {
		if s.Floor, err = version.Parse(s.Floor); err != nil {
			return s, err
		}
	}
	if s.Engine != "" && s.Engine != record.Tofu && s.Engine != record.Terraform {
		return s, fmt.Errorf("%.40q is no engine: choose tofu or terraform", s.Engine)
	}
	return s, nil
}

// Add looks a repository up on GitHub, and has it synced from now on. Settings
// that are left empty stay as they are.
func (f *Syncer) Add(ctx context.Context, name string, s Settings) (repository store.Repository, err error) {
	if s, err = s.Checked(); err != nil {
		return repository, err
	}
	if name, err = f.GitHub.ParseRepository(name); err != nil {
		return repository, err
	}
	found, err := f.GitHub.Repository(ctx, name)
	if err != nil {
		return repository, err
	}
	err = f.write(ctx, func(tx *store.Tx) error {
		if repository, err = (&writer{tx: tx}).identify(ctx, found, asked); err != nil {
			return err
		}
		s = Settings{
			cmp.Or(s.Provider, repository.Provider), cmp.Or(s.Engine, repository.Engine), cmp.Or(s.Floor, repository.VersionFloor),
			s.ModelReadsPrivate || repository.ModelReadsPrivate,
		}
		if repository, err = configure(ctx, tx, repository, s); err != nil {
			return err
		}
		_, err = tx.EnsureSync(ctx, repository.ID)
		return err
	})
	if err != nil {
		return repository, fmt.Errorf("adding %s: %w", name, err)
	}
	return repository, nil
}

// Configure replaces a repository's settings.
func (f *Syncer) Configure(ctx context.Context, repositoryID int64, s Settings) error {
	s, err := s.Checked()
	if err != nil {
		return triage.Refusal(err)
	}
	return f.write(ctx, func(tx *store.Tx) error {
		repository, err := tx.GetRepository(ctx, repositoryID)
		if err == nil {
			_, err = configure(ctx, tx, repository, s)
		}
		return err
	})
}

func configure(ctx context.Context, tx *store.Tx, before store.Repository, s Settings) (store.Repository, error) {
	after := before
	after.Provider, after.Engine, after.VersionFloor = s.Provider, cmp.Or(s.Engine, before.Engine), s.Floor
	err := tx.SetRepositorySettings(ctx, store.SetRepositorySettingsParams{
		ID: after.ID, Provider: after.Provider, Engine: after.Engine, VersionFloor: after.VersionFloor, ModelReadsPrivate: s.ModelReadsPrivate,
	})
	if err != nil || after.Provider == before.Provider {
		return after, err
	}
	ids, err := tx.MarkRepositoryUnread(ctx, after.ID) // The facts depend on the provider.
	if err != nil {
		return after, err
	}
	return after, readLater(ctx, tx, ids, true)
}

// Remove deletes the desk's copy of a repository, with its bugs, runs and deliveries.
func (f *Syncer) Remove(ctx context.Context, repositoryID int64) error {
	return f.write(ctx, func(tx *store.Tx) error {
		repository, err := tx.GetRepository(ctx, repositoryID)
		if err == nil && repository.GithubID != nil {
			err = tx.DeleteDeliveriesQuoting(ctx, quote(aRepository, *repository.GithubID))
		}
		if err == nil {
			err = tx.KeepPublications(ctx, repositoryID)
		}
		if err != nil {
			return err
		}
		return tx.DeleteRepository(ctx, repositoryID)
	})
}

// A standing says where a description of a repository came from, and so how far it is trusted.
type standing int

const (
	// mentioned comes from a delivery, and does not add a repository.
	mentioned standing = iota
	// reported comes from a delivery that brings an issue.
	reported
	// asked comes from GitHub's answer to our own request.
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
		r.Private = r.Private || own.Private // With equal times we cannot tell which is newer, so it stays private.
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
