package githubsync

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
)

// maxUnwrapped bounds the requests that one sync spends on single Pulumi releases.
const maxUnwrapped = 25

var upgradeNote = regexp.MustCompile(`(?i)^(?:upgrade|update|bump) (?:\S+/)?terraform-provider-[\w-]+ ` +
	`(?:from \S+ )?to (v?\d+\.\d+\.\d+)(?:\s|$)`)

// fetchWrapped finds the Terraform provider's version in each release of a bridged
// Pulumi provider, the newest first: from the "upstream" submodule, or else from
// that release's own notes. It is never guessed from a neighbour.
func (s *syncRun) fetchWrapped(ctx context.Context) error {
	if !strings.HasPrefix(productOf(s.repository), "pulumi-") {
		return nil
	}
	releases, err := s.Store.ReleasesNotUnwrapped(ctx, s.repository.ID)
	if err != nil {
		return fmt.Errorf("listing the releases: %w", err)
	}
	slices.SortFunc(releases, func(a, b store.ReleasesNotUnwrappedRow) int { return version.Compare(b.Version, a.Version) })
	tags := map[string]map[string]string{"": {}}
	for _, r := range releases[:min(len(releases), maxUnwrapped)] {
		var upstream github.Submodule
		if upstream, err = s.GitHub.Submodule(ctx, s.repository.Name, "upstream", r.Tag); err == nil && tags[upstream.Repository] == nil {
			tags[upstream.Repository], err = s.GitHub.VersionsByCommit(ctx, upstream.Repository)
		}
		if err != nil {
			return err
		}
		wraps := tags[upstream.Repository][upstream.Commit]
		if wraps == "" {
			wraps = upgradedTo(r.Notes)
		}
		if err := s.Store.SetWrapped(ctx, store.SetWrappedParams{GithubID: r.GithubID, Wraps: wraps}); err != nil {
			return fmt.Errorf("storing what %s wraps: %w", r.Version, err)
		}
	}
	return nil
}

func upgradedTo(notes []string) (newest string) {
	for _, note := range notes {
		if m := upgradeNote.FindStringSubmatch(note); m != nil {
			if v, err := version.Parse(m[1]); err == nil && version.Less(newest, v) {
				newest = v
			}
		}
	}
	return newest
}
