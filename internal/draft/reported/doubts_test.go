package reported

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestDoubts(t *testing.T) {
	pet := func(length string) string {
		return "```hcl\nresource \"random_pet\" \"p\" {\n  length = " + length + "\n}\n```\n"
	}
	failure := func(place string) string {
		return "```\nError: No words\n\n  " + place + "\n\nThe list is empty.\n```\n"
	}
	cluster := func(blocks string) string { return "# It crashes\n```hcl\n" + blocks + "\n```\n" }
	const made = "resource \"kubernetes_namespace\" \"a\" {}\n"
	var seen []string
	for report, want := range map[string]string{
		cluster(made): "",
		cluster(`data "kubernetes_service" "a" { name = "theirs" }`):                         "already holds",
		cluster(`resource "kubernetes_labels" "a" { kind = "Node" }`):                        "already holds",
		cluster(made + `data "kubernetes_service" "a" { name = kubernetes_namespace.a.id }`): "",

		pet("2"):                                                                   "",
		pet("2") + "It takes a `length` of 0.":                                     "another value",
		pet("2") + "It takes a `length` of 2.":                                     "",
		pet("2") + "Anything above 9 does it.":                                     "past a limit",
		pet("12") + "Anything above 9 does it.":                                    "",
		pet("12") + "Anything shorter than 9 does it.":                             "past a limit",
		pet("var.n") + failure("with module.a.random_pet.p,"):                      "its caller",
		pet("length(terraform.workspace)"):                                         "workspace",
		pet("2") + "Or this:\n" + pet("3"):                                         "more configurations",
		pet("2\n  # ..."):                                                          "only a part",
		pet("2") + "```\nTerraform v1.9.0\non darwin_arm64\n```":                   "another system",
		"`random_pet` fails with `length = 2`.":                                    "no block for the resource",
		pet("2") + "Then I changed it manually in the portal.":                     "outside Terraform",
		pet("2") + "The `id` comes out as `abc`, which is the wrong value.":        "by chance",
		strings.Replace(pet("2"), "}", "}\nremoved {\n from = random_pet.q\n}", 1): "no step creates",
		pet("2") + "This is simplified.":                                           "only a part",
		pet("var.n"):                                                               "had their defaults",
		pet("2") + "It happens only on Windows.":                                   "another system",
		pet("2") + failure("on main.tf line 80:"):                                  "longer configuration",
		pet("2") + failure("on main.tf line 9:"):                                   "",
	} {
		got := ""
		if !strings.HasPrefix(report, "#") {
			report = "# random_pet fails\n" + report
		}
		for _, caveat := range Candidates(read(t, report), nil)[0].Caveats {
			got, seen = got+caveat.Text, append(seen, caveat.Text)
		}
		assert.Contains(t, got, want, report)
		assert.Equal(t, want == "", got == "", report)
	}
	for _, row := range doubts {
		assert.Contains(t, seen, row.text)
	}
}

func TestWhatIsCutIsACaveat(t *testing.T) {
	var blocks strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&blocks, "resource \"random_pet\" \"p%d\" {}\n", i)
	}
	one := "```hcl\nresource \"random_pet\" \"p\" {}\n```\n"
	for want, body := range map[string]string{
		"500 blocks":      "```hcl\n" + blocks.String() + "```\n",
		"lines of a post": one + strings.Repeat("\n", 13000) + "The end.",
		"600 sentences":   one + strings.Repeat("It is odd.\n\n", 700),
		"bytes of a line": one + strings.Repeat("a", 20000),
	} {
		caveats := Candidates(read(t, "# random_pet fails\n"+body), nil)[0].Caveats.Against(scenario.ProofOfFix)
		require.NotEmpty(t, caveats, want)
		assert.Equal(t, scenario.Cut, caveats[0].Kind)
		assert.Contains(t, caveats[0].Text, want)
	}
}
