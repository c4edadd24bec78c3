package facts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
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

func TestDiagnostics(t *testing.T) {
	assert.Equal(t, []record.Diagnostic{
		{Summary: "Bad size", Detail: "It is too big.", Address: "acme_box.b[0]", File: "main.tf", Line: 4},
		{Summary: "Old argument", Detail: "Use another.", Address: "data.acme_image.i", File: "x.tf", Line: 2, Warning: true},
	}, Diagnostics(`╷
│ Error: Bad size
│
│   with acme_box.b[0],
│   on main.tf line 4, in resource "acme_box" "b":
│    4:   size = 9
│
│ It is too big.
╵

Warning: Old argument

  on x.tf line 2, in data "acme_image" "i":
   2:   old = 1

Use another.
`))
}
