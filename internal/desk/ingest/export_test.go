package ingest

import (
	"testing"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// PanicOn makes the reader of facts panic on the threads that match, until mend or the test's end.
func PanicOn(t *testing.T, matches func(thread.Thread) bool) (mend func()) {
	readFacts = func(th thread.Thread, provider string) report.Report {
		if matches(th) {
			_ = th.Posts[len(th.Posts)]
		}
		return report.Read(th, provider)
	}
	mend = func() { readFacts = report.Read }
	t.Cleanup(mend)
	return mend
}
