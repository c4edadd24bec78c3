package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

const changelog = "## 1.3.0 (May)\n\nBUG FIXES:\n\n* `acme_late` - too new\n\n## 1.1.0 (April)\n\n" +
	"ENHANCEMENTS:\n\n* `acme_box` - add `lid`\n\n" +
	"BUG FIXES:\n\n* `acme_box` - send `wall.size` ([#1](x))\n* Data Source: `acme_box` - read all\n\n" +
	"## 1.0.0 (March)\n\nBUG FIXES:\n\n* `acme_old` - old\n"

func TestOnlyADifferenceOnTheNamedArgumentCounts(t *testing.T) {
	fixes := readFixes(changelog, []string{"1.0.0", "1.2.0"})
	assert.Equal(t, []fix{
		{target{"acme_box", "1.0.0", "1.2.0"}, "`acme_box` - send `wall.size`"},
		{target{"", "1.0.0", "1.2.0"}, "Data Source: `acme_box` - read all"},
	}, fixes)

	cell := func(v string, kind verdict.Kind) verdict.Cell {
		return verdict.Cell{Version: v, Verdict: verdict.Verdict{Kind: kind}, Measured: true}
	}
	found := func(argument string, later verdict.Kind) probe.Survey {
		strip := verdict.Strip{cell("1.0.0", verdict.Affected), cell("1.2.0", later)}
		return probe.Survey{Findings: []probe.Finding{{Argument: argument, Versions: strip}}}
	}
	assert.Equal(t, symptom, fixes[0].in(found("wall.size", verdict.NotAffected)))
	assert.Equal(t, missed, fixes[0].in(found("wall.size", verdict.Affected)))
	assert.Equal(t, missed, fixes[0].in(found("lid", verdict.NotAffected)))
	assert.Equal(t, traffic, fixes[0].in(probe.Survey{Differences: []probe.Difference{{Arguments: []string{"wall.size"}}}}))
}

func FuzzReadFixes(f *testing.F) {
	f.Add(changelog)
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range readFixes(text, []string{"1.0.0", "1.2.0"}) {
			assert.Equal(t, "1.2.0", found.after)
		}
	})
}
