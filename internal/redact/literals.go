package redact

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// StandIn returns what replaces a secret.
func StandIn(secret string) string {
	masked := []byte(secret)
	mask(masked)
	return string(masked)
}

// Literals returns a configuration with change applied to each part that its author was free to write:
// strings, the lines of heredocs, and comments. Names and the labels of blocks stay as they are.
func Literals(src string, change func(string) string) string {
	var out strings.Builder
	end := 0
	for _, token := range literalTokens(src) {
		out.WriteString(src[end:token.Range.Start.Byte] + change(string(token.Bytes)))
		end = token.Range.End.Byte
	}
	return out.String() + src[end:]
}

func literalTokens(src string) (found hclsyntax.Tokens) {
	tokens, _ := hclsyntax.LexConfig([]byte(src), "", hcl.InitialPos) // The tokens around a syntax error still count.
	isLabel := false
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenOQuote && i > 0 {
			isLabel = tokens[i-1].Type == hclsyntax.TokenIdent || tokens[i-1].Type == hclsyntax.TokenCQuote
		}
		if token.Type == hclsyntax.TokenStringLit || token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenQuotedLit && !isLabel {
			found = append(found, token)
		}
	}
	return found
}
