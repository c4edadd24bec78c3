package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/version"
)

// target is a resource type with the builds on both sides of a fix. A fix that is not to a resource has no type.
type target struct{ resource, before, after string }

// fix is one line under BUG FIXES.
type fix struct {
	target
	text string
}

var fixLine = regexp.MustCompile("^\\* (?:`([a-z0-9]+_\\w+)`)?")

// readFixes returns the changelog's bug fixes that lie between the first and the last of the builds.
func readFixes(changelog string, builds []string) (fixes []fix) {
	after, inFixes := 0, false
	for line := range strings.Lines(changelog) {
		switch m := fixLine.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "## "):
			release, _, _ := strings.Cut(line[3:], " ")
			after, _ = slices.BinarySearchFunc(builds, release, version.Compare)
			inFixes = false
		case strings.HasSuffix(strings.TrimSpace(line), ":") && m == nil:
			inFixes = strings.HasPrefix(line, "BUG FIXES")
		case m != nil && inFixes && after > 0 && after < len(builds):
			text, _, _ := strings.Cut(line[2:], "([#")
			fixes = append(fixes, fix{target{m[1], builds[after-1], builds[after]}, strings.TrimSpace(text)})
		}
	}
	return fixes
}

// sign is how a fix shows in a survey.
type sign string

const (
	symptom sign = "symptom"
	traffic sign = "traffic"
	missed  sign = "missed"
)

// in says how a fix shows. Only a difference on an argument that its line names counts, since releases differ in much else.
func (f fix) in(survey probe.Survey) sign {
	_, about, _ := strings.Cut(f.text, "`"+f.resource+"`")
	words := strings.FieldsFunc(about, func(r rune) bool { return strings.ContainsRune(" `.,", r) })
	names := func(path string) bool { return slices.Contains(words, path[strings.LastIndex(path, ".")+1:]) }
	switch {
	case slices.ContainsFunc(survey.Findings, func(found probe.Finding) bool { return differs(found) && names(found.Argument) }):
		return symptom
	case slices.ContainsFunc(survey.Differences, func(d probe.Difference) bool { return slices.ContainsFunc(d.Arguments, names) }):
		return traffic
	}
	return missed
}
