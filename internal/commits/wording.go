package commits

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Headline says in a few words what the build does to the bug, such as "Fixes #12". It is "" where the build
// changes nothing and nobody says that it does.
func (c Checked) Headline() string {
	switch c.Change {
	case fix.NowFixed:
		if c.Instead != "" {
			return "Leaves another symptom in place of " + c.Name
		} else if c.Evidence == record.Simulated {
			return "Fixes " + c.Name + " (simulated)"
		}
		return "Fixes " + c.Name
	case fix.NotFixed:
		return "Does not fix " + c.Name
	case fix.NewFailure:
		if c.Verdict == verdict.Affected {
			return "Brings back " + c.Name
		}
		return "Breaks the scenario of " + c.Name
	case fix.NotCompared, fix.StillGood, fix.StillAffected:
	}
	if c.Named {
		return "Is not shown to fix " + c.Name
	}
	return ""
}

// IsNew reports whether a finding shows on the head, and not on the base.
func IsNew(f probe.Finding, base, head string) bool {
	affected := f.Versions.Measured(verdict.Affected)
	return slices.Contains(affected, head) && !slices.Contains(affected, base)
}

// NewFindings returns the sentences of the probes' findings that only the head has.
func (c Comparison) NewFindings() (sentences []string) {
	for _, p := range c.Probes {
		for _, f := range p.Findings {
			if IsNew(f, c.Base, c.Head) {
				sentences = append(sentences, "`"+p.Resource+"`: "+f.Sentence)
			}
		}
	}
	return sentences
}

// Sent returns a line for each way in which the head's writes differ, in the bugs' scenarios and in the probes.
func (c Comparison) Sent() (lines []string) {
	for _, bug := range c.Bugs {
		for _, line := range bug.Sent {
			lines = append(lines, bug.Name+": "+line)
		}
	}
	for _, p := range c.Probes {
		for _, d := range p.Differences {
			lines = append(lines, fmt.Sprintf("%s, %s %s: %s: %s", p.Resource, d.Probe, d.Argument, d.Request, d.Change))
		}
	}
	return lines
}

// Fails reports whether a known bug speaks against the head. A probe never does, since a change in behaviour may be meant.
func (c Comparison) Fails() bool { return slices.ContainsFunc(c.Bugs, Checked.Fails) }

// Ran reports whether any scenario or probe has run on the head.
func (c Comparison) Ran() bool {
	return slices.ContainsFunc(c.Probes, func(p Probed) bool { return p.Tried > 0 }) ||
		slices.ContainsFunc(c.Bugs, func(bug Checked) bool { return bug.Change != fix.NotCompared })
}

// Headline sums a comparison up. It holds no text of a report's.
func (c Comparison) Headline() string {
	var parts []string
	for _, bug := range c.Bugs {
		parts = append(parts, prose.FullStop(bug.Headline()))
	}
	if n := len(c.NewFindings()); n > 0 {
		parts = append(parts, "Has "+english.Plural(n, "new finding", "")+".")
	}
	if len(c.Sent()) > 0 {
		parts = append(parts, "Changes what is sent.")
	}
	if text := prose.Join(parts...); text != "" {
		return text
	} else if c.Ran() {
		return "Changes nothing that was run."
	}
	return "Nothing could be run for what it changes."
}

// Coverage says what was probed, and what was not.
func (c Comparison) Coverage() string {
	var parts, left []string
	for _, name := range c.Touched {
		if at := slices.IndexFunc(c.Probes, func(p Probed) bool { return p.Resource == name && p.Tried > 0 }); at >= 0 {
			parts = append(parts, fmt.Sprintf("`%s` got %s.", name, english.Plural(c.Probes[at].Tried, "probe", "")))
		} else {
			left = append(left, "`"+name+"`")
		}
	}
	if len(left) > mostProbed {
		left = append(left[:mostProbed], fmt.Sprint(len(left)-mostProbed, " more"))
	}
	if len(left) > 0 {
		parts = append(parts, "Changed, and not probed: "+english.OxfordWordSeries(left, "and")+".")
	}
	return prose.Join(append(parts, c.SharedSentence())...)
}

// SharedSentence tells of the changes for which nothing was run, or is "".
func (c Comparison) SharedSentence() string {
	if c.Shared == 0 {
		return ""
	}
	return "Nothing was run for the changes to " + english.Plural(c.Shared, "file", "") + " of shared code."
}
