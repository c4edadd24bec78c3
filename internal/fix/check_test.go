package fix_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func TestCompare(t *testing.T) {
	trial := func(kind verdict.Kind, c record.Command) fix.Trial {
		return fix.Trial{Cell: verdict.Cell{Verdict: verdict.Verdict{Kind: kind}},
			Run: record.Run{Steps: []record.Step{{Commands: []record.Command{c}}}}}
	}
	ran, failed := record.Command{}, record.Command{Failed: true}
	good, drifts, errs := trial(verdict.NotAffected, ran), trial(verdict.Affected, ran), trial(verdict.Affected, failed)
	otherError, crashes := trial(verdict.Untestable, failed), trial(verdict.Untestable, record.Command{Failed: true, Panic: "panic: x"})
	capped, other := otherError, good
	capped.Run.Stopped, other.Cell.Instead = "memory", scenario.PerpetualDiff
	for i, row := range []struct {
		release, local fix.Trial
		named          bool
		want           fix.Change
	}{
		{good, good, false, fix.StillGood},
		{good, good, true, fix.StillGood},
		{otherError, good, false, fix.StillGood},
		{other, other, false, fix.StillGood},
		{drifts, drifts, false, fix.StillAffected},
		{drifts, drifts, true, fix.NotFixed},
		{otherError, drifts, true, fix.NotFixed},
		{drifts, good, false, fix.NowFixed},
		{errs, other, true, fix.NowFixed},
		{good, drifts, false, fix.NewFailure},
		{good, other, false, fix.NewFailure},
		{good, otherError, false, fix.NewFailure},
		{drifts, otherError, false, fix.NewFailure},
		{errs, crashes, false, fix.NewFailure},
		{errs, otherError, true, fix.NotCompared},
		{good, capped, false, fix.NotCompared},
		{otherError, drifts, false, fix.NotCompared},
		{otherError, otherError, false, fix.NotCompared},
	} {
		got, _ := fix.Compare(row.release, row.local, row.named)
		require.Equal(t, row.want, got, "row %d", i)
	}
}
