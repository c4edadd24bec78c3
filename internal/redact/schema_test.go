package redact

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type attributes = map[string]*tfjson.SchemaAttribute

var login = attributes{"user": {}, "pin": {Sensitive: true}, "word": {WriteOnly: true}}

var vault = map[string]*tfjson.ProviderSchema{"acme": {
	ConfigSchema: &tfjson.Schema{Block: &tfjson.SchemaBlock{Attributes: login}},
	ResourceSchemas: map[string]*tfjson.Schema{"acme_vault": {Block: &tfjson.SchemaBlock{
		Attributes: attributes{
			"body": {Sensitive: true}, "logins": {AttributeNestedType: &tfjson.SchemaNestedAttributeType{Attributes: login}},
		},
		NestedBlocks: map[string]*tfjson.SchemaBlockType{"login": {Block: &tfjson.SchemaBlock{Attributes: login}}},
	}}},
}}

// Each "hush" is a secret, and each "kept" is none.
const vaultConfig = `
provider "acme" { pin = "hush" }
variable "kept" { default = "hush" }
locals {
  a = "hush-${var.kept}${local.a}"
  b = "kept"
}
resource "acme_vault" "kept" {
  body   = jsonencode({ "kept" = "hush", from = file("kept"), other = local.a }) # kept
  logins = [{ user = "kept", pin = "hush" }]
  login {
    user = local.b
    word = <<EOT
hush
EOT
  }
  dynamic "login" {
    content { pin = other.thing["kept"].id == "kept" ? "hush" : null }
  }
}
`

func TestWhatTheSchemaMarksIsReplacedAndNothingElse(t *testing.T) {
	got, changed := BySchema(vaultConfig, vault)
	require.True(t, changed)
	assert.NotContains(t, got, "hush")
	assert.Equal(t, strings.Count(vaultConfig, "kept"), strings.Count(got, "kept"), got)
	_, changed = BySchema(got, vault)
	assert.False(t, changed)
}

func FuzzBySchemaAndLiterals(f *testing.F) {
	f.Add(vaultConfig)
	f.Fuzz(func(t *testing.T, src string) {
		got, _ := BySchema(src, vault)
		assert.Len(t, got, len(src))
		assert.Equal(t, src, Literals(src, func(same string) string { return same }))
	})
}
