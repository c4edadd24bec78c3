package bisect_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// world is a fake runner. Its truth has a letter for each version: x is
// affected, o not affected, u untestable, and - has no build.
type world struct {
	versions []string
	truth    string
	runs     []string
	rounds   int
}

func newWorld(truth string) *world {
	w := &world{}
	for major, line := range strings.Split(truth, "|") {
		for minor := range line {
			w.versions = append(w.versions, fmt.Sprintf("%d.%d.0", major+1, minor))
		}
		w.truth += line
	}
	return w
}

func (w *world) cell(i int) verdict.Cell {
	kind := map[byte]verdict.Kind{'x': verdict.Affected, 'o': verdict.NotAffected, 'u': verdict.Untestable,
		'-': verdict.Untestable}[w.truth[i]]
	return verdict.Cell{Version: w.versions[i], Verdict: verdict.Verdict{Kind: kind}, Measured: w.truth[i] != '-'}
}

func (w *world) measure(_ context.Context, versions []string) (cells []verdict.Cell, _ error) {
	w.runs, w.rounds = append(w.runs, versions...), w.rounds+1
	for _, v := range versions {
		cells = append(cells, w.cell(slices.Index(w.versions, v)))
	}
	return cells, nil
}

func (w *world) all() verdict.Strip {
	var strip verdict.Strip
	for i := range w.versions {
		strip = append(strip, w.cell(i))
	}
	return strip
}

func (w *world) search(t require.TestingT, reported int, hints ...string) verdict.Strip {
	strip, err := bisect.Search(context.Background(), bisect.Input{Versions: w.versions, Known: verdict.Strip{w.cell(reported)},
		Hints: hints}, w.measure)
	require.NoError(t, err)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(w.runs))), len(w.runs), "a version ran twice")
	require.NotContains(t, w.runs, w.versions[reported])
	return strip
}

func (w *world) requireInferencesTrue(t require.TestingT, strip verdict.Strip) {
	for _, c := range bisect.Infer(w.versions, strip) {
		if i := slices.Index(w.versions, c.Version); w.truth[i] != '-' {
			require.Equal(t, w.cell(i).Kind, c.Kind, c.Version)
		}
	}
}

func TestBothBoundariesAreNarrowedSideBySide(t *testing.T) {
	w := newWorld("uoooooooooxxxxxxxxxxxxxoooooooooo")
	require.Equal(t, w.all().Boundaries(), w.search(t, 16).Boundaries())
	require.Equal(t, 5, len(w.runs)-w.rounds, "the two ends, and four halvings of each boundary, go in pairs")
}

func TestSearchFindsWhatRunningEverythingFinds(t *testing.T) {
	for name, tc := range map[string]struct {
		truth string
		hints []string
	}{
		"one bad release":                {truth: "oooooooooxoooooooooo"},
		"always there":                   {truth: "xxxxxxxxxxxxxxxxxxxx"},
		"there since the argument":       {truth: "uuuuuuxxxxxxxxoooooo"},
		"good after an untestable start": {truth: "uuuuuuuuoxxxxxxxxxxx"},
		"fixed before an untestable end": {truth: "xxxxxxxxxxouuuuuuuuu"},
		"missing builds at the fix":      {truth: "ooxxxxxx---ooooooooo"},
		"untestable at the fix":          {truth: "ooxxxxxxuuuooooooooo"},
		"fixed amid untestable ones":     {truth: "xxxxuuuuouuuuuoooooo"},
		"broken again":                   {truth: "xxxxxxooooooxxxxxxxx"},
		"briefly fixed, as claimed":      {truth: "xxxxxxxxxxxxxoxxxxxx", hints: []string{"1.13.0"}},
		"a false claim":                  {truth: "oooxxxxxxxxxxxxooooo", hints: []string{"1.8.0", "9.0.0", "junk"}},
		"backported":                     {truth: "xxxxxxxxxxxxxo|xxoooooooooooo"},
		"backported, newest still bad":   {truth: "xxxxxxxxxxxxxo|xxxxxxxxxxxxxx"},
		"a single build":                 {truth: "x"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(tc.truth)
			strip := w.search(t, strings.Index(w.truth, "x"), tc.hints...)
			require.Equal(t, w.all().Boundaries(), strip.Boundaries())
			w.requireInferencesTrue(t, strip)
		})
	}
}

func TestEveryBugInTwentyBuildsTakesAboutHalf(t *testing.T) {
	total, searches := 0, 0
	for from := range 20 {
		for to := from + 1; to <= 20; to++ {
			for reported := from; reported < to; reported++ {
				w := newWorld(strings.Repeat("o", from) + strings.Repeat("x", to-from) + strings.Repeat("o", 20-to))
				strip := w.search(t, reported)
				require.Equal(t, w.all().Boundaries(), strip.Boundaries(), w.truth)
				require.LessOrEqual(t, len(strip), 11, w.truth)
				total, searches = total+len(strip), searches+1
			}
		}
	}
	require.LessOrEqual(t, float64(total)/float64(searches), 10.0)
}

