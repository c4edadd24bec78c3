package reproduce

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// atOnce bounds one job's concurrent runs and downloads. The runner has its own bound on cores and memory.
const atOnce = 4

func inParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range n {
		group.Go(func() error { return panics.Catch(func() error { return do(ctx, i) }) })
	}
	return group.Wait()
}

// sweep is the measuring of one scenario.
type sweep struct {
	*job
	sc scenario.Scenario

	mu    sync.Mutex
	cells map[string]verdict.Cell
	runs  map[string][]Judged
}

// measure fills res with the scenario's verdicts on the selected versions. first is a version worth starting from, or "".
func (j *job) measure(ctx context.Context, sc scenario.Scenario, first string, res *Result) error {
	s := &sweep{job: j, sc: sc, cells: map[string]verdict.Cell{}, runs: map[string][]Judged{}}
	want := j.opts.Versions
	bisecting := len(want.List) == 0 && !want.All && !want.Ends && !want.None
	var err error
	switch {
	case bisecting:
		err = s.bisect(ctx, first)
	case want.Ends && len(want.List) == 0:
		err = s.each(ctx, s.among(first, j.facts.ReportedVersion, j.newest()))
	default:
		err = s.each(ctx, j.selected)
	}
	if err == nil && j.opts.ProviderBinary != "" {
		err = s.each(ctx, []string{toolchain.LocalVersion})
	}
	if err == nil {
		err = s.repeatBoundaries(ctx)
	}
	if err != nil {
		return asInput(err)
	}
	res.Versions, res.Runs = s.strip(), nil
	if first == "" && !slices.ContainsFunc(res.Versions, func(c verdict.Cell) bool { return c.Measured }) && len(res.Versions) > 0 {
		return badInput("none of the versions can be run: %s", res.Versions[0].Reason)
	}
	for _, cell := range res.Versions {
		res.Runs = append(res.Runs, s.runs[cell.Version]...)
	}
	if bisecting {
		res.Versions = bisect.Infer(j.selected, res.Versions)
	}
	return nil
}

// among returns those of the versions that are selected, each once and in their order.
func (j *job) among(versions ...string) []string {
	var kept []string
	for _, v := range versions {
		if slices.Contains(j.selected, v) && !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func (s *sweep) bisect(ctx context.Context, first string) error {
	hints := s.among(slices.Concat(s.opts.Hints, s.facts.GoodVersions, []string{s.sc.UpgradeFrom()})...)
	// With no affected version known yet, look where one is likeliest, and then across the range.
	n := len(s.selected)
	starts := slices.Concat([]string{first, s.facts.ReportedVersion}, hints, []string{s.newest()})
	if first == "" || s.facts.ReportedVersion == "" {
		starts = append(starts, s.selected[n/2], s.selected[n/4], s.selected[3*n/4])
	}
	for _, v := range s.among(starts...) {
		cell, err := s.cell(ctx, v)
		if err != nil {
			return err
		}
		if cell.Kind == verdict.Affected {
			_, err := bisect.Search(ctx, bisect.Input{Versions: s.selected, Known: s.strip(), Hints: hints}, s.round)
			return err
		}
	}
	return nil
}

func (s *sweep) each(ctx context.Context, versions []string) error {
	_, err := s.round(ctx, versions)
	return err
}

// round makes one more attempt on each of the versions, side by side.
func (s *sweep) round(ctx context.Context, versions []string) ([]verdict.Cell, error) {
	cells := make([]verdict.Cell, len(versions))
	err := inParallel(ctx, len(versions), func(ctx context.Context, i int) (err error) {
		cells[i], err = s.cell(ctx, versions[i])
		return err
	})
	return cells, err
}

// cell makes one more attempt on a version.
func (s *sweep) cell(ctx context.Context, release string) (verdict.Cell, error) {
	s.mu.Lock()
	runs := s.runs[release]
	s.mu.Unlock()

	judged, err := s.run(ctx, s.sc, release, len(runs)+1)
	var cell verdict.Cell
	switch {
	case errors.Is(err, toolchain.ErrNoBuild) && release != toolchain.LocalVersion:
		cell = verdict.Cell{Version: release, Verdict: verdict.Verdict{Kind: verdict.Untestable, Reason: prose.Sentence(err.Error())}}
	case err != nil:
		return cell, err
	default:
		runs = append(runs, judged)
		verdicts := make([]verdict.Verdict, len(runs))
		for i, run := range runs {
			verdicts[i] = run.Verdict
		}
		cell = verdict.Merge(release, verdicts)
	}
	s.mu.Lock()
	s.cells[release], s.runs[release] = cell, runs
	s.mu.Unlock()

	message := release + ": " + string(cell.Kind)
	if len(runs) > 1 {
		message += " (repeated)"
	}
	s.tell(Progress{Stage: Measuring, Message: message, Cell: &cell})
	return cell, nil
}

// repeatBoundaries runs the first bad and the first good version a second time.
func (s *sweep) repeatBoundaries(ctx context.Context) error {
	strip := s.strip()
	bad := strip.Measured(verdict.Affected)
	if len(bad) == 0 {
		return nil
	}
	return s.each(ctx, slices.DeleteFunc([]string{bad[0], strip.Boundaries().FixedIn}, func(v string) bool { return v == "" }))
}

// strip returns the cells, oldest first and a local build last.
func (s *sweep) strip() verdict.Strip {
	s.mu.Lock()
	defer s.mu.Unlock()
	strip := verdict.Strip{}
	for _, cell := range s.cells {
		strip = append(strip, cell)
	}
	rank := func(c verdict.Cell) int { return min(0, version.Major(c.Version)) }
	slices.SortFunc(strip, func(a, b verdict.Cell) int { return cmp.Or(rank(b)-rank(a), version.Compare(a.Version, b.Version)) })
	return strip
}
