package api

import (
	"context"
	"time"
)

// Waiting asks to hold the answer until there is news.
type Waiting struct {
	Wait int `query:"wait" minimum:"0" maximum:"55" doc:"Seconds to wait at most. When they are over, the answer is what stands then."`
}

// until calls look until it is done or the time is over.
func (w Waiting) until(ctx context.Context, look func() (done bool, err error)) error {
	end := time.Now().Add(time.Duration(w.Wait) * time.Second)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := look(); done || err != nil || !time.Now().Before(end) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(pause, time.Until(end))):
		}
	}
}
