package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// identifier matches the names of ids that are GUIDs, such as a tenant's, and so do not refer to another resource.
var identifier = regexp.MustCompile(`(^|_)(tenant|object|principal|client|application|app|subscription)_ids?$|uuid|guid`)

// guesses gives a value that most providers accept for an argument or variable of such a name. The first match wins.
var guesses = []struct {
	name *regexp.Regexp
	expr string
}{
	{regexp.MustCompile(`(^|_)(enabled?|create|use)(_|$)|^is_`), `true`},
	{regexp.MustCompile(`(^|_)(tags|labels)$`), `{}`},
	{identifier, `"11111111-2222-3333-4444-555555555555"`},
	{regexp.MustCompile(`(^|_)location$`), `"westeurope"`},
	{regexp.MustCompile(`(^|_)region$`), `"us-east-1"`},
	{regexp.MustCompile(`(password|secret|passphrase)$`), `"Example-Passw0rd!"`},
	{regexp.MustCompile(`(user_?name|login|_user)$`), `"exampleadmin"`},
	{regexp.MustCompile(`public_key|ssh_key$|key_data$`), `"` + sshPublicKey + `"`},
	{regexp.MustCompile(`(^|_)arns?$`), `"arn:aws:iam::123456789012:role/example"`},
	{regexp.MustCompile(`email`), `"owner@example.com"`},
	{regexp.MustCompile(`(^|_)(urls?|uris?|endpoint|issuer)$`), `"https://example.com"`},
	{regexp.MustCompile(`(domain(_name)?|dns_names?|fqdns?|host_?names?|common_name)$`), `"example.com"`},
	{regexp.MustCompile(`address_spaces?$`), `"10.0.0.0/16"`},
	{regexp.MustCompile(`cidr|address_prefix|ip_ranges?$`), `"10.0.1.0/24"`},
	{regexp.MustCompile(`(^|_)(ips?|ip_address(es)?|dns_servers?)$`), `"10.0.1.10"`},
	{regexp.MustCompile(`(^|_)ports?$`), `443`},
	{regexp.MustCompile(`rfc3339|timestamp|(^|_)(date|expiry)$|(start|end)_time$`), `"2099-01-01T00:00:00Z"`},
	{regexp.MustCompile(`(^|_)duration$`), `"1s"`},
	{regexp.MustCompile(`(^|_)length$`), `16`},
	{regexp.MustCompile(`(^|_)priority$`), `100`},
	{regexp.MustCompile(`(^|_)days$`), `30`},
	{regexp.MustCompile(`(^|_)(count|capacity|hours|minutes|seconds|index)$`), `1`},
	{regexp.MustCompile(`(^|_)(policy|json)$`), `"{}"`},
	{regexp.MustCompile(`(^|_)(name|prefix|description|content|value)$`), `"example"`},
}

func byName(name string) string {
	for _, g := range guesses {
		if g.name.MatchString(name) {
			return g.expr
		}
	}
	return ""
}

// value makes up an expression for an argument. If it knows nothing about the argument but its type, it returns a value of that type when
// must is set, and otherwise "".
func (w *Work) value(top *hcledit.Node, path string, must bool) string {
	field := hcledit.Lookup(w.in.Schemas.Of(top), path)
	if model := w.recipe(top).Follow(path); model != nil && !model.IsBlock() {
		return w.distinct(top, path, w.inOwnDomain(w.adopt(top, model.Expr)))
	}
	if l := w.parentOf(top, path); l.resourceType != "" {
		if !must && builtIn(l.resourceType) == nil {
			return ""
		}
		if expr := l.to(w.parent(top, l.resourceType)); expr != "" {
			return expr
		}
	}
	if expr := w.fromNeighbour(top, lastName(path)); expr != "" {
		return expr
	}
	want := cty.String
	if field.Attribute != nil && field.Attribute.AttributeType != cty.NilType {
		want = field.Attribute.AttributeType
	}
	// An optional boolean or map is left at its default, unless a value is needed.
	if expr := shaped(byName(lastName(path)), want); expr != "" && (must || (want != cty.Bool && expr != "{}")) {
		return w.distinct(top, path, w.inOwnDomain(expr))
	}
	if must {
		return byType(want)
	}
	return ""
}

