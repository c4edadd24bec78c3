package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

// A source is one place that has builds.
type source interface {
	name() string
	// origin tells apart sources of one name. It is empty if p cannot be there.
	origin(p product) string
	// local reports whether the list of p is read from this machine, so that it is never stored.
	local(p product) bool
	// list returns every release of p, and none for an unknown product.
	list(ctx context.Context, p product) ([]release, error)
	// fetch puts the release's binary somewhere inside dir, and returns its path.
	fetch(ctx context.Context, p product, r release, dir string) (string, error)
}

// release is one entry of a source's list. A version that was packaged more
// than once has several, the best first.
type release struct {
	Version string `json:"version"`
	// Location is a URL or a path, where the list gives one.
	Location string `json:"location,omitempty"`
	SHA256   string `json:"sha256,omitempty"`
	Size     int64  `json:"size,omitempty"`
	Commit   string `json:"commit,omitempty"`
}

// search gathers what the sources said, for the message if none has the build.
type search struct {
	fresh bool
	// answers counts the sources that gave their list.
	answers int
	// lists holds the list of each source that has any release.
	lists map[source][]release
	// silent are the sources out of reach; unusable are builds listed in vain.
	silent, unusable []error
}

// versions returns all that the sources list, oldest first.
func (s search) versions() []string {
	var versions []string
	for _, releases := range s.lists {
		for _, r := range releases {
			versions = append(versions, r.Version)
		}
	}
	return version.Sorted(versions)
}

// obtain takes a build from the first source that has it. What is on this
// machine comes before any remote list, so a warm lookup only reads small files.
func (t *Toolchain) obtain(ctx context.Context, p product, v string) (*Lease, error) {
	if src, r, ok := t.onDisk(ctx, p, v); ok {
		if lease, ok := t.cache.lease(buildKey(src, p, r)); ok {
			return lease, nil
		}
	}
	lease, found, err := t.download(ctx, p, v, false)
	// A version that is newer than all in the stored lists may have been released within the hour.
	if listed := found.versions(); lease == nil && err == nil && len(listed) > 0 && version.Less(listed[len(listed)-1], v) {
		lease, found, err = t.download(ctx, p, v, true)
	}
	if lease == nil && err == nil {
		err = t.notFound(p, v, found)
	}
	return lease, err
}

// download returns neither a lease nor an error if no source has a usable build.
func (t *Toolchain) download(ctx context.Context, p product, v string, fresh bool) (*Lease, search, error) {
	found := search{fresh: fresh, lists: map[source][]release{}}
	for _, src := range t.sources {
		releases, err := t.ask(ctx, src, p, &found)
		if err != nil {
			return nil, found, err
		}
		for _, r := range releases {
			if r.Version != v {
				continue
			}
			lease, err := t.install(ctx, src, p, r)
			if !errors.Is(err, ErrNoBuild) {
				return lease, found, err
			}
			found.unusable = append(found.unusable, fmt.Errorf("%s lists it, but %w", src.name(), err))
		}
	}
	return nil, found, nil
}

// buildKey names a build in the cache. A published release never changes, while a
// mirror's file may be replaced and a tag may be moved.
func buildKey(src source, p product, r release) string {
	key := strings.Join([]string{src.name(), cmp.Or(r.Commit, src.origin(p)), p.name(), r.Version}, " ")
	if src.name() == Mirror {
		key += " " + fingerprint(r.Location)
	}
	return key
}

func (t *Toolchain) install(ctx context.Context, src source, p product, r release) (*Lease, error) {
	key := buildKey(src, p, r)
	build := record.Build{Name: p.name(), Version: r.Version, Source: src.name(), Commit: r.Commit}
	failure := key + " " + r.Location
	return t.cache.fill(ctx, key, build, func(dir string) (string, error) {
		if reason, ok := t.cache.recentFailure(failure); ok {
			return "", noBuild(errors.New(reason))
		}
		path, err := src.fetch(ctx, p, r, dir)
		switch {
		case err == nil || ctx.Err() != nil:
		case errors.Is(err, ErrNoBuild):
			t.cache.noteFailure(failure, err)
		case src.local(p):
			err = fmt.Errorf("taking %s %s from %s: %w", p.name(), r.Version, src.name(), err)
		default:
			err = fmt.Errorf("%s %s on %s is %w: %w", p.name(), r.Version, src.name(), ErrOutOfReach, err)
		}
		return path, err
	})
}

// ask returns a source's list and notes the answer in found. Its error is ctx's alone.
func (t *Toolchain) ask(ctx context.Context, src source, p product, found *search) ([]release, error) {
	if src.origin(p) == "" {
		return nil, ctx.Err()
	}
	releases, err := t.list(ctx, src, p, found.fresh)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("%s is %w: %w", src.name(), ErrOutOfReach, err)
		found.silent = append(found.silent, err)
		t.warn(err.Error())
	} else {
		found.answers++
	}
	if len(releases) > 0 {
		found.lists[src] = releases
	}
	return releases, nil
}

func (t *Toolchain) askAll(ctx context.Context, p product, fresh bool) (search, error) {
	found := search{fresh: fresh, lists: map[source][]release{}}
	for _, src := range t.sources {
		if _, err := t.ask(ctx, src, p, &found); err != nil {
			return search{}, err
		}
	}
	return found, nil
}

// notFound explains why there is no build of version v or, with no v, of any. That there
// is none is a fact only if every source has said so. Without micromamba, conda has nothing to say.
func (t *Toolchain) notFound(p product, v string, found search) error {
	mayAnswerLater := func(err error) bool { return !errors.Is(err, errNoMicromamba) }
	if slices.ContainsFunc(found.silent, mayAnswerLater) || len(found.silent) > 0 && found.answers == 0 {
		return fmt.Errorf("looking for %s: %w", strings.TrimSpace(p.name()+" "+v), errors.Join(found.silent...))
	}
	var notes string
	for _, err := range slices.Concat(found.unusable, found.silent) {
		notes += "; " + err.Error()
	}
	sources := strings.Join(t.cfg.Sources, ", ")
	switch {
	case len(found.lists) == 0 && p.provider != "":
		err := fmt.Errorf("%w %s: no source (%s) has it%s. Check the name, or add a source with REPRODESK_SOURCES",
			ErrUnknownProvider, p.name(), sources, notes)
		if v != "" {
			return noBuild(err)
		}
		return err
	case len(found.unusable) > 0:
		return fmt.Errorf("%w of %s %s%s", ErrNoBuild, p.name(), v, notes)
	}
	return fmt.Errorf("%w of %s %s in %s%s%s", ErrNoBuild, p.name(), v, sources, nearest(found.versions(), v), notes)
}

func nearest(versions []string, v string) string {
	i, _ := slices.BinarySearchFunc(versions, v, version.Compare)
	near := versions[max(i-1, 0):min(i+1, len(versions))]
	if len(near) == 0 {
		return ""
	}
	return " (nearest: " + strings.Join(near, ", ") + ")"
}

// noBuild marks err as ErrNoBuild and leaves its words alone.
func noBuild(err error) error { return noBuildError{err} }

type noBuildError struct{ error }

func (e noBuildError) Unwrap() []error { return []error{e.error, ErrNoBuild} }
