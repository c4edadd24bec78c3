package releases

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Release is what one version did to a provider's bugs.
type Release struct {
	Provider string `json:"provider"`
	Version  string `json:"version"`
	// Previous and Next are its neighbours by number.
	Previous  string     `json:"previous,omitempty"`
	Next      string     `json:"next,omitempty"`
	Published *time.Time `json:"published_at,omitempty"`
	// Waiting is set while no source has a build of it.
	Waiting bool `json:"waiting_for_build"`
	// Reproduced counts the bugs that some run has shown. Of those, Ran have been run
	// on this version, and Busy have not and are being worked on.
	Reproduced int `json:"reproduced"`
	Ran        int `json:"ran"`
	Busy       int `json:"busy"`
	// Effects holds the bugs that it changed, or should have.
	Effects map[fix.Effect][]Finding `json:"effects"`
	// ReadyToClose are the open issues with a verified fix in it or before it.
	ReadyToClose []Finding `json:"ready_to_close"`
}

// Finding is a bug with a sentence on why it is listed.
type Finding struct {
	Bug
	Sentence string `json:"sentence,omitempty"`
}

// Release surveys one version. One that nothing is known of is store.ErrNotFound.
func (s Scope) Release(ctx context.Context, text string) (Release, error) {
	v, err := version.Parse(text)
	if err != nil {
		return Release{}, store.ErrNotFound
	}
	inv, err := s.load(ctx, store.SurveyBugsParams{})
	if err != nil {
		return Release{}, err
	}
	at := slices.Index(inv.versions, v)
	if at < 0 {
		return Release{}, store.ErrNotFound
	}
	r := Release{
		Provider: s.Provider, Version: v, Published: inv.releases[v].PublishedAt, Effects: map[fix.Effect][]Finding{}, ReadyToClose: []Finding{},
	}
	if at > 0 {
		r.Previous = inv.versions[at-1]
	}
	if at+1 < len(inv.versions) {
		r.Next = inv.versions[at+1]
	}
	built := inv.releases[v].HasBuild
	for _, bug := range inv.bugs {
		known := bug.know()
		if effect, sentence := known.Release(v); effect != "" {
			r.Effects[effect] = append(r.Effects[effect], Finding{bug, sentence})
		}
		if bug.row.Queue == workflow.QueueReadyToClose && !bug.Closed && !version.Less(v, bug.row.FixedIn) {
			r.ReadyToClose = append(r.ReadyToClose, Finding{bug, known.Derive().Sentence})
		}
		if len(bug.row.Strip.Measured(verdict.Affected)) == 0 {
			continue
		}
		r.Reproduced++
		if cell, _ := bug.row.Strip.Cell(v); cell.Measured {
			r.Ran++
			built = built || cell.Evidence != record.Live
		} else if bug.row.Busy {
			r.Busy++
		}
	}
	r.Waiting = !built
	return r, nil
}

// Releases returns the provider's releases newest first, and how many bugs each version has.
func (s Scope) Releases(ctx context.Context) ([]store.Release, map[string]int64, error) {
	inv, err := s.load(ctx, store.SurveyBugsParams{Most: 1})
	if err != nil {
		return nil, nil, err
	}
	bugs, err := s.bugsByVersion(ctx)
	newestFirst := func(a, b store.Release) int { return version.Compare(b.Version, a.Version) }
	return slices.SortedFunc(maps.Values(inv.releases), newestFirst), bugs, err
}
