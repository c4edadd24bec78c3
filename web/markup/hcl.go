package markup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// File shows a file with line numbers, coloured where its name says that it is HCL.
func File(name, text string) string {
	if strings.HasSuffix(name, ".tf") {
		return block("numbered", hclLines(text))
	}
	return block("numbered", clip(text, plain))
}

// hclLines colours with HCL's own lexer, which takes broken source too.
func hclLines(text string) []line {
	text = strings.TrimRight(text, "\n")
	if len(text) > maxBytes/2 || strings.Count(text, "\n") > headLines+tailLines {
		return clip(text, plain)
	}
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	lines, at := []line{{}}, 0
	write := func(class string, end int) {
		for i, piece := range strings.Split(text[at:end], "\n") {
			if i > 0 {
				lines = append(lines, line{})
			}
			if last := &lines[len(lines)-1]; piece != "" {
				last.spans = append(last.spans, span{class, piece})
			}
		}
		at = end
	}
	for i, token := range tokens {
		if class := classOf(tokens, i); class != "" && token.Range.Start.Byte >= at && token.Range.End.Byte <= len(text) {
			write("", token.Range.Start.Byte)
			write(class, token.Range.End.Byte)
		}
	}
	write("", len(text))
	return lines
}

var tokenClasses = map[hclsyntax.TokenType]string{
	hclsyntax.TokenComment: "dim", hclsyntax.TokenNumberLit: "number",
	hclsyntax.TokenOQuote: "string", hclsyntax.TokenCQuote: "string", hclsyntax.TokenQuotedLit: "string",
	hclsyntax.TokenOHeredoc: "string", hclsyntax.TokenCHeredoc: "string", hclsyntax.TokenStringLit: "string",
	hclsyntax.TokenTemplateInterp: "keyword", hclsyntax.TokenTemplateControl: "keyword", hclsyntax.TokenTemplateSeqEnd: "keyword",
}

func classOf(tokens hclsyntax.Tokens, i int) string {
	switch word, next := string(tokens[i].Bytes), tokens[min(i+1, len(tokens)-1)].Type; {
	case tokens[i].Type != hclsyntax.TokenIdent:
		return tokenClasses[tokens[i].Type]
	case next == hclsyntax.TokenEqual:
		return "name"
	case word == "true" || word == "false" || word == "null":
		return "number"
	case next == hclsyntax.TokenOQuote || next == hclsyntax.TokenOBrace || next == hclsyntax.TokenOParen:
		return "keyword"
	}
	return ""
}

// Faults shows only the numbered lines that have a message, each with its message.
func Faults(text string, messages map[int]string) string {
	var lines []line
	source := strings.Split(text, "\n")
	for _, number := range slices.Sorted(maps.Keys(messages)) {
		if number >= 1 && number <= len(source) {
			code := clip(source[number-1], func(text string) line { return hclLines(text)[0] })[0].spans
			lines = append(lines, line{"flagged", append([]span{{"dim", fmt.Sprintf("line %d  ", number)}}, code...)})
			lines = append(lines, clip(messages[number], func(text string) line { return line{spans: []span{{"remove", text}}} })...)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return block("wrapped faults", lines)
}
