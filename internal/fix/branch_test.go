package fix_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func simulatedCell(release string, kind verdict.Kind) verdict.Cell {
	return verdict.Cell{Version: release, Measured: true, Verdict: verdict.Verdict{Kind: kind, Evidence: record.Simulated}}
}

func TestAFixOnABranchStandsUntilALaterReleaseHasRun(t *testing.T) {
	in := fix.Input{
		Strip:  verdict.Strip{simulatedCell("1.0.0", verdict.Affected)},
		Claims: []claim.Claim{{Kind: claim.Pending, Source: claim.Measured, Branch: "main", After: "1.0.0", Quote: "Fixed on main."}},
	}
	s := fix.Derive(in)
	require.Equal(t, []any{fix.Pending, "main", "Fixed on main."}, []any{s.Status, s.FixedOnBranch, s.Sentence})
	for kind, status := range map[verdict.Kind]fix.Status{verdict.Affected: fix.Affected, verdict.NotAffected: fix.Verified} {
		later := in
		later.Strip = in.Strip.With(simulatedCell("1.1.0", kind))
		s = fix.Derive(later)
		require.Equal(t, []any{status, ""}, []any{s.Status, s.FixedOnBranch})
	}
}

func TestABlameDoesNotConfirmTheSimulatorsOwnResult(t *testing.T) {
	s := fix.Derive(fix.Input{
		Strip:  verdict.Strip{simulatedCell("1.0.0", verdict.Affected), simulatedCell("1.1.0", verdict.NotAffected)},
		Claims: []claim.Claim{{Kind: claim.Fixed, Version: "1.1.0", Source: claim.Measured, Role: claim.Bot}},
	})
	require.Equal(t, []any{fix.Verified, false, ""}, []any{s.Status, s.ReadyToClose, s.Claimed})
}
