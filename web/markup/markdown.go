package markup

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

const (
	// maxMarkdown is GitHub's limit for a post. Longer text came from a file.
	maxMarkdown = 64 << 10
	// Parsing nested brackets and emphasis takes quadratic time.
	maxDelimiters = 4000
)

// Markdown shows a post. Its HTML shows as text, and its images as links, so
// that reading a report loads nothing from anywhere.
func Markdown(text string) string {
	delimiters := 0
	for _, mark := range []string{"[", "*", ">", "<"} {
		delimiters += strings.Count(text, mark)
	}
	var out bytes.Buffer
	if len(text) > maxMarkdown || delimiters > maxDelimiters || converter().Convert([]byte(text), &out) != nil {
		return Text(text)
	}
	return policy().Sanitize(out.String())
}

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(htmlrenderer.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(postRenderer{}, 1))),
	)
})

// policy is a second guard: the converter already writes nothing else.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "h3", "h4", "em", "strong", "del", "code", "pre", "span",
		"blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("class").Matching(bluemonday.SpaceSeparatedTokens).OnElements("pre", "span")
	p.AllowAttrs("tabindex").Matching(bluemonday.Integer).OnElements("pre")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("href").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto")
	p.RequireNoFollowOnLinks(true)
	p.RequireNoReferrerOnLinks(true)
	return p
})

type postRenderer struct{}

func (postRenderer) RegisterFuncs(reg renderer.NodeRendererFuncRegisterer) {
	for kind, write := range map[ast.NodeKind]func(ast.Node, []byte) string{
		ast.KindFencedCodeBlock: codeBlock, ast.KindCodeBlock: codeBlock,
		ast.KindHTMLBlock: htmlBlock, ast.KindRawHTML: rawHTML, ast.KindImage: image,
	} {
		reg.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				_, _ = w.WriteString(write(node, source)) // Writing to memory cannot fail.
			}
			return ast.WalkSkipChildren, nil
		})
	}
	// A post's headings stand below the page's own.
	reg.Register(ast.KindHeading, func(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
		tag := "</h3>"
		if entering {
			tag = "<h3>"
		}
		_, err := w.WriteString(tag)
		return ast.WalkContinue, err
	})
}

var (
	configStart = regexp.MustCompile(`(?m)^\s*(resource|data|variable|provider|module|output) "|^(locals|terraform) \{`)
	engineSpoke = regexp.MustCompile(`(?m)^[│\s]*Error: |^\s*# \S+ (will|must) be`)
	// unseen is what GitHub does not show either: comments, and the tags that fold a log away.
	unseen = regexp.MustCompile(`(?is)<!--.*?-->|</?(details|summary)( open)?>`)
)

// codeBlock goes by the content: reporters label plans as HCL, and configs as nothing.
func codeBlock(node ast.Node, source []byte) string {
	text := string(node.Lines().Value(source))
	if configStart.MatchString(text) && !engineSpoke.MatchString(text) {
		return block("", hclLines(text))
	}
	return Output(text)
}

func htmlBlock(node ast.Node, source []byte) string {
	text := string(node.Lines().Value(source))
	if b, ok := node.(*ast.HTMLBlock); ok && b.HasClosure() {
		text += string(b.ClosureLine.Value(source))
	}
	if text = strings.TrimSpace(unseen.ReplaceAllString(text, "")); text == "" {
		return ""
	}
	return "<p>" + strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") + "</p>"
}

func rawHTML(node ast.Node, source []byte) string {
	raw, _ := node.(*ast.RawHTML)
	return html.EscapeString(unseen.ReplaceAllString(string(raw.Segments.Value(source)), ""))
}

func image(node ast.Node, source []byte) string {
	img, _ := node.(*ast.Image)
	label := "image"
	if alt, ok := img.FirstChild().(*ast.Text); ok {
		label += ": " + string(alt.Value(source))
	}
	return fmt.Sprintf(`<a href="%s">[%s]</a>`, html.EscapeString(string(img.Destination)), html.EscapeString(label))
}
