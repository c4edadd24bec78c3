package reproduce

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// recovering turns a panic into a failure of the job. In a goroutine of its own,
// where the caller cannot recover it, it would end every job of the worker.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a run panicked", "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in Reprodesk itself (see the log): %v", cause)
		}
	}()
	return work()
}
