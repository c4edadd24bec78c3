package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALineOfAPlanInASentenceIsKept(t *testing.T) {
	f := read(t, "# A diff in every plan\n\n`- profile = \"Consumption\" -> null` on every run, and `~ size = 1 -> 2` too.\n")
	assert.Equal(t, []Diff{
		{Name: "profile", Mark: "-", Before: `"Consumption"`}, {Name: "size", Mark: "~", Before: "1", After: "2"},
	}, f.Quoted)
}
