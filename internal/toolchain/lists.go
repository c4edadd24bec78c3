package toolchain

import (
	"context"
	"errors"
	"time"
)

const (
	// listLife spares each command the seconds that a remote list costs.
	listLife = time.Hour
	// failureLife is short: a source that comes back should soon be used again.
	failureLife = 2 * time.Minute
)

type storedList struct {
	At       time.Time `json:"at"`
	Releases []release `json:"releases"`
}

type storedFailure struct {
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
}

// list returns a source's releases, from the cache while that is young. With an
// error it still returns the last list that it had.
func (t *Toolchain) list(ctx context.Context, src source, p product, fresh bool) ([]release, error) {
	if src.local(p) {
		return src.list(ctx, p)
	}
	place := src.name() + " " + src.origin(p)
	key := listKey(src, p)
	var stored storedList
	young := func() bool { return t.cache.read(key, &stored) && !fresh && within(stored.At, listLife) }
	if young() {
		return stored.Releases, nil
	}
	unlock, err := t.cache.lock(ctx, key)
	if err != nil {
		return stored.Releases, err
	}
	defer unlock()
	if young() {
		return stored.Releases, nil
	}
	if reason, ok := t.cache.recentFailure(place); ok && !fresh {
		return stored.Releases, errors.New(reason)
	}
	releases, err := src.list(ctx, p)
	if err != nil {
		// A missing micromamba is not remembered, so that installing it takes effect at once.
		if ctx.Err() == nil && !errors.Is(err, errNoMicromamba) {
			t.cache.noteFailure(place, err)
		}
		return stored.Releases, err
	}
	// A list that cannot be stored is only fetched again.
	_ = t.cache.write(key, storedList{At: time.Now(), Releases: releases})
	return releases, nil
}

func listKey(src source, p product) string {
	return "list " + src.name() + " " + src.origin(p) + " " + p.name()
}

func (c *cache) noteFailure(key string, err error) {
	// If it cannot be stored, the source is only asked again sooner.
	_ = c.write("failure "+key, storedFailure{At: time.Now(), Reason: err.Error()})
}

func (c *cache) recentFailure(key string) (reason string, ok bool) {
	var stored storedFailure
	ok = c.read("failure "+key, &stored) && within(stored.At, failureLife)
	return stored.Reason, ok
}

// within reports whether at is less than life ago. A time in the future does not count, as it means that
// the clock was set back.
func within(at time.Time, life time.Duration) bool {
	age := time.Since(at)
	return age >= 0 && age < life
}
