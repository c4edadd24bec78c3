package reported

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
)

// takeModuleInputs handles a report that shows both a module's code and a call of it: the call's values become the variables' defaults.
func (d *drafter) takeModuleInputs() {
	for _, call := range d.config().blocks() {
		address := call.Address()
		if call.Name != "module" {
			continue
		}
		inputs := slices.DeleteFunc(d.config().sites(""), func(s site) bool {
			return s.owner != address || s.path == "source" || s.path == "version" || d.config().block("var."+s.path) == nil || !s.literal()
		})
		if len(inputs) > 0 {
			d.setDefaults(inputs)
			return
		}
	}
}

// setVariables makes the arguments the defaults of variables if most of them name one, as in a .tfvars file or Terragrunt's inputs. It
// reports whether it did.
func (d *drafter) setVariables(wrapped config) bool {
	values := wrapped.sites("")
	if slices.ContainsFunc(values, func(s site) bool { return s.path == "inputs" }) {
		values = slices.DeleteFunc(values, func(s site) bool { return !strings.HasPrefix(s.path, "inputs.") })
		for i := range values {
			values[i].path = strings.TrimPrefix(values[i].path, "inputs.")
		}
	}
	values = slices.DeleteFunc(values, func(s site) bool { return strings.Contains(s.path, ".") })
	used := slices.DeleteFunc(slices.Clone(values), func(s site) bool {
		return s.IsBlock() || !strings.Contains(string(d.config()), "var."+s.path)
	})
	if 2*len(used) <= len(values) {
		return false
	}
	d.setDefaults(used)
	return true
}

func (d *drafter) setDefaults(values []site) {
	for i, c := range d.versions {
		for _, s := range values {
			if c.block("var."+s.path) == nil {
				c += config("\nvariable " + hcledit.Quote(s.path) + " {}\n")
			}
			c = c.set("var."+s.path, "default", s.Expr)
		}
		d.versions[i] = c
	}
	d.note("The values that the report gives for its variables were made their defaults.")
}

// values returns the argument values that the report reveals, by address and path. From a plan it prefers the new value to the old.
func (d *drafter) values() map[string]map[string]string {
	values := map[string]map[string]string{}
	note := func(address, path, value string) {
		if value != "" && values[address][path] == "" && isExpression(value) {
			if values[address] == nil {
				values[address] = map[string]string{}
			}
			values[address][path] = value
		}
	}
	for _, c := range d.Changes {
		address := d.config().resolve(c.Address)
		c.Walk(func(path string, diff report.Diff) bool {
			note(address, path, cmp.Or(diff.After, diff.Before))
			return true
		})
	}
	// For an argument that is not a literal, the prose or a comment on its line may give the value.
	c := d.config()
	for _, s := range c.sites("") {
		if s.IsBlock() || s.literal() || values[s.owner][s.path] != "" {
			continue
		}
		rest, _, _ := strings.Cut(string(c[s.End:]), "\n")
		value := cmp.Or(d.Settings[s.path], d.Settings[strings.TrimPrefix(s.Expr, "var.")])
		if m := valueInComment.FindStringSubmatch(rest); m != nil {
			value = m[1]
		}
		note(s.owner, s.path, value)
	}
	return values
}

var valueInComment = regexp.MustCompile(`^\s*(?:#|//) *(?:e\.g\.|default|value|is|=|:| )*("[^"]*"|\d+|true|false|\[.*\])\s*$`)
