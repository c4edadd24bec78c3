package reproduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/version"
)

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
