package reported

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack, hclsyntax.TokenOParen: hclsyntax.TokenCParen,
}

func isCloser(t hclsyntax.TokenType) bool {
	return t == hclsyntax.TokenCBrace || t == hclsyntax.TokenCBrack || t == hclsyntax.TokenCParen
}

// opening is a bracket that has not been closed yet.
type opening struct {
	closer hclsyntax.TokenType
	// indent is the indentation of the bracket's line. nested is set once a line with more indentation follows.
	indent int
	nested bool
}

// balance adds or removes one closing bracket, as a step towards paired brackets. The indentation shows where one is missing. If it does
// not, the bracket is added at the end.
func balance(text string) string {
	tokens := lex(text)
	surplus := 0
	for _, t := range tokens {
		if _, opens := closers[t.Type]; opens {
			surplus++
		} else if isCloser(t.Type) {
			surplus--
		}
	}
	var open []opening
	indent, line := 0, 0
	for i, t := range tokens {
		at := t.Range.Start.Byte
		if t.Range.Start.Line > line && t.Type != hclsyntax.TokenNewline && t.Type != hclsyntax.TokenComment &&
			t.Type != hclsyntax.TokenStringLit && t.Type != hclsyntax.TokenCHeredoc {
			indent, line = t.Range.Start.Column, t.Range.Start.Line
			if n := len(open) - 1; n >= 0 && indent > open[n].indent {
				open[n].nested = true
			} else if n > 0 && surplus > 0 && open[n].nested && (indent < open[n].indent || !isCloser(t.Type)) {
				return text[:at] + string(rune(open[n].closer)) + "\n" + strings.Repeat(" ", max(0, indent-1)) + text[at:]
			}
		}
		n := len(open) - 1
		switch closer, opens := closers[t.Type]; {
		case opens:
			open = append(open, opening{closer: closer, indent: indent})
		case !isCloser(t.Type):
		case n >= 0 && open[n].closer != t.Type && surplus > 0:
			return text[:at] + string(rune(open[n].closer)) + "\n" + text[at:]
		case surplus < 0 && (n < 0 || open[n].closer != t.Type ||
			n == 0 && slices.ContainsFunc(tokens[i+1:], func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenIdent })):
			return text[:at] + text[at+1:]
		case n >= 0:
			open = open[:n]
		}
	}
	if len(open) > 0 {
		return text + string(rune(open[len(open)-1].closer)) + "\n"
	}
	return text
}

// splitArguments puts each argument on its own line where line ends were lost, as in `a { b = 1 c = 2 }`.
func splitArguments(text string) string {
	tokens := lex(text)
	ends := []hclsyntax.TokenType{hclsyntax.TokenCQuote, hclsyntax.TokenNumberLit, hclsyntax.TokenIdent, hclsyntax.TokenCBrace,
		hclsyntax.TokenCBrack, hclsyntax.TokenCParen}
	starts := func(i int) bool {
		return tokens[i].Type == hclsyntax.TokenIdent && i+1 < len(tokens) &&
			(tokens[i+1].Type == hclsyntax.TokenEqual || tokens[i+1].Type == hclsyntax.TokenOBrace)
	}
	crowded := map[int]bool{}
	for i := 2; i < len(tokens); i++ {
		before, line := tokens[i-1], tokens[i].Range.Start.Line
		isHeader := before.Type == hclsyntax.TokenIdent && tokens[i-2].Type != hclsyntax.TokenEqual && tokens[i-2].Type != hclsyntax.TokenDot
		opensTwice := before.Type == hclsyntax.TokenOBrace && i+1 < len(tokens) && tokens[i+1].Type == hclsyntax.TokenOBrace
		if starts(i) && before.Range.End.Line == line && (slices.Contains(ends, before.Type) && !isHeader || opensTwice) {
			crowded[line] = true
		}
	}
	var split strings.Builder
	done := 0
	for i, t := range tokens {
		if i > 0 && crowded[t.Range.Start.Line] && tokens[i-1].Type != hclsyntax.TokenNewline && (starts(i) || t.Type == hclsyntax.TokenCBrace) {
			split.WriteString(strings.TrimRight(text[done:t.Range.Start.Byte], " ,;") + "\n")
			done = t.Range.Start.Byte
		}
	}
	return split.String() + text[done:]
}
