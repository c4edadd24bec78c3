package bisect

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCommitsAlwaysHoldsTheChangeInItsRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 9))
	for round := range 2000 {
		n := 2 + random.IntN(200)
		change, suspect, broken := 1+random.IntN(n-1), make([]bool, n), make([]bool, n)
		for at := range n {
			suspect[at], broken[at] = random.IntN(10) == 0, round%2 == 1 && random.IntN(8) == 0
		}
		tried, skips := map[int]bool{}, 0
		first, last, err := Commits(t.Context(), n, []func(int) bool{func(at int) bool { return suspect[at] }},
			func(_ context.Context, at int) (Side, error) {
				require.False(t, tried[at] || at == 0 || at == n-1, "a commit is tried once, and an end never")
				switch tried[at] = true; {
				case broken[at]:
					skips++
					return Neither, nil
				case at < change:
					return LikeOld, nil
				}
				return LikeNew, nil
			})
		require.NoError(t, err)
		require.True(t, first < change && change <= last)
		for at := first + 1; at < last && skips < mostSkips; at++ {
			require.True(t, broken[at], "a range holds only what cannot be tested")
		}
	}
}

func TestALoneSuspectTakesTwoTries(t *testing.T) {
	var tried []int
	first, last, err := Commits(t.Context(), 200, []func(int) bool{func(at int) bool { return at == 17 }},
		func(_ context.Context, at int) (Side, error) {
			tried = append(tried, at)
			return map[bool]Side{true: LikeOld, false: LikeNew}[at < 17], nil
		})
	require.NoError(t, err)
	require.Equal(t, []int{16, 17, 17, 16}, append([]int{first, last}, tried...))
}
