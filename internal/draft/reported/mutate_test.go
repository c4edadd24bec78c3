package reported

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestShuffledReports cuts the examples up and joins the pieces at random, which
// reaches further into drafting than changing single bytes does.
func TestShuffledReports(t *testing.T) {
	all := examples(t)
	var reports [][]string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		reports = append(reports, strings.Split(all[name]["report"], "\n"))
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // a seeded test
	for range 150 {
		lines := slices.Clone(reports[random.IntN(len(reports))])
		for range 1 + random.IntN(5) {
			other, at := reports[random.IntN(len(reports))], random.IntN(len(lines))
			from := random.IntN(len(other))
			switch random.IntN(3) {
			case 0:
				lines = slices.Insert(lines, at, other[from:min(len(other), from+1+random.IntN(8))]...)
			case 1:
				lines[at] = lines[at][:random.IntN(len(lines[at])+1)]
			default:
				lines[at] += " " + other[from]
			}
		}
		checkDrafts(t, strings.Join(lines, "\n"))
	}
}
