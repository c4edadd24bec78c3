package redact

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// BySchema replaces the strings that a configuration gives to the arguments that their provider marks as
// sensitive or write-only. It follows references to variables' defaults and to local values. The schemas are
// keyed by the providers' local names. A configuration that does not parse is returned as it is.
func BySchema(src string, schemas hcledit.Schemas) (redacted string, changed bool) {
	file, err := hcledit.Parse(src)
	if err != nil {
		return src, false
	}
	f := secretFinder{named: map[string]hclsyntax.Expression{}}
	for _, p := range file.Places() {
		if p.Top.Name == "locals" {
			f.named["local."+p.Path] = valueOf(p.Node)
		} else if p.Top.Name == "variable" && p.Path == "default" {
			f.named[p.Top.Address()] = valueOf(p.Node)
		}
	}
	for _, p := range file.Places() {
		f.inValue(valueOf(p.Node), hcledit.Lookup(schemas.Of(p.Top), p.Path).Attribute)
	}
	out := []byte(src)
	for _, token := range literalTokens(src) {
		at := token.Range
		if token.Type != hclsyntax.TokenComment && slices.ContainsFunc(f.secrets, at.Overlaps) {
			mask(out[at.Start.Byte:at.End.Byte])
		}
	}
	return string(out), string(out) != src
}

// valueOf parses an argument's expression, with its places as they are in the whole file.
func valueOf(n *hcledit.Node) hclsyntax.Expression {
	value, _ := hclsyntax.ParseExpression([]byte(n.Expr+"\n"), "", hcl.Pos{Byte: n.Inner}) // The file has parsed.
	return value
}

// secretFinder collects where in a configuration the secret expressions stand.
type secretFinder struct {
	named   map[string]hclsyntax.Expression
	secrets []hcl.Range
}

func (f *secretFinder) inValue(value hclsyntax.Expression, schema *tfjson.SchemaAttribute) {
	switch {
	case schema == nil:
	case schema.Sensitive || schema.WriteOnly:
		f.add(value)
	case schema.AttributeNestedType != nil:
		f.inNested(value, schema.AttributeNestedType.Attributes)
	}
}

// inNested looks into an object with these attributes, or into a list or a map of such objects.
func (f *secretFinder) inNested(value hclsyntax.Expression, attributes map[string]*tfjson.SchemaAttribute) {
	switch value := value.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range value.Exprs {
			f.inNested(element, attributes)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range value.Items {
			if schema := attributes[hcl.ExprAsKeyword(item.KeyExpr)]; schema != nil {
				f.inValue(item.ValueExpr, schema)
			} else {
				f.inNested(item.ValueExpr, attributes)
			}
		}
	}
}

// add notes the strings that become the value. It spares those that only pick it: an index, a key,
// a condition, or the argument of a function that reads a file.
func (f *secretFinder) add(value hclsyntax.Expression) {
	var parts []hclsyntax.Expression
	switch value := value.(type) {
	case *hclsyntax.LiteralValueExpr:
		f.secrets = append(f.secrets, value.Range())
	case *hclsyntax.TemplateExpr:
		parts = value.Parts
	case *hclsyntax.TemplateWrapExpr:
		parts = append(parts, value.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		parts = append(parts, value.Expression)
	case *hclsyntax.ConditionalExpr:
		parts = append(parts, value.TrueResult, value.FalseResult)
	case *hclsyntax.TupleConsExpr:
		parts = value.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range value.Items {
			parts = append(parts, item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(passesOn, value.Name) {
			parts = value.Args
		}
	case *hclsyntax.ScopeTraversalExpr:
		parts = f.take(value.Traversal)
	}
	for _, part := range parts {
		f.add(part)
	}
}

// passesOn are the functions whose result contains their arguments.
var passesOn = list("jsonencode yamlencode base64encode sensitive tostring trimspace chomp coalesce try join concat merge tomap tolist")

// take returns the expression that a reference names. It does so only once, since locals can refer to each other.
func (f *secretFinder) take(reference hcl.Traversal) []hclsyntax.Expression {
	attribute, _ := reference[min(1, len(reference)-1)].(hcl.TraverseAttr)
	name := reference.RootName() + "." + attribute.Name
	value := f.named[name]
	delete(f.named, name)
	return []hclsyntax.Expression{value}
}
