package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/prose"
)

// The secrets are put together here, so that no scanner takes this file for a leak.
var (
	noise = strings.Repeat("q7Rk2mVb9T", 7)
	id    = "3f2a9c1e-77b4-4d05-9e6a-5c8d21b0f4aa"
)

// examples hold a configuration with a hole, and the secret that goes in it.
var examples = map[string][2]string{
	"private key": {
		"a = <<EOT\n-----BEGIN RSA PRIVATE KEY-----\n%s\nAb==\n-----END RSA PRIVATE KEY-----\nEOT\n", noise[:64],
	},
	"cut private key":               {`a = "-----BEGIN PRIVATE KEY-----\n%s\n..."`, noise[:64]},
	"subscription in an id":         {`a = "/subscriptions/%s/resourceGroups/g"`, id},
	"subscription by name":          {"variable \"subscription_id\" {\n  default = \"%s\"\n}", id},
	"tenant":                        {`tenant_id = "%s"`, id},
	"AWS key id":                    {`a = "AKIA%s"`, strings.ToUpper(noise[:16])},
	"Google API key":                {`a = "AIza%s"`, noise[:35]},
	"Entra client secret":           {`a = "abc8Q~%s"`, noise[:34]},
	"prefixed token":                {`a = "ghp_%s"`, noise[:36]},
	"JSON web token":                {`a = "eyJ%s"`, noise[:12] + "." + noise[:20] + "." + noise[:20]},
	"authorization header":          {`a = "Bearer %s"`, noise[:30]},
	"Slack webhook":                 {`a = "https://hooks.slack.com/services/%s"`, noise[:40]},
	"signed URL":                    {`a = "https://s.example/c?sv=2020&sig=%s%%3D"`, noise[:40]},
	"connection string":             {`a = "AccountName=s;AccountKey=%s==;EndpointSuffix=example"`, noise[:42]},
	"password in a URL":             {`a = "postgres://admin:%s@db.example/x"`, "hunter22"},
	"password argument":             {`admin_password = "%s\"\u00e9"`, "Tr0ub4dor&3"},
	"key argument":                  {`client_secret = "%s"`, noise[:24]},
	"write-only or secret argument": {`value_wo = "%s"`, "plain words"},
	"write-only or secret heredoc":  {"secret_string = <<EOT\n%s\nEOT\n", `{"pin": "open sesame"}`},
	"environment variable":          {"# export ARM_CLIENT_SECRET=%s\n", noise[:24]},
}

func parses(src string) bool {
	_, diags := hclsyntax.ParseConfig([]byte(src), "main.tf", hcl.InitialPos)
	return !diags.HasErrors()
}

func TestEveryRuleHasAnExample(t *testing.T) {
	require.Len(t, examples, len(rules))
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			secret := examples[r.name][1]
			src := fmt.Sprintf(examples[r.name][0], secret)
			assert.NotContains(t, r.apply(src, prose.Lower(src)), secret)

			got, kinds := Config(src)
			assert.NotContains(t, got, secret)
			assert.Equal(t, []string{r.kind}, kinds)
			assert.Len(t, got, len(src))
			assert.True(t, parses(got), got)

			again, kinds := Config(got)
			assert.Equal(t, got, again)
			assert.Empty(t, kinds)
		})
	}
}

func TestWhatIsNoSecret(t *testing.T) {
	for _, src := range []string{
		`password = var.password`, `password = "${random_password.db1.result}"`, `password = "(sensitive value)"`,
		`password = "<your password 1>"`, `secret = "my-application-secret-2"`, `key = "environments/production.tfstate"`,
		`secret = "https://v.vault.example/secrets/a/0123456789abcdef"`, `private_key = "~/.ssh/id_rsa_deploy_2"`,
		`subscription_id = "00000000-0000-0000-0000-000000000000"`, `a = "/subscriptions/12345678-1234-9876-4563-123456789012/x"`,
		`role_definition_id = "` + id + `"`, `a = "postgres://u:${var.p}@h"`, `a = "https://example.com:8443/a@b"`,
		`a = "AccountKey=${azurerm_storage_account.a.primary_access_key};"`, `sku = "Basic tier"`,
		"terraform import random_uuid.tenant " + id,
		`resource "random_password" "password" { length = 12 }`,
	} {
		got, kinds := Config(src)
		assert.Equal(t, src, got)
		assert.Empty(t, kinds, src)
	}
}

func TestStandInsKeepShapeAndDifference(t *testing.T) {
	assert.NotEqual(t, Text(`password = "Passw0rd-one"`), Text(`password = "Passw0rd-two"`))
	assert.Regexp(t, `^password = "[XYZ][xyz]{4}[01][xyz]{2}-[xyz]{3}"$`, Text(`password = "Passw0rd-one"`))

	got := re(guid).FindAllString(Text("sub = \""+strings.ToUpper(id)+"\"\nid = \"/subscriptions/"+id+"\""), -1)
	require.Len(t, got, 2)
	assert.Equal(t, got[0], got[1])
	assert.Contains(t, got[0], zeroGUID)

	_, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(Text("AccountKey="+noise[:42]+"=="), "AccountKey="))
	assert.NoError(t, err)
}

func TestJSONStaysValidAndExact(t *testing.T) {
	doc := `{"n":9007199254740993,"password":"Tr0ub4dor\u00263","main.tf":"a = 1\npassword = \"Tr0ub4dor3\"\nAKIA` +
		strings.ToUpper(noise[:16]) + `"}`
	got := string(JSON([]byte(doc)))
	assert.True(t, json.Valid([]byte(got)), got)
	assert.Contains(t, got, `{"n":9007199254740993,"password":"`)
	assert.NotContains(t, got, "Tr0ub4dor")
	assert.NotContains(t, got, strings.ToUpper(noise[:16]))
}

func BenchmarkALog(b *testing.B) {
	log := strings.Repeat("2024-05-01T10:00:00.000Z [DEBUG] provider: GET https://example.com/subscriptions/"+id+"/groups?api-version=1\n"+
		"2024-05-01T10:00:00.000Z [TRACE] provider: walking the graph, and waiting for an answer\n", 5000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		Text(log)
	}
}

func FuzzConfig(f *testing.F) {
	for _, example := range examples {
		f.Add(fmt.Sprintf(example[0], example[1]))
	}
	f.Fuzz(func(t *testing.T, src string) {
		assert.Len(t, Text(src), len(src))
		doc, err := json.Marshal(map[string]string{"file": src, "password": src})
		require.NoError(t, err)
		assert.True(t, json.Valid(JSON(doc)), "%s", JSON(doc))
	})
}
