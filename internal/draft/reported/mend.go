package reported

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxMends limits how often one snippet is mended and parsed again.
const maxMends = 60

const ellipsis = `(?:\.{2,}|…|\[ ?(?:\.{3}|…) ?\]|\( ?(?:\.{3}|…) ?\)|<(?i:snip|\.\.\.|omitted|truncated)[^>\n]*>)`

// rewrite is a replacement in the text, with the assumption that it makes.
type rewrite struct {
	pattern    *regexp.Regexp
	with, note string
}

// rewrites lists the fixes for damage that a pattern can recognise. They are applied in order, and only to a block that does not parse.
var rewrites = []rewrite{
	{regexp.MustCompile(`[“”„]`), `"`, "Typographic quotes were made plain."},
	{regexp.MustCompile(`(?m)^([ \t]*[\w-]+ *= *)['‘]([^'"’\n]*)['’]`), `$1"$2"`, "Single quotes were made double."},
	{regexp.MustCompile(`(?m)^([ \t]*[\w-]+)\\_`), `${1}_`, "Markdown's escapes were removed."},
	{regexp.MustCompile(`(?m)^([ \t]*)\*\*(.*)\*\*$`), `$1$2`, "Markdown's emphasis was removed."},
	{regexp.MustCompile(`(?m)^([ \t]*[\w"-]+(?: +"[^"\n]*")*)[ \t]*\n[ \t]*\{`), `$1 {`, "An opening brace was moved up to its block's line."},
	{regexp.MustCompile(`(?m)^[ \t]*[\w-]+ *= *` + ellipsis + `[ \t]*\n`), "", "An argument whose value was left out was removed."},
	{regexp.MustCompile(`(?m)^[ \t]*(?:` + ellipsis + `[^="{}\n]*|\.[ \t]*)\n`), "", "An ellipsis that stands for omitted lines was removed."},
	{regexp.MustCompile(`([{\[,]) *(?:\.{3}|…) *([}\]\n])`), "$1$2", "An ellipsis that stands for omitted lines was removed."},
	{regexp.MustCompile(`(?m)[ \t]+(?:<[-=]{1,}|←).*$`), "", "A remark that points at a line was removed."},
}

// mend returns a snippet as HCL that parses. What cannot be mended is left out.
func (d *drafter) mend(text string) config {
	if parses(text) {
		return d.modernise(config(text))
	}
	var mended strings.Builder
	budget := maxMends
	for _, block := range splitBlocks(text) {
		if whole, ok := d.mendBlock(block, &budget); ok {
			mended.WriteString(whole)
		} else {
			d.note("The block that begins `%s` was left out: it could not be made to parse.", excerpt(block))
			d.caveats.Add(scenario.Cut, "A block that could not be made to parse was left out.")
		}
	}
	if !parses(mended.String()) {
		return ""
	}
	return d.modernise(config(mended.String()))
}

func splitBlocks(text string) []string {
	var blocks []string
	from, at := 0, 0
	for line := range strings.Lines(text) {
		if at > from && report.StartsBlock(strings.TrimSuffix(line, "\n")) {
			blocks, from = append(blocks, text[from:at]), at
		}
		at += len(line)
	}
	return append(blocks, text[from:])
}

func (d *drafter) mendBlock(text string, budget *int) (string, bool) {
	text = strings.TrimRight(text, "\n") + "\n"
	for _, r := range rewrites {
		if parses(text) {
			return text, true
		}
		if r.pattern.MatchString(text) {
			text = r.pattern.ReplaceAllString(text, r.with)
			d.note("%s", r.note)
		}
	}
	for ; *budget > 0; *budget-- {
		_, err := hcledit.Parse(text)
		first, mendable := errors.AsType[*hcledit.SyntaxError](err)
		if !mendable {
			return text, err == nil
		}
		mended, note := mendError(text, first)
		if mended == text {
			break
		}
		text = mended
		d.note("%s", note)
	}
	return "", false
}

var (
	argument   = regexp.MustCompile(`^(\s*"?[\w-]+"?\s*)[=:]\s*(.*?)[\s,;]*$`)
	dottedName = regexp.MustCompile(`^(\s*)([\w-]+[./:][\w./:-]+)( *=)`)
)

