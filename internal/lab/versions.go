package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/version"
)

// ChooseVersions decides which versions may get a verdict. A list of versions needs
// no source's own list, unless the caller must know what else there is.
func (b *Bench) ChooseVersions(ctx context.Context, needAll bool) error {
	want, reported := b.opts.Versions, b.Report.ReportedVersion
	fixed := len(want.List) > 0 || want.None
	if b.releases == nil && (needAll || !fixed) {
		var err error
		if b.releases, err = b.Releases(ctx, b.Report.Provider); err != nil {
			return err
		}
	}
	if fixed {
		b.selected = version.Sorted(want.List)
		return nil
	}
	allowed := b.allowed()
	if len(allowed) == 0 {
		return BadInput("%s has no build from %s on; the newest is %s", b.Report.Provider, want.Floor, b.releases[len(b.releases)-1].Version)
	}
	b.selected = nil
	for _, r := range allowed {
		if !r.Compile || want.All || r.Version == reported && !b.thrifty {
			b.selected = append(b.selected, r.Version)
		}
	}
	if len(b.selected) == 0 {
		b.IncludeNewest()
	}
	return nil
}

// Thriftily calls search with only the builds that exist, if the reported version has none and must be compiled.
// Unless search then reports success, that version is back among those to run.
func (b *Bench) Thriftily(ctx context.Context, search func() (bool, error)) error {
	reported := b.Report.ReportedVersion
	if reported == "" || b.opts.Versions.All || slices.Contains(b.Listed(), reported) {
		return nil
	}
	releases, _ := b.Releases(ctx, b.Report.Provider) // The search proper says what is wrong with the sources.
	compiled := slices.ContainsFunc(releases, func(r toolchain.Release) bool { return r.Version == reported && r.Compile })
	built := slices.ContainsFunc(releases, func(r toolchain.Release) bool {
		return !r.Compile && !version.Less(r.Version, b.opts.Versions.Floor)
	})
	if !compiled || !built {
		return nil
	}
	var err error
	b.thrifty = true
	b.thrifty, err = search()
	return err
}

// allowed returns the releases from the floor on. Nobody can install a withdrawn one, so it is no answer to "when was it fixed?".
func (b *Bench) allowed() []toolchain.Release {
	return slices.DeleteFunc(slices.Clone(b.releases), func(r toolchain.Release) bool {
		return r.Version != b.Report.ReportedVersion && (r.Withdrawn && !b.opts.Versions.All || version.Less(r.Version, b.opts.Versions.Floor))
	})
}

// IncludeNewest selects the newest release even if it must be compiled, and returns it. A list of versions stays as it is.
func (b *Bench) IncludeNewest() string {
	if want := b.opts.Versions; len(want.List) == 0 && !want.None {
		b.selected = version.Sorted(append(b.selected, version.Newest(b.where(func(r toolchain.Release) bool { return !r.Withdrawn }))))
	}
	return b.Newest()
}

// Known returns the versions that are known to exist, oldest first.
func (b *Bench) Known() []string {
	if b.releases == nil {
		return b.selected
	}
	return b.where(func(toolchain.Release) bool { return true })
}

// Built is Known without the versions that must be compiled.
func (b *Bench) Built() []string {
	unbuilt := b.where(func(r toolchain.Release) bool { return r.Compile })
	return slices.DeleteFunc(slices.Clone(b.Known()), func(v string) bool { return slices.Contains(unbuilt, v) })
}

// Withdrawn returns the versions that their publisher has taken back.
func (b *Bench) Withdrawn() []string {
	return b.where(func(r toolchain.Release) bool { return r.Withdrawn })
}

func (b *Bench) where(fits func(toolchain.Release) bool) (versions []string) {
	for _, r := range b.releases {
		if fits(r) {
			versions = append(versions, r.Version)
		}
	}
	return versions
}

// Selected returns the versions that may get a verdict, oldest first.
func (b *Bench) Selected() []string { return b.selected }

// Listed returns the versions that the caller named, if any.
func (b *Bench) Listed() []string { return b.opts.Versions.List }

// Newest returns the newest selected release, or "".
func (b *Bench) Newest() string { return version.Newest(b.selected) }

// Anchors returns the versions on which to look for the symptom first: the reported one or, where that has no build, its
// neighbours, the nearer first. If they are from before the report's resource existed, the next or else the newest stands in.
func (b *Bench) Anchors(ctx context.Context) ([]string, error) {
	nearest, err := b.nearest(ctx)
	resourceType := b.Report.Symptom.ResourceType()
	if err != nil || resourceType == "" {
		return nearest, err
	}
	lacks := func(release string) bool {
		schema, err := b.Schema(ctx, b.Report.Provider, release)
		return err != nil || schema.ResourceSchemas[resourceType] == nil && schema.DataSourceSchemas[resourceType] == nil
	}
	if having := slices.DeleteFunc(slices.Clone(nearest), lacks); len(having) > 0 {
		return having, nil
	} else if b.Newest() == "" || lacks(b.Newest()) {
		return nearest, nil
	}
	next := slices.IndexFunc(b.selected, func(v string) bool { return version.Less(slices.MaxFunc(nearest, version.Compare), v) })
	if next >= 0 && !lacks(b.selected[next]) {
		return b.selected[next : next+1], nil
	}
	return []string{b.Newest()}, nil
}

func (b *Bench) nearest(ctx context.Context) ([]string, error) {
	reported := b.Report.ReportedVersion
	older, newer := slices.Clone(b.selected), []string(nil)
	if reported != "" {
		if !b.thrifty {
			if found, err := b.FirstUsable(ctx, []string{reported}); len(found) > 0 || (err != nil && !Unusable(err)) {
				return found, err
			}
		}
		at, _ := slices.BinarySearchFunc(older, reported, version.Compare)
		older, newer = older[:at], older[at:]
	}
	slices.Reverse(older)
	below, errBelow := b.FirstUsable(ctx, older)
	above, errAbove := b.FirstUsable(ctx, newer)
	for _, err := range []error{errBelow, errAbove} {
		if err != nil && !Unusable(err) {
			return nil, err
		}
	}
	anchors := slices.Concat(below, above)
	if len(anchors) == 0 {
		return nil, BadInput("none of the versions can be run: %w", errors.Join(errBelow, errAbove))
	}
	if len(anchors) == 2 && distance(above[0], reported) < distance(below[0], reported) {
		slices.Reverse(anchors)
	}
	return anchors, nil
}

// FirstUsable returns the first of the versions that loads, or else the first one's error.
func (b *Bench) FirstUsable(ctx context.Context, versions []string) ([]string, error) {
	var first error
	for _, v := range versions {
		_, err := b.Schema(ctx, b.Report.Provider, v)
		switch {
		case err == nil:
			return []string{v}, nil
		case !Unusable(err):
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
