package ingest

import (
	"testing"

	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// PanicOn makes the reader of facts panic on the threads that match, until mend or the test's end.
func PanicOn(t *testing.T, matches func(thread.Thread) bool) (mend func()) {
	readFacts = func(th thread.Thread, provider string) facts.Facts {
		if matches(th) {
			_ = th.Posts[len(th.Posts)]
		}
		return facts.Read(th, provider)
	}
	mend = func() { readFacts = facts.Read }
	t.Cleanup(mend)
	return mend
}
