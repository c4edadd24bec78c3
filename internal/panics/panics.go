// Package panics turns a panic into an error, so that a report which trips a
// fault in Reprodesk costs no other report its result.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// ErrCaught marks the error that a panic became.
var ErrCaught = errors.New("a fault in Reprodesk itself")

// Catch returns work's error. A panic is logged with its stack, and returned as ErrCaught.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("caught a panic", "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w (see the log): %.200s", ErrCaught, fmt.Sprint(cause))
		}
	}()
	return work()
}
