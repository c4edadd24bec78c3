package reduce_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/reduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "40")
	os.Exit(m.Run())
}

func of(configs ...string) scenario.Scenario {
	sc := scenario.Scenario{Format: 1, Provider: "acme/x", Symptom: scenario.Symptom{Kind: scenario.Error, Address: "x_a.r0"}}
	for _, config := range configs {
		sc.Steps = append(sc.Steps, scenario.Step{Action: scenario.Apply, Files: map[string]string{"main.tf": config}})
	}
	return sc
}

// containing holds while the last step has all of the parts.
func containing(parts ...string) func(scenario.Scenario) bool {
	return func(sc scenario.Scenario) bool {
		text := strings.Join(strings.Fields(sc.Steps[len(sc.Steps)-1].Files["main.tf"]), " ")
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	}
}

func shrink(t require.TestingT, in reduce.Input, holds func(scenario.Scenario) bool) (r *reduce.Reduction, runs int) {
	if in.Budget == 0 {
		in.Budget = 1000
	}
	r, err := reduce.New(in)
	require.NoError(t, err)
	counted := func(_ context.Context, sc scenario.Scenario) (bool, error) {
		runs++
		steps, err := hcledit.ParseSteps(sc)
		require.NoError(t, err, "every trial is valid HCL")
		for _, file := range steps {
			for _, ref := range file.Refs() {
				require.True(t, ref.Root() == "each" || file.Find(ref.Address) != nil, "%s is declared", ref.Address)
			}
		}
		return holds(sc), nil
	}
	require.NoError(t, r.Blocks(context.Background(), counted))
	require.NoError(t, r.All(context.Background(), counted))
	return r, runs
}

func TestEveryKindOfCut(t *testing.T) {
	config := `
variable "size" { default = 96 }
locals { labels = { site = "a", tier = "b" } }
resource "x_name" "prefix" {}
resource "x_other" "noise" { of = x_a.r0["k"].id }
output "o" { value = x_other.noise.id }
resource "x_a" "r0" {
  for_each = { k = { zone = 2 } }
  zone     = each.value.zone
  size     = var.size
  name     = "${x_name.prefix.id}-web"
  labels   = local.labels
  ports    = [1, 2, 3]
  named    = true
  idle     = true
  rule { port = 1 }
  rule {
    port = 2
    note = "x"
  }
}`
	sc := of(config, config)
	sc.Steps[1].Files["unused.txt"] = "x"
	literal := func(ref hcledit.Ref) string { return map[string]string{"x_name.prefix.id": `"pet"`}[ref.Text] }
	r, _ := shrink(t, reduce.Input{Scenario: sc, Named: []string{"named"}, Literal: literal},
		containing("zone =", "size =", "name =", "labels =", "tier", "ports = [", "3]", "port = 2"))

	assert.Equal(t, of(`resource "x_a" "r0" {
  zone = 2
  size = 96
  name = "pet-web"
  labels = {
    tier = "b"
  }
  ports = [3]
  named = true

  rule {
    port = 2
  }
}
`), r.Scenario())
	assert.Contains(t, fmt.Sprint(r.Assumptions()), "x_a.r0.idle")
}

func TestStepsAreCutAlike(t *testing.T) {
	step := func(size int) string {
		return fmt.Sprintf("resource \"x_a\" \"r0\" {\n  idle = 1\n  size = %d\n}\n", size)
	}
	r, _ := shrink(t, reduce.Input{Scenario: of(step(1), step(2))}, func(sc scenario.Scenario) bool {
		return len(sc.Steps) == 2 && sc.Steps[0].Files["main.tf"] != sc.Steps[1].Files["main.tf"]
	})
	assert.Equal(t, of("resource \"x_a\" \"r0\" {\n  size = 1\n}\n", "resource \"x_a\" \"r0\" {\n  size = 2\n}\n"), r.Scenario())
}

func fifteenBlocks() scenario.Scenario {
	var config strings.Builder
	for i := range 15 {
		fmt.Fprintf(&config, "resource \"x_a\" \"r%d\" {\n  a%d = 1\n  b%d = 1\n  c%d = 1\n}\n", i, i, i, i)
	}
	return of(config.String())
}

func TestFifteenBlocksTakeUnderFortyRuns(t *testing.T) {
	r, runs := shrink(t, reduce.Input{Scenario: fifteenBlocks()}, containing("a0 =", "b9 ="))
	assert.Less(t, runs, 40)
	assert.Equal(t, 2, strings.Count(r.Scenario().Steps[0].Files["main.tf"], "="))
}

func TestTheBudgetEndsItAndSaysSo(t *testing.T) {
	holds := containing("a0 =", "b9 =")
	r, runs := shrink(t, reduce.Input{Scenario: fifteenBlocks(), Budget: 5}, holds)
	assert.Equal(t, 5, runs)
	assert.True(t, r.Exhausted())
	assert.True(t, holds(r.Scenario()))
	assert.Contains(t, fmt.Sprint(r.Assumptions()), "budget")
}

func TestReductionKeepsTheSymptomAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var config strings.Builder
		var needed []string
		for i := range rapid.IntRange(1, 6).Draw(t, "blocks") {
			fmt.Fprintf(&config, "variable \"v%d\" { default = %d }\nresource \"x_a\" \"r%d\" {\n", i, i, i)
			for k := range rapid.IntRange(0, 4).Draw(t, "arguments") {
				name := fmt.Sprintf("arg_%d_%d", i, k)
				reference := fmt.Sprintf(`"a-${x_a.r%d.id}"`, rapid.IntRange(0, i).Draw(t, "parent"))
				values := []string{"1", fmt.Sprint("var.v", i), reference, "<<EOT\ntext\nEOT"}
				line := name + " = " + rapid.SampledFrom(values).Draw(t, "value") + "\n"
				if rapid.Bool().Draw(t, "nested") {
					line = "inner {\n" + line + "}\n"
				}
				config.WriteString(line)
				if rapid.IntRange(0, 3).Draw(t, "needed") == 0 {
					needed = append(needed, name)
				}
			}
			config.WriteString("}\n")
		}
		r, _ := shrink(t, reduce.Input{Scenario: of(config.String())}, containing(needed...))
		got := r.Scenario()
		require.True(t, containing(needed...)(got))
		require.Equal(t, len(needed), strings.Count(got.Steps[0].Files["main.tf"], "arg_"), "1-minimal")
		require.False(t, r.Exhausted())
	})
}

func TestOneParentServesTwice(t *testing.T) {
	r, _ := shrink(t, reduce.Input{Scenario: of(`
resource "x_group" "a" {}
resource "x_group" "b" {}
resource "x_net" "n" {}
resource "x_logs" "l" { group = x_group.b.name }
resource "x_a" "r0" {
  group              = x_group.a.name
  target_resource_id = x_net.n.id
  logs_id            = x_logs.l.id
}`)}, containing(`"l" { group =`, `"r0" { group =`, "target_resource_id", "logs_id"))
	steps, err := hcledit.ParseSteps(r.Scenario())
	require.NoError(t, err)
	assert.Equal(t, []string{"x_group.a", "x_logs.l", "x_a.r0"}, steps[0].Addresses())
}
