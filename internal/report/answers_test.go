package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/report"
)

func TestALineOfAPlanInASentenceIsKept(t *testing.T) {
	f := read(t, "# A diff in every plan\n\n`- profile = \"Consumption\" -> null` on every run, and `~ size = 1 -> 2` too.\n")
	assert.Equal(t, []report.Diff{
		{Name: "profile", Mark: "-", Before: `"Consumption"`}, {Name: "size", Mark: "~", Before: "1", After: "2"},
	}, f.Quoted)
}
