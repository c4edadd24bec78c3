package hcledit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

const config = `variable "size" {
  default = { small = 1 }
}

locals {
  name = "web-${var.size.small}"
}

resource "x_a" "one" {
  name = local.name
  sum  = (1 + 2) * 3
  text = <<-EOT
    hello
  EOT

  dynamic "rule" {
    for_each = [1]

    content {
      port = rule.value
    }
  }
}

resource "x_b" "two" {
  parent     = x_a.one.id
  depends_on = [x_c.three]
}

resource "x_c" "three" {}
`

func parse(t *testing.T, src string) *hcledit.Node {
	t.Helper()
	file, err := hcledit.Parse(src)
	require.NoError(t, err)
	return file
}

func TestPrintingGivesFormattedTextBack(t *testing.T) {
	assert.Equal(t, config, parse(t, config).String())
}

func TestParseNamesTheLine(t *testing.T) {
	_, err := hcledit.Parse("a = 1\nb = \n")
	require.ErrorContains(t, err, "line 2")
	_, err = hcledit.Parse("a = " + strings.Repeat("[", 1_000_000))
	assert.ErrorContains(t, err, "levels deep")
}

func TestAtFindsThePathOfALine(t *testing.T) {
	p, found := parse(t, config).At(20)
	require.True(t, found)
	assert.Equal(t, "x_a.one rule.port", p.Top.Address()+" "+p.Path)
}

func TestInlineAndFold(t *testing.T) {
	file := parse(t, config+"locals {\n  a = local.b\n  b = local.a\n  less = 2 - 1\n}\n")
	assert.Equal(t, `"web-1"`, hcledit.Fold(file.Inline("local.name")))
	assert.Equal(t, `"a-1-${x_a.one.id}"`, hcledit.Fold(file.Inline(`"a-${var.size.small}-${x_a.one.id}"`)))
	assert.Equal(t, "3", hcledit.Fold(file.Inline("3 * local.less")))
	assert.Contains(t, file.Inline("local.a"), "local.", "a circle ends")
}

// A report's expressions are evaluated outside the sandbox.
func TestValueRefusesWhatCouldTakeLong(t *testing.T) {
	for _, expr := range []string{`range(1000)`, `[for a in [1, 2] : a]`, `"${1e999999999}"`, `"${"1e999999999" + 1}"`,
		`format("%999999999d", 1)`, `file("/etc/passwd")`, nest("try(", "1", ")", 60)} {
		_, constant := hcledit.Value(expr)
		assert.False(t, constant, expr)
	}
}

func TestDropTakesDependentsAndUnusedValues(t *testing.T) {
	steps := hcledit.Steps{parse(t, config)}
	steps.Drop(steps.Dependents("x_c.three"))
	assert.Empty(t, steps.Find("x_b.two").Get("depends_on"), "ordering alone takes no block with it")
	steps.Drop(steps.Dependents("x_a.one"))
	assert.Empty(t, steps[0].String())
}

func TestEditedSeesThroughVariablesAndSpelling(t *testing.T) {
	before := parse(t, config)
	assert.Empty(t, hcledit.Steps{before, parse(t, strings.Replace(config, "(1 + 2) * 3", "9", 1))}.Edited("x_a.one"))
	assert.Equal(t, []string{"name"}, hcledit.Steps{before, parse(t, strings.Replace(config, "small = 1", "small = 2", 1))}.Edited("x_a.one"))
}

func TestForbiddenNamesEachPart(t *testing.T) {
	found := hcledit.Forbidden("main.tf", `terraform {
  backend "s3" {}
}
module "far" { source = "git::https://example.com/m" }
module "near" { source = "./m" }
data "external" "e" {}
resource "x_a" "one" {
  provisioner "local-exec" {}
}`)
	require.Len(t, found, 4)
	for i, want := range []string{"line 2: the s3 backend", "the remote module far", "data.external.e",
		"the local-exec provisioner of x_a.one"} {
		assert.Contains(t, found[i], want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(config)
	f.Add("a = (\n1\n)\nb { c = \"${d}\" }")
	f.Fuzz(func(t *testing.T, src string) {
		file, err := hcledit.Parse(src)
		if err != nil {
			return
		}
		for _, p := range file.Places() {
			hcledit.Fold(file.Inline(p.Node.Expr))
			hcledit.Elements(p.Node.Expr)
		}
		again := parse(t, file.String())
		assert.Len(t, again.Places(), len(file.Places()))
	})
}
