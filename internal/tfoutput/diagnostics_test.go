package tfoutput

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

func TestDiagnostics(t *testing.T) {
	require.Equal(t, []record.Diagnostic{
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

func FuzzDiagnostics(f *testing.F) {
	f.Add("╷\n│ Error: Bad\n│ \n│   with a_b.c,\n│   on main.tf line 1:\n│    1: x\n│ \n│ Detail\n╵\nWarning: Old\n")
	f.Fuzz(func(t *testing.T, text string) {
		require.LessOrEqual(t, len(Diagnostics(text)), 1+strings.Count(text, "\n"))
	})
}

func TestABoxPastedAsRunningText(t *testing.T) {
	require.Equal(t, []record.Diagnostic{{Summary: "Bad size", Detail: "It is too big.", Address: "acme_box.b", File: "main.tf", Line: 4}},
		Diagnostics("Error: Bad size │ │ with acme_box.b, │ on main.tf line 4, in resource\n"+
			"\"acme_box\" \"b\": │ 4: size = 9 │ │ It is too big. ╵"))
}