// mendError makes one change for the first syntax error, and says what it was.
func mendError(text string, first *hcledit.SyntaxError) (mended, note string) {
	if split := splitArguments(text); split != text {
		return split, "Arguments that stood on one line were given a line each."
	}
	lines := strings.Split(text, "\n")
	if i := unterminated(lines); i >= 0 {
		return withLine(lines, i, mendString(lines[i])), fmt.Sprintf("The quotes in `%s` were paired up.", excerpt(lines[i]))
	}
	if i := slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, `"${`) && !strings.Contains(line[strings.LastIndex(line, "${"):], "}") && !strings.HasSuffix(line, "(") &&
			!strings.HasSuffix(line, ",") && !strings.HasSuffix(line, "{")
	}); i >= 0 {
		note = fmt.Sprintf("The line `%s` is cut short, and was left out.", excerpt(lines[i]))
		return strings.Join(slices.Delete(lines, i, i+1), "\n"), note
	}
	if balanced := balance(text); balanced != text {
		return balanced, "Braces and brackets were paired up."
	}
	i := first.Line - 1
	if i < 0 || i >= len(lines) {
		return text, ""
	}
	line := lines[i]
	m := argument.FindStringSubmatch(line)
	switch {
	case first.Summary == "Attribute redefined":
		return withLine(lines, i, "# "+strings.TrimSpace(line)),
			fmt.Sprintf("`%s` sets an argument a second time, and was commented out.", excerpt(line))
	case first.Summary == "Missing item separator" && i > 0 && !strings.HasSuffix(lines[i-1], ",") && isExpression(strings.Trim(line, " \t,")):
		return withLine(lines, i-1, lines[i-1]+","), "A missing comma was added."
	case dottedName.MatchString(line):
		return withLine(lines, i, dottedName.ReplaceAllString(line, `$1"$2"$3`)), fmt.Sprintf("The key in `%s` was quoted.", excerpt(line))
	case m != nil && m[2] != "" && line != m[1]+"= "+m[2] && isExpression(m[2]):
		return withLine(lines, i, m[1]+"= "+m[2]), fmt.Sprintf("The punctuation of `%s` was corrected.", excerpt(line))
	case m != nil && m[2] != "" && !isExpression(m[2]) && !strings.ContainsAny(m[2][len(m[2])-1:], "{[("):
		return withLine(lines, i, m[1]+"= "+standIn(m[2])),
			fmt.Sprintf("The value in `%s` is no HCL, and was read as `%s`.", excerpt(line), excerpt(standIn(m[2])))
	case report.StartsBlock(line):
		return text, ""
	}
	return strings.Join(slices.Delete(lines, i, i+1), "\n"), fmt.Sprintf("The line `%s` is no HCL, and was left out.", excerpt(line))
}

func withLine(lines []string, i int, line string) string {
	lines[i] = line
	return strings.Join(lines, "\n")
}

// standIn turns text that is not HCL into a value. It drops a remark that follows a real value, and otherwise quotes the text.
func standIn(value string) string {
	for i, c := range value {
		if c == ' ' && i < 400 && strings.ContainsAny(value[:1], `"[0123456789tf`) && isExpression(value[:i]) {
			return value[:i]
		}
	}
	if inside, ok := strings.CutPrefix(value, "["); ok && strings.HasSuffix(value, "]") {
		return "[" + hcledit.Quote(strings.Trim(inside, `"] `)) + "]"
	}
	return hcledit.Quote(strings.Trim(value, `"`))
}

var heredocStart = regexp.MustCompile(`<<-?(\w+)\s*$`)

// unterminated returns the first line that leaves a string open, or -1.
func unterminated(lines []string) int {
	heredoc := ""
	for i, line := range lines {
		bare := strings.TrimSpace(line)
		if m := heredocStart.FindStringSubmatch(line); heredoc == "" && m != nil {
			heredoc = m[1]
		} else if bare == heredoc {
			heredoc = ""
		} else if heredoc == "" && argument.MatchString(line) && !strings.ContainsAny(line, "#$") &&
			strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(line), `"`)%2 == 1 {
			return i
		}
	}
	return -1
}

func mendString(line string) string {
	m := argument.FindStringSubmatch(line)
	return strings.ReplaceAll(m[1], `"`, "") + "= " + standIn(strings.ReplaceAll(m[2], `"`, ""))
}

func lex(text string) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	return tokens
}

// excerpt returns the start of a text's first line, fit to stand between backticks.
func excerpt(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return prose.Clip(strings.ReplaceAll(line, "`", ""), 60)
}