func TestATrueClaimSettlesTheFixInTwoRuns(t *testing.T) {
	w := newWorld("x" + strings.Repeat("x", 136) + strings.Repeat("o", 263))
	strip := w.search(t, 0, "1.137.0")
	require.Equal(t, "1.137.0", strip.Boundaries().FixedIn)
	require.Equal(t, []string{"1.137.0", "1.399.0", "1.136.0"}, w.runs[:3])
}

func TestAPrereleaseDoesNotStandInForTheNewestRelease(t *testing.T) {
	w := newWorld(strings.Repeat("x", 98) + "ox")
	w.versions[99] = "1.99.0-beta1"
	require.Contains(t, w.search(t, 0).Measured(verdict.NotAffected), "1.98.0")
}

func TestOneBugAmongHoles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var truth []byte
		for _, part := range []struct {
			letter string
			least  int
		}{{"u", 0}, {"o", 0}, {"x", 1}, {"o", 0}, {"u", 0}} {
			truth = append(truth, strings.Repeat(part.letter, rapid.IntRange(part.least, 80).Draw(t, part.letter))...)
		}
		reported := rapid.IntRange(slices.Index(truth, 'x'), strings.LastIndex(string(truth), "x")).Draw(t, "reported")
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(truth)-1), 0, 20).Draw(t, "missing") {
			if i != reported {
				truth[i] = '-'
			}
		}
		w := newWorld(string(truth))
		hints := rapid.SliceOfN(rapid.SampledFrom(w.versions), 0, 2).Draw(t, "hints")
		strip := w.search(t, reported, hints...)

		require.Equal(t, w.all().Boundaries(), strip.Boundaries())
		w.requireInferencesTrue(t, strip)
		runs := len(slices.DeleteFunc(slices.Clone(strip), func(c verdict.Cell) bool { return !c.Measured }))
		// Two boundaries, the edge of the untestable end, and the probes.
		require.LessOrEqual(t, runs, 4*bits.Len(uint(len(truth)))+3+2*len(hints))
	})
}

func TestAnyHistoryGivesTrueCellsAndTightPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(rapid.StringMatching(`[xou|-]{0,40}x[xou|-]{0,40}`).Draw(t, "truth"))
		strip := w.search(t, strings.Index(w.truth, "x"))
		last := -1
		for _, c := range strip {
			i := slices.Index(w.versions, c.Version)
			require.Equal(t, w.cell(i), c)
			if !c.Measured {
				continue
			}
			if last >= 0 && slices.Contains([]string{"xo", "ox"}, string([]byte{w.truth[last], w.truth[i]})) {
				require.Empty(t, strings.Trim(w.truth[last+1:i], "-"), "a build lies between two results that differ")
			}
			last = i
		}
		if !strings.Contains(w.truth[:strings.LastIndex(w.truth, "x")], "o") {
			require.Empty(t, strip.Boundaries().IntroducedIn, "a bug that was always there is no regression")
		}
	})
}

func TestSearchKeepsItsCellsWhenMeasuringFails(t *testing.T) {
	w, broken := newWorld("ooxxoo"), errors.New("disk full")
	strip, err := bisect.Search(t.Context(), bisect.Input{Versions: w.versions, Known: verdict.Strip{w.cell(2)}},
		func(ctx context.Context, v []string) ([]verdict.Cell, error) {
			if w.rounds == 1 {
				return nil, broken
			}
			return w.measure(ctx, v)
		})
	require.ErrorIs(t, err, broken)
	require.Equal(t, verdict.Strip{w.cell(0), w.cell(2), w.cell(5)}, strip)

	_, err = bisect.Search(t.Context(), bisect.Input{Versions: w.versions, Known: verdict.Strip{w.cell(0)}}, w.measure)
	require.ErrorContains(t, err, "no version is known to be affected")
}

func TestInfer(t *testing.T) {
	// A dot is a version with no cell, and a capital an inferred one.
	for measured, want := range map[string]string{
		".o..o.x..x.": ".oOOo.xXXx.",
		"x.u.x":       "x.u.x",
		"x.-.x":       "xX-Xx",
		"o.|.ox":      "oOOox",
		"xo.|.o":      "xo..o",
	} {
		w := newWorld(measured)
		known := slices.DeleteFunc(w.all(), func(c verdict.Cell) bool { return c.Kind == "" })
		got := []byte(w.truth)
		for _, c := range bisect.Infer(w.versions, bisect.Infer(w.versions, known)) {
			if letter, ok := map[verdict.Kind]byte{verdict.Affected: 'X', verdict.NotAffected: 'O'}[c.Kind]; ok && !c.Measured {
				got[slices.Index(w.versions, c.Version)] = letter
			}
		}
		require.Equal(t, want, string(got))
	}

	w := newWorld("x.xu")
	flaky := verdict.Strip{w.cell(0), w.cell(2), w.cell(3)}
	flaky[2].Flaky = true
	require.Equal(t, flaky, bisect.Infer(w.versions, flaky))
}
