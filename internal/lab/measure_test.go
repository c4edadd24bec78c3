package lab

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPanicBesideOtherRunsFailsOnlyTheJob(t *testing.T) {
	err := InParallel(t.Context(), 2, func(context.Context, int) error { panic("unforeseen") })
	require.ErrorContains(t, err, "a fault in Reprodesk itself (see the log): unforeseen")
	require.NotErrorIs(t, err, ErrBadInput)
}
