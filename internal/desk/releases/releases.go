// Package releases looks at all of a provider's bugs at once: across its versions,
// in one release, and between two. It only reads, and leaves out ruled bugs and
// those of which nothing is known but their report.
package releases

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Scope is one provider as one viewer may see it.
type Scope struct {
	Store    *store.Store
	Provider string
	Audience workflow.Audience
}

// Issues counts the provider's issues. With none, it returns store.ErrNotFound.
func (s Scope) Issues(ctx context.Context) (int64, error) {
	if canonical, _ := scenario.ParseProvider(s.Provider); canonical != s.Provider || canonical == "" {
		return 0, store.ErrNotFound
	}
	count, err := s.Store.TallyIssues(ctx, store.TallyIssuesParams{Provider: s.Provider, Audience: s.Audience})
	if err == nil && count == 0 {
		err = store.ErrNotFound
	}
	return count, err
}

// Bug is a bug under one of its issues: the first open one, if any is.
type Bug struct {
	IssueID   int64         `json:"issue_id"`
	Number    int32         `json:"number,omitempty"`
	Title     string        `json:"title"`
	Closed    bool          `json:"closed"`
	Symptom   scenario.Kind `json:"symptom,omitempty"`
	Resources []string      `json:"resources"`
	Status    fix.Status    `json:"fix_status"`

	row *store.SurveyBugsRow
	in  *fix.Input
}

// know is called once for each bug, and its result is not kept: that of thousands takes hundreds of megabytes.
func (b Bug) know() fix.Knowledge { return fix.Know(*b.in) }

// inventory is what every survey starts from.
type inventory struct {
	issues   int64
	bugs     []Bug
	releases map[string]store.Release
	// versions are the releases, and all that these bugs were run on, oldest first.
	versions []string
}

// load returns store.ErrNotFound for a provider with no visible issue.
func (s Scope) load(ctx context.Context, which store.SurveyBugsParams) (inventory, error) {
	inv := inventory{releases: map[string]store.Release{}}
	var err error
	if inv.issues, err = s.Issues(ctx); err != nil {
		return inv, err
	}
	releases, err := s.Store.ReleasesOfProvider(ctx, s.Provider)
	if err != nil {
		return inv, err
	}
	base, seen := fix.Input{Provider: s.Provider, Published: map[string]time.Time{}}, map[string]bool{}
	for _, r := range releases {
		inv.releases[r.Version], seen[r.Version], base.Releases = r, true, append(base.Releases, r.Version)
		if r.Withdrawn {
			base.Withdrawn = append(base.Withdrawn, r.Version)
		}
		if r.PublishedAt != nil {
			base.Published[r.Version] = *r.PublishedAt
		}
	}
	inv.versions = slices.Clone(base.Releases)
	which.Provider, which.Audience = s.Provider, s.Audience
	rows, err := s.Store.SurveyBugs(ctx, which)
	if err != nil {
		return inv, err
	}
	for i := range rows {
		row, in := &rows[i], base
		in.Strip, in.Reported = row.Strip, row.ReportedVersion
		if err := json.Unmarshal(row.Claims, &in.Claims); err != nil {
			return inv, fmt.Errorf("reading the claims on bug %d: %w", row.ID, err)
		}
		for _, v := range append(versionsOf(row.Strip), claim.FixedIn(in.Claims, s.Provider)) {
			if !seen[v] && v != "" {
				seen[v], inv.versions = true, append(inv.versions, v)
			}
		}
		inv.bugs = append(inv.bugs, Bug{
			IssueID: row.IssueID, Number: row.Number, Title: row.Title, Closed: row.Closed,
			Symptom: row.Symptom, Resources: row.Resources, Status: row.FixStatus, row: row, in: &in,
		})
	}
	inv.versions = version.Sorted(inv.versions)
	return inv, nil
}

func versionsOf(strip verdict.Strip) []string {
	versions := make([]string, len(strip))
	for i, c := range strip {
		versions[i] = c.Version
	}
	return versions
}

// newest returns the newest version that is no pre-release, or "". Where releases
// are listed, a number that somebody merely named is none.
func (inv inventory) newest() string {
	for _, v := range slices.Backward(inv.versions) {
		if _, listed := inv.releases[v]; !version.IsPrerelease(v) && (listed || len(inv.releases) == 0) {
			return v
		}
	}
	return ""
}

func (s Scope) bugsByVersion(ctx context.Context) (map[string]int64, error) {
	counts, err := s.Store.SurveyAffected(ctx, store.SurveyAffectedParams{Provider: s.Provider, Audience: s.Audience})
	if err != nil {
		return nil, fmt.Errorf("counting the bugs of %s: %w", s.Provider, err)
	}
	bugs := map[string]int64{}
	for _, c := range counts {
		bugs[c.Version] = c.Bugs
	}
	return bugs, nil
}
