package model

import (
	"fmt"
	"sync"
	"time"
)

// Budget caps the tokens that one process spends in a day. Anybody can open an issue, and so have the model asked.
type Budget struct {
	Daily int64

	mu    sync.Mutex
	since time.Time
	spent int64
}

// reserve sets aside the most that a request can cost. settle then gives back what it did not.
func (b *Budget) reserve(most int64) (settle func(cost int64), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.since) >= 24*time.Hour {
		b.since, b.spent = time.Now(), 0
	}
	if b.spent+most > b.Daily {
		return nil, fmt.Errorf("%d of the day's %d tokens are spent, and the next request could take %d", b.spent, b.Daily, most)
	}
	day := b.since
	b.spent += most
	return func(cost int64) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.since.Equal(day) {
			b.spent += cost - most
		}
	}, nil
}
