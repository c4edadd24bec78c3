package bisect

import (
	"context"
	"slices"
)

// Side says which end of a line of commits one of them behaves like.
type Side int

// The sides.
const (
	// Neither is for a commit that does not compile, or gives no verdict.
	Neither Side = iota
	LikeOld
	LikeNew
)

// mostSkips ends a search among commits of which hardly any can be tested, since each costs a compile.
const mostSkips = 10

// Commits narrows a line of n commits, whose first is taken to be LikeOld and whose last LikeNew. It returns the last one
// known to be LikeOld and the first known to be LikeNew. They are neighbours unless the commits between them could not be tested.
//
// suspects are tests of whether a commit is likely to have made the change, the narrowest first. The commits that pass one are
// bisected among themselves, and the one that is left is compared with its parent, before the next test has its turn.
func Commits(ctx context.Context, n int, suspects []func(int) bool, try func(context.Context, int) (Side, error)) (int, int, error) {
	s := span{last: n - 1}
	for _, suspect := range append(slices.Clone(suspects), func(int) bool { return true }) {
		for at := s.next(suspect); at > 0 && len(s.skipped) < mostSkips; at = s.next(suspect) {
			side, err := try(ctx, at)
			if err != nil {
				return 0, 0, err
			}
			switch side {
			case LikeOld:
				s.first = at
			case LikeNew:
				s.last = at
			case Neither:
				s.skipped = append(s.skipped, at)
			}
		}
	}
	return s.first, s.last, nil
}

// span is the part of the line in which the change lies.
type span struct {
	first, last int
	skipped     []int
}

// next returns the commit to try, or 0. Broken commits come in runs, so it takes the middle of the longest stretch that has none.
func (s span) next(suspect func(int) bool) int {
	var stretch, longest []int
	for at := s.first + 1; at < s.last; at++ {
		if slices.Contains(s.skipped, at) {
			stretch = nil
		} else if suspect(at) {
			if stretch = append(stretch, at); len(stretch) > len(longest) {
				longest = stretch
			}
		}
	}
	switch parent := s.last - 1; {
	case len(longest) > 0:
		return longest[len(longest)/2]
	case suspect(s.last) && parent > s.first && !slices.Contains(s.skipped, parent):
		return parent
	}
	return 0
}
