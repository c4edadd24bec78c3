package lab

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// sweep is the measuring of one scenario.
type sweep struct {
	*Bench
	sc     scenario.Scenario
	counts Counting

	mu    sync.Mutex
	cells verdict.Strip
	runs  map[string][]verdict.Judged
}

// Counting returns the verdicts that would count if those given were all. Progress tells of no other.
type Counting func(verdict.Strip) verdict.Strip

// Measure returns a scenario's verdicts on the selected versions, and the runs behind them. first is a version worth starting from, or "".
func (b *Bench) Measure(ctx context.Context, sc scenario.Scenario, first string, counts Counting) (verdict.Strip, []verdict.Judged, error) {
	s := &sweep{Bench: b, sc: sc, counts: counts, runs: map[string][]verdict.Judged{}}
	var err error
	switch want := b.opts.Versions; {
	case want.bisects():
		err = s.bisect(ctx, first)
	case want.Ends && len(want.List) == 0:
		err = s.each(ctx, s.among(first, b.Report.ReportedVersion, b.Newest()))
	default:
		err = s.each(ctx, b.selected)
	}
	if err == nil && b.opts.ProviderBinary != "" {
		err = s.each(ctx, []string{toolchain.LocalVersion})
	}
	if err == nil {
		err = s.repeatBoundaries(ctx)
	}
	if err != nil {
		return nil, nil, asInput(err)
	}
	var runs []verdict.Judged
	for _, cell := range s.cells {
		runs = append(runs, s.runs[cell.Version]...)
	}
	if first == "" && len(runs) == 0 && len(s.cells) > 0 {
		return nil, nil, BadInput("none of the versions can be run: %s", s.cells[0].Reason)
	}
	return s.cells, runs, nil
}

func (s *sweep) bisect(ctx context.Context, first string) error {
	named := slices.Concat(s.opts.Hints, s.Report.GoodVersions, []string{s.sc.UpgradeFrom()})
	hints := s.among(named...)
	// With no affected version known yet, look where one is likeliest, and then across the range.
	n := len(s.selected)
	starts := slices.Concat([]string{first, s.Report.ReportedVersion}, hints, []string{s.Newest()})
	if first == "" || s.Report.ReportedVersion == "" {
		starts = append(starts, s.selected[n/2], s.selected[n/4], s.selected[3*n/4])
	}
	for _, v := range s.among(starts...) {
		if cell, err := s.cell(ctx, v); err != nil {
			return err
		} else if cell.Kind == verdict.Affected {
			break
		}
	}
	if !s.cells.Shown() {
		return nil
	}
	if _, err := bisect.Search(ctx, bisect.Input{Versions: s.selected, Known: s.cells, Hints: hints}, s.round); err != nil {
		return err
	}
	return s.compileBoundaries(ctx, named)
}

// compileBoundaries narrows the boundaries that still hold releases with no build.
func (s *sweep) compileBoundaries(ctx context.Context, claimed []string) error {
	in := bisect.Input{Known: s.cells}
	for _, r := range s.allowed() {
		if in.Versions = append(in.Versions, r.Version); r.Compile {
			in.Unbuilt = append(in.Unbuilt, r.Version)
		}
	}
	if len(in.Unbuilt) == 0 {
		return nil
	}
	in.Suspects = append([][]string{claimed}, s.Source(s.sc.Provider).Suspects(ctx, s.sc.Symptom, in.Versions)...)
	_, err := bisect.Close(ctx, in, s.round)
	return err
}

// among returns those of the versions that are selected, each once and in their order.
func (b *Bench) among(versions ...string) []string {
	var kept []string
	for _, v := range versions {
		if slices.Contains(b.selected, v) && !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func (s *sweep) each(ctx context.Context, versions []string) error {
	_, err := s.round(ctx, versions)
	return err
}

// round makes one more attempt on each of the versions, side by side.
func (s *sweep) round(ctx context.Context, versions []string) ([]verdict.Cell, error) {
	cells := make([]verdict.Cell, len(versions))
	err := InParallel(ctx, len(versions), func(ctx context.Context, i int) (err error) {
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

	judged, err := s.Judge(ctx, s.sc, release, len(runs)+1)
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
	s.cells, s.runs[release] = s.cells.With(cell), runs
	told, _ := s.counts(s.cells).Cell(release)
	s.mu.Unlock()

	message := release + ": " + string(told.Kind)
	if len(runs) > 1 {
		message += " (repeated)"
	}
	s.tell(Progress{Stage: Measuring, Message: message, Cell: &told})
	return cell, nil
}

// repeatBoundaries runs the first bad and the first good version a second time.
func (s *sweep) repeatBoundaries(ctx context.Context) error {
	bad := s.cells.Measured(verdict.Affected)
	if len(bad) == 0 {
		return nil
	}
	return s.each(ctx, slices.DeleteFunc([]string{bad[0], s.cells.Boundaries().FixedIn}, func(v string) bool { return v == "" }))
}