var (
	namesHost  = regexp.MustCompile(`(^|_)(name|domain|fqdn|host(name)?)$`)
	hostDomain = regexp.MustCompile(`(?i)^(?:[\w*-]+\.)*([a-z0-9-]+\.[a-z]{2,})\.?$`)
)

// inOwnDomain moves a made-up host name into the domain that the reporter's own blocks use. Providers
// join and compare such names, so a second domain would make values that the reporter never saw.
func (w *Work) inOwnDomain(expr string) string {
	if !strings.Contains(expr, "example.com") {
		return expr
	}
	file := w.configs()[0]
	for _, p := range file.Places() {
		host, _ := hcledit.StringOf(hcledit.Fold(file.Inline(p.Node.Expr)))
		if m := hostDomain.FindStringSubmatch(host); m != nil && namesHost.MatchString(p.Node.Name) && !w.added[p.Top.Address()] {
			return strings.ReplaceAll(expr, "example.com", m[1])
		}
	}
	return expr
}

// distinct keeps two blocks of one type from getting the same name or network.
func (w *Work) distinct(top *hcledit.Node, path, expr string) string {
	key := top.Type() + " " + path + " " + expr
	blocks := strings.Fields(w.stands[key])
	n := slices.Index(blocks, top.Address())
	if n < 0 {
		n, w.stands[key] = len(blocks), w.stands[key]+" "+top.Address()
	}
	switch name, isText := hcledit.StringOf(expr); {
	case n == 0:
	case path == "name" && isText:
		return hcledit.Quote(fmt.Sprint(name, n+1))
	case !strings.Contains(path, "."):
		return strings.Replace(expr, `"10.0.1.`, fmt.Sprintf(`"10.0.%d.`, n+1), 1)
	}
	return expr
}

// fromNeighbour takes a value from a resource that the block already refers to. For "key_algorithm", that is a key's algorithm.
func (w *Work) fromNeighbour(top *hcledit.Node, name string) string {
	words := strings.Split(name, "_")
	if len(words) < 2 {
		return ""
	}
	noun, attribute := words[len(words)-2], words[len(words)-1]
	for _, ref := range top.Refs() {
		other := w.steps.Find(ref.Address)
		if strings.HasSuffix(other.Type(), "_"+noun) && other.Child(attribute) != nil && !strings.HasPrefix(ref.Rest, "[") {
			return ref.Address + "." + attribute
		}
	}
	return ""
}

// shaped returns a guess in a form that has the wanted type, wrapped in a list if need be, or "" if it has no such form.
func shaped(expr string, want cty.Type) string {
	for _, form := range []string{expr, "[" + expr + "]"} {
		if v, constant := hcledit.Value(form); constant && expr != "" {
			if _, err := convert.Convert(v, want); err == nil {
				return form
			}
		}
	}
	return ""
}

func byType(t cty.Type) string {
	switch {
	case t == cty.Number:
		return "1"
	case t == cty.Bool:
		return "true"
	case t.IsListType() || t.IsSetType():
		return "[" + byType(t.ElementType()) + "]"
	case t.IsMapType():
		return "{ example = " + byType(t.ElementType()) + " }"
	case t.IsObjectType():
		return "{}"
	}
	return `"example"`
}

// fallbackOf returns the last argument of try(a, b) or lookup(a, key, b), or "".
func fallbackOf(expr string) string {
	parsed, _ := hcledit.ParseExpr(expr)
	call, ok := parsed.(*hclsyntax.FunctionCallExpr)
	if ok && ((call.Name == "try" && len(call.Args) > 1) || (call.Name == "lookup" && len(call.Args) == 3)) {
		return hcledit.Source(expr, call.Args[len(call.Args)-1])
	}
	return ""
}

func onlyConstantCalls(expr string) bool {
	return !slices.ContainsFunc(hcledit.Calls(expr), func(call *hclsyntax.FunctionCallExpr) bool { return !hcledit.IsConstant(call.Name) })
}
