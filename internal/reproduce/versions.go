package reproduce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/repair"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// ParseSelection reads "bisect", "all" or a list of versions with commas between.
func ParseSelection(text string) (Selection, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "bisect":
		return Selection{}, nil
	case "all":
		return Selection{All: true}, nil
	}
	var list []string
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		v, err := version.Parse(field)
		if err != nil {
			return Selection{}, badInput("the versions must be bisect, all, or a list with commas: %w", err)
		}
		list = append(list, v)
	}
	if len(list) == 0 {
		return Selection{}, badInput("the list of versions %q is empty", text)
	}
	return Selection{List: version.Sorted(list)}, nil
}

// Check refuses what no job could use, and spells the provider in full.
func (o *Options) Check() error {
	if o.Engine != "" && o.Engine != record.Tofu && o.Engine != record.Terraform {
		return badInput("the engine is %q, and must be %s or %s", o.Engine, record.Tofu, record.Terraform)
	}
	var err error
	if o.Provider != "" {
		o.Provider, err = scenario.ParseProvider(o.Provider)
	}
	if o.Assertion != "" {
		err = errors.Join(err, verdict.CheckAssertion(o.Assertion))
	}
	if err != nil {
		return inputError{err}
	}
	return nil
}

// chooseVersions fills builds and selected. A list of versions needs no source's
// own list, unless the caller must know what else there is.
func (j *job) chooseVersions(ctx context.Context, needAll bool) error {
	want, reported := j.opts.Versions, j.facts.ReportedVersion
	j.selected = version.Sorted(want.List)
	j.builds = j.selected
	if needAll || (len(want.List) == 0 && !want.None) {
		var err error
		if j.builds, err = j.tc.Versions(ctx, j.opts.Engine, j.facts.Provider); err != nil {
			return err
		}
	}
	if len(want.List) > 0 || want.None {
		return nil
	}
	j.selected = slices.DeleteFunc(slices.Clone(j.builds), func(v string) bool {
		return v != reported && want.Floor != "" && version.Less(v, want.Floor)
	})
	if len(j.selected) == 0 {
		return badInput("%s has no build from %s on; the newest is %s", j.facts.Provider, want.Floor, j.builds[len(j.builds)-1])
	}
	return nil
}

// newest returns the newest selected release, or "".
func (j *job) newest() string {
	for _, v := range slices.Backward(j.selected) {
		if !version.IsPrerelease(v) || v == j.selected[0] {
			return v
		}
	}
	return ""
}

// anchors returns the versions on which to look for the symptom first: the reported
// one or, where that has no build, its neighbours, the nearer first.
func (j *job) anchors(ctx context.Context) ([]string, error) {
	reported := j.facts.ReportedVersion
	older, newer := slices.Clone(j.selected), []string(nil)
	if reported != "" {
		if found, err := j.firstUsable(ctx, []string{reported}); len(found) > 0 || (err != nil && !unusable(err)) {
			return found, err
		}
		at, _ := slices.BinarySearchFunc(older, reported, version.Compare)
		older, newer = older[:at], older[at:]
	}
	slices.Reverse(older)
	below, errBelow := j.firstUsable(ctx, older)
	above, errAbove := j.firstUsable(ctx, newer)
	for _, err := range []error{errBelow, errAbove} {
		if err != nil && !unusable(err) {
			return nil, err
		}
	}
	anchors := slices.Concat(below, above)
	if len(anchors) == 0 {
		return nil, badInput("none of the versions can be run: %w", errors.Join(errBelow, errAbove))
	}
	if len(anchors) == 2 && distance(above[0], reported) < distance(below[0], reported) {
		slices.Reverse(anchors)
	}
	return anchors, nil
}

// firstUsable returns the first of the versions that loads, or else the first one's error.
func (j *job) firstUsable(ctx context.Context, versions []string) ([]string, error) {
	var first error
	for _, v := range versions {
		_, err := j.runner.Schema(ctx, j.opts.Engine, j.facts.Provider, v)
		switch {
		case err == nil:
			return []string{v}, nil
		case !unusable(err):
			return nil, err
		case first == nil:
			first = err
		}
	}
	return nil, first
}

// distance is a rough count of the releases between two versions. A major counts for more than any number of minors.
func distance(a, b string) int {
	rank := func(v string) int {
		var major, minor, patch int
		_, _ = fmt.Sscanf(v, "%d.%d.%d", &major, &minor, &patch) // what is missing counts as zero
		return major*1_000_000 + minor*100 + patch
	}
	return max(rank(a)-rank(b), rank(b)-rank(a))
}

// helperVersions pins each provider that can run beside the one under test, so
// that a scenario's hash does not change with their releases.
var helperVersions = map[string]string{
	"hashicorp/archive": "2.7.1", "hashicorp/cloudinit": "2.3.7", "hashicorp/local": "2.4.1", "hashicorp/null": "3.2.4",
	"hashicorp/random": "3.7.2", "hashicorp/template": "2.2.0", "hashicorp/time": "0.13.1", "hashicorp/tls": "4.1.0",
}

// pinHelpers gives a version to each other provider that the scenario uses and that can be had.
func (j *job) pinHelpers(ctx context.Context, sc scenario.Scenario) (scenario.Scenario, error) {
	sc = sc.Clone()
	for _, provider := range repair.Helpers(sc) {
		if sc.Pins[provider] != "" {
			continue
		}
		choices := []string{helperVersions[provider]}
		// The reporter's own version matters where the syntax may differ.
		if theirs := j.facts.OtherProviders[provider]; theirs != "" && version.Major(theirs) != version.Major(choices[0]) {
			choices = slices.Insert(choices, 0, theirs)
		}
		for _, v := range choices {
			_, err := j.runner.Schema(ctx, j.opts.Engine, provider, v)
			if err == nil {
				if sc.Pins == nil {
					sc.Pins = map[string]string{}
				}
				sc.Pins[provider] = v
				break
			}
			if !unusable(err) && !errors.Is(asInput(err), ErrBadInput) {
				return sc, err
			}
		}
	}
	return sc, nil
}
