package reported

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDoubts(t *testing.T) {
	pet := func(length string) string {
		return "```hcl\nresource \"random_pet\" \"p\" {\n  length = " + length + "\n}\n```\n"
	}
	failure := func(place string) string {
		return "```\nError: No words\n\n  " + place + "\n\nThe list is empty.\n```\n"
	}
	var seen []string
	for report, want := range map[string]string{
		pet("2"):                                              "",
		pet("2") + "It takes a `length` of 0.":                "another value",
		pet("2") + "It takes a `length` of 2.":                "",
		pet("2") + "Anything above 9 does it.":                "past a limit",
		pet("12") + "Anything above 9 does it.":               "",
		pet("12") + "Anything shorter than 9 does it.":        "past a limit",
		pet("var.n") + failure("with module.a.random_pet.p,"): "its caller",
		pet("length(terraform.workspace)"):                    "workspace",
		pet("2") + "Or this:\n" + pet("3"):                    "more configurations",
		pet("2\n  # ..."):                                     "only a part",
		pet("2") + "This is simplified.":                      "only a part",
		pet("var.n"):                                          "had their defaults",
		pet("2") + "It happens only on Windows.":              "another system",
		pet("2") + failure("on main.tf line 80:"):             "longer configuration",
		pet("2") + failure("on main.tf line 9:"):              "",
	} {
		got := Candidates(read(t, "# random_pet fails\n"+report), nil)[0].Doubt
		assert.Contains(t, got, want, report)
		assert.Equal(t, want == "", got == "", report)
		seen = append(seen, got)
	}
	for _, row := range doubts {
		assert.True(t, slices.Contains(seen, row.reason), "no example for: %s", row.reason)
	}
}
