package rulebook

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
)

// Rule is one piece of a service's behaviour.
type Rule struct {
	record.Rule
	// Method is set in a rule about requests, and empty in one about objects.
	Method     string
	language   *Language
	patterns   [][]string
	attributes hclsyntax.Attributes
	// packed is set in an entry that stands for a namespace's generated rules.
	packed func() Book
}

// Effect is an attribute of a rule that says what happens.
type Effect string

// The effects.
const (
	Defaults  Effect = "defaults"
	Set       Effect = "set"
	Remove    Effect = "remove"
	Keep      Effect = "keep"
	Children  Effect = "children"
	Stock     Effect = "stock"
	Update    Effect = "update"
	Inline    Effect = "inline"
	View      Effect = "view"
	Adds      Effect = "adds"
	Rewrites  Effect = "rewrites"
	Fixed     Effect = "fixed"
	Exists    Effect = "exists"
	Documents Effect = "documents"
	Alias     Effect = "alias"
	Name      Effect = "name"
	Refuse    Effect = "refuse"
	Answer    Effect = "answer"
	Status    Effect = "status"
	Headers   Effect = "headers"
)

var methods = []string{"", "GET", "HEAD", "PUT", "PATCH", "POST", "DELETE"}

// Language is what one cloud's rules can say, besides the variables and functions that all have.
type Language struct {
	// ObjectEffects and RequestEffects are those that its simulator carries out, in rules without and with a method.
	ObjectEffects, RequestEffects []Effect
	OwnVariables                  func(Scope) map[string]any
	OwnFunctions                  map[string]function.Function
}

func (l *Language) hasFunction(name string) bool {
	_, common := functions[name]
	_, own := l.OwnFunctions[name]
	return common || own
}

// Parse reads one file of rules.
func (l *Language) Parse(filename string, source []byte) (Book, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	file, diagnostics := hclsyntax.ParseConfig(source, filename, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	body, _ := file.Body.(*hclsyntax.Body)
	for _, attribute := range body.Attributes {
		return nil, fmt.Errorf("%s: %q stands outside a rule block", attribute.NameRange, attribute.Name)
	}
	var book Book
	for _, block := range body.Blocks {
		rule, err := l.parseRule(block)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", block.DefRange(), err)
		}
		rule.Digest = backend.Digest(block.Range().SliceBytes(source))
		book = append(book, rule)
	}
	return book, nil
}

func (l *Language) parseRule(block *hclsyntax.Block) (*Rule, error) {
	if block.Type != "rule" || len(block.Labels) != 1 || len(block.Body.Blocks) > 0 {
		return nil, errors.New(`want rule "NAME" { … }, with attributes and no blocks inside`)
	}
	r := &Rule{Rule: record.Rule{Name: block.Labels[0]}, language: l, attributes: block.Body.Attributes}
	if r.Source = strings.Join(r.constant("source"), " "); r.Source == "" {
		return nil, errors.New("the rule needs a source: where the behaviour is known from")
	}
	if r.Method = strings.ToUpper(strings.Join(r.constant("method"), " ")); !slices.Contains(methods, r.Method) {
		return nil, fmt.Errorf("the method is %q; want one of %s", r.Method, strings.Join(methods[1:], ", "))
	}
	for _, pattern := range r.constant("on") {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("on = %q: %w", pattern, err)
		}
		r.patterns = append(r.patterns, strings.Split(strings.ToLower(strings.Trim(pattern, "/")), "/"))
	}
	if r.patterns == nil {
		return nil, errors.New(`the rule needs on: a path such as "Microsoft.Example/things/*", or a list of them`)
	}
	return r, r.check()
}

// check finds a rule's mistakes when it is loaded, so that they do not show up as gaps in a later run.
func (r *Rule) check() error {
	effects := r.language.ObjectEffects
	if r.Method != "" {
		effects = r.language.RequestEffects
	}
	for name, attribute := range r.attributes {
		if !slices.Contains(effects, Effect(name)) && !slices.Contains([]string{"source", "on", "method", "when"}, name) {
			return fmt.Errorf("%q has no meaning in this rule; want one of %v", name, effects)
		}
		for _, variable := range attribute.Expr.Variables() {
			if _, ok := r.language.Variables(Scope{})[variable.RootName()]; !ok {
				return fmt.Errorf("%s: there is no variable %q", name, variable.RootName())
			}
		}
		var unknown string
		_ = hclsyntax.VisitAll(attribute.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && !r.language.hasFunction(call.Name) {
				unknown = call.Name
			}
			return nil
		})
		if unknown != "" {
			return fmt.Errorf("%s: there is no function %q", name, unknown)
		}
	}
	if !slices.ContainsFunc(effects, r.Has) {
		return fmt.Errorf("the rule does nothing; give it one of %v", effects)
	}
	return nil
}

// constant returns an attribute that is plain text or a list of it.
func (r *Rule) constant(name string) []string {
	attribute := r.attributes[name]
	if attribute == nil {
		return nil
	}
	value, diagnostics := attribute.Expr.Value(nil)
	if diagnostics.HasErrors() {
		return nil
	}
	return Strings(fromCty(value))
}

// Has reports whether the rule has an effect.
func (r *Rule) Has(effect Effect) bool { return r.attributes[string(effect)] != nil }

// Strings returns a value that is text, or the texts of a list.
func Strings(value any) (texts []string) {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
