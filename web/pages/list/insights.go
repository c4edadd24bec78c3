package list

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// chart is a bar chart whose bars carry their own numbers.
type chart struct {
	Title, About, None string
	Bars               []bar
}

type bar struct {
	Label, URL string
	Count      int
	Tone       ui.Tone
}

// width is a bar's share of the longest.
func (c chart) width(b bar) string {
	longest := slices.MaxFunc(c.Bars, func(x, y bar) int { return x.Count - y.Count }).Count
	return fmt.Sprintf("%.1f%%", 100*float64(b.Count)/float64(max(longest, 1)))
}

func showInsights(c *ui.Request) error {
	provider := c.Field("provider")
	in, err := c.Desk.Insights(c.Ctx, provider)
	if err != nil {
		return err
	}
	find := func(qualifier string) string {
		if provider != "" {
			qualifier += " provider:" + provider
		}
		return ui.SearchURL(qualifier + " -is:ruled -outcome:not_a_bug_report")
	}
	charts := []chart{
		{Title: "Outcomes", About: "Of the reports that have one.", None: "No report has an outcome yet."},
		{Title: "Hot resources", About: "Reports, by the resource that each is most about.", None: "No report names a resource."},
		{"Time to a first outcome", "From a report's arrival here, waiting included.", "No report has an outcome yet.",
			histogram(in.ToOutcome, time.Minute, 5*time.Minute, 30*time.Minute, 4*time.Hour, day)},
		{"Time to a fix", "From an issue's opening to the release that fixes it, verified or claimed.",
			"This needs the dates of issues and releases, which come from GitHub.",
			histogram(in.ToFix, 7*day, 30*day, 90*day, 365*day)},
		{Title: "Why runs are inconclusive", About: "The commonest reasons.", None: "No report is inconclusive."},
	}
	for _, t := range in.Outcomes {
		l := ui.OutcomeLooks[verdict.Outcome(t.Name)]
		charts[0].Bars = append(charts[0].Bars, bar{l.Text, find("outcome:" + t.Name), t.Count, l.Tone})
	}
	for _, t := range in.Resources {
		charts[1].Bars = append(charts[1].Bars, bar{t.Name, find("about:" + t.Name), t.Count, ui.ToneAccent})
	}
	for _, t := range in.Obstacles {
		charts[4].Bars = append(charts[4].Bars, bar{t.Name, "", t.Count, ui.ToneAccent})
	}
	return c.Show(ui.Frame{Title: "Insights", Nav: "/insights"}, insightsPage(provider, in, charts))
}

const day = 24 * time.Hour

// histogram counts sorted durations up to each bound, and beyond the last.
func histogram(sorted []time.Duration, bounds ...time.Duration) []bar {
	if len(sorted) == 0 {
		return nil
	}
	var bars []bar
	from := "Under "
	for _, bound := range bounds {
		count, _ := slices.BinarySearch(sorted, bound)
		bars = append(bars, bar{Label: from + wholeUnits(bound), Count: count, Tone: ui.ToneAccent})
		from, sorted = wholeUnits(bound)+" to ", sorted[count:]
	}
	return append(bars, bar{Label: "Longer", Count: len(sorted), Tone: ui.ToneAccent})
}

func medianOf(count int, what string) string {
	if count == 0 {
		return "No " + what + " has its dates yet."
	}
	return "The median of " + ui.Counted(count, what) + "."
}

func median(sorted []time.Duration) string {
	if len(sorted) == 0 {
		return "Unknown"
	}
	return wholeUnits((sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2)
}

// wholeUnits gives a length of time in its largest unit, up to days.
func wholeUnits(d time.Duration) string {
	if d >= day {
		return ui.Counted(int(d/day), "day")
	}
	return strings.TrimSpace(humanize.RelTime(time.Time{}, time.Time{}.Add(max(d, time.Second)), "", ""))
}

func rate(in search.Insights) string {
	if in.Judged == 0 {
		return "Unknown"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(in.Reproduced)/float64(in.Judged))
}
