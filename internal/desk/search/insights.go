package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	// MaxInsight is how many of the newest bugs the insights count.
	MaxInsight = 20000
	// MaxTimed is how many of the newest with an outcome, or with a fix, they time.
	MaxTimed = 1000
)

// Tally is how often one thing occurs.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Insights sum up the bug reports that have no ruling.
type Insights struct {
	// Bugs counts them all, Judged those with an outcome, and Reproduced those that were.
	Bugs, Judged, Reproduced int
	// These are the commonest first.
	Outcomes, Resources, Obstacles []Tally
	// ToOutcome runs from an issue's arrival here to its first outcome. ToFix runs from its
	// opening to the release with the fix, where GitHub gave both dates. Both are sorted.
	ToOutcome, ToFix []time.Duration
}

// Insights returns the insights into one provider, or with none into all.
func (x Index) Insights(ctx context.Context, provider string) (Insights, error) {
	if address, err := scenario.ParseProvider(provider); err == nil {
		provider = address
	}
	timed := store.SecondsToOutcomeParams{Provider: thread.Clean(provider), Audience: x.audience, Most: MaxTimed}
	toOutcome, errOutcome := x.store.SecondsToOutcome(ctx, timed)
	toFix, errFix := x.store.SecondsToFix(ctx, store.SecondsToFixParams(timed))
	rows, err := x.store.InsightCounts(ctx, store.InsightCountsParams{Provider: timed.Provider, Audience: x.audience, Most: MaxInsight})
	if err := cmp.Or(errOutcome, errFix, err); err != nil {
		return Insights{}, fmt.Errorf("summing up the bugs: %w", err)
	}
	in := Insights{ToOutcome: durations(toOutcome), ToFix: durations(toFix)}
	outcomes, resources, reasons := map[string]int{}, map[string]int{}, map[string]int{}
	for _, row := range rows {
		reports := int(row.Reports)
		in.Bugs += reports
		outcomes[row.Outcome] += reports
		resources[row.Resource] += reports
		reasons[row.Reason] += reports
	}
	obstacles := map[string]int{}
	for reason, count := range reasons {
		obstacles[obstacle(reason)] += count
	}
	in.Judged, in.Reproduced = in.Bugs-outcomes[""], outcomes[string(verdict.Reproduced)]
	in.Outcomes, in.Resources, in.Obstacles = commonest(outcomes), commonest(resources), commonest(obstacles)
	return in, nil
}

func durations(seconds []float64) (all []time.Duration) {
	for _, s := range seconds {
		all = append(all, time.Duration(s*float64(time.Second)))
	}
	return all
}

var (
	// noVerdict is a first sentence that only says what the outcome does.
	noVerdict = regexp.MustCompile(`^[^:]{0,80}gives (no|a) verdict\. `)
	clauseEnd = regexp.MustCompile(`[.:] |\.$`)
)

// obstacle cuts a reason down to its cause, with versions and names masked, so that like ones count together.
func obstacle(reason string) string {
	reason = noVerdict.ReplaceAllString(reason, "")
	if end := clauseEnd.FindStringIndex(reason); end != nil {
		reason = reason[:end[0]]
	}
	return strings.ReplaceAll(" "+scenario.Normalize(reason), " _", " …")[1:]
}

func commonest(counts map[string]int) []Tally {
	const most = 8
	delete(counts, "")
	var all []Tally
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, Tally{name, counts[name]})
	}
	slices.SortStableFunc(all, func(a, b Tally) int { return cmp.Compare(b.Count, a.Count) })
	return all[:min(len(all), most)]
}

// Counts says how many issues there are, and where they stand.
type Counts struct {
	All, Mine, Accepted, Snoozed int64
	// Queues leaves out the accepted and the snoozed, as a search for queue: does.
	Queues    map[workflow.Queue]int64
	Providers map[string]int64
}

// Count counts the issues. Mine are those assigned to the reader.
func (x Index) Count(ctx context.Context) (Counts, error) {
	rows, err := x.store.CountIssues(ctx, store.CountIssuesParams{Audience: x.audience, Viewer: x.reader})
	if err != nil {
		return Counts{}, fmt.Errorf("counting the issues: %w", err)
	}
	c := Counts{Queues: map[workflow.Queue]int64{}, Providers: map[string]int64{}}
	for _, row := range rows {
		c.All += row.Issues
		c.Providers[row.Provider] += row.Issues
		if row.Mine {
			c.Mine += row.Issues
		}
		if row.Accepted {
			c.Accepted += row.Issues
		}
		if row.Snoozed {
			c.Snoozed += row.Issues
		}
		if !row.Accepted && !row.Snoozed {
			c.Queues[row.Queue] += row.Issues
		}
	}
	delete(c.Providers, "")
	return c, nil
}

// CountWork counts the issues whose job runs, waits or has failed.
func (x Index) CountWork(ctx context.Context) (store.CountWorkRow, error) {
	return x.store.CountWork(ctx, x.audience)
}

// NoteVisit returns when the reader's last visit ended. For a visitor that is now.
func (x Index) NoteVisit(ctx context.Context) (time.Time, error) {
	if x.reader == "" {
		return time.Now(), nil
	}
	return x.store.NoteVisit(ctx, x.reader)
}
