package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPastedPlan(t *testing.T) {
	f := read(t, `# Plan
  # module.m["a"].acme_box.b[0] must be replaced
-/+ resource "acme_box" "b" {
      ~ id     = "1" -> (known after apply)
      ~ label  = "a -> b" -> "c"
      - gone   = 3 -> null
      ~ secret = (sensitive value)
      ~ zones  = [ # forces replacement
          - "1",
            "2",
          + "3",
        ]
      ~ tags   = {
          ~ "env" = "dev" -> "prod"
            # (1 unchanged element hidden)
        }
      ~ script = <<-EOT
          - old
          + new
        EOT

      ~ disk {
          + size = 10
        }
    }
`)
	require.Len(t, f.Changes, 1)
	c := f.Changes[0]
	assert.Equal(t, "acme_box.b", c.Address)
	assert.Equal(t, []string{"zones"}, c.Paths())
	assert.Equal(t, []Diff{
		{Name: "id", Mark: "~", Before: `"1"`, Unknown: true},
		{Name: "label", Mark: "~", Before: `"a -> b"`, After: `"c"`},
		{Name: "gone", Mark: "-", Before: "3"},
		{Name: "secret", Mark: "~"},
		{Name: "zones", Mark: "~", Before: "[\n\"1\",\n\"2\",\n]", After: "[\n\"2\",\n\"3\",\n]", Forces: true},
		{Name: "tags", Mark: "~", Before: "{\n\"env\" = \"dev\"\n}", After: "{\n\"env\" = \"prod\"\n}"},
		{Name: "script", Mark: "~", Before: `"old\n"`, After: `"new\n"`},
		{Name: "disk", Mark: "~", Block: true, Inside: []Diff{{Name: "size", Mark: "+", After: "10"}}},
	}, c.Diffs)
}
