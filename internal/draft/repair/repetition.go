package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// flattenRepetition reduces each count, for_each and dynamic block to one instance if it repeats over a value that the report does not
// show, as when it was copied out of a module.
func (w *Work) flattenRepetition() {
	single := map[string]bool{}
	for _, file := range w.steps {
		for _, top := range file.Body {
			for _, meta := range []string{"count", "for_each"} {
				if expr := top.Get(meta); top.Type() != "" && expr != "" && (len(dangling(file, top, expr)) > 0 || w.switchedOff(top, meta)) {
					single[top.Address()] = true
					w.assume(top.Address(), "Made one instance of %s in place of %s = %s.", top.Address(), meta, brief(expr))
				}
			}
			w.flattenDynamic(file, top)
		}
	}
	for address := range single {
		for _, file := range w.steps {
			if top := file.Find(address); top != nil {
				top.Delete("count")
				top.Delete("for_each")
			}
		}
		w.unindex(address)
	}
}

// switchedOff reports whether a module's defaults leave the symptom's resource out of every step.
func (w *Work) switchedOff(top *hcledit.Node, meta string) bool {
	return w.isSubject(top) && !slices.ContainsFunc(w.steps, func(file *hcledit.Node) bool {
		v, constant := hcledit.Value(file.Inline(file.Find(top.Address()).Get(meta)))
		return !constant || v.IsNull() || (!v.RawEquals(cty.Zero) && (!v.CanIterateElements() || v.LengthInt() > 0))
	})
}

func (w *Work) flattenDynamic(file, top *hcledit.Node) {
	for _, p := range top.Inside() {
		if p.Node.Name != "dynamic" || len(dangling(file, top, p.Node.Get("for_each"))) == 0 {
			continue
		}
		w.assume(top.Address(), "Made one %s block in %s in place of a dynamic one over %s.", p.Path, top.Address(),
			brief(p.Node.Get("for_each")))
		body := p.Node.Content().Body
		if p.Node.Content() == p.Node {
			body = nil
		}
		*p.Node = hcledit.Node{Name: p.Node.Key(), Body: body}
	}
}

// unindex removes the instance key from references to a block that has only one.
func (w *Work) unindex(address string) {
	keyed := regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(address) + `(\[(?:[^\[\]*]|\[[^\[\]]*\])+\]|\.\d+)`)
	for i, file := range w.steps {
		for _, p := range file.Places() {
			p.Node.Expr = keyed.ReplaceAllString(p.Node.Expr, "${1}"+address)
		}
		for j, target := range w.sc.Steps[i].Imports {
			if scenario.BlockAddress(target.Address) == address {
				w.sc.Steps[i].Imports[j].Address = address
			}
		}
	}
	if strings.Contains(w.sc.Symptom.Assertion, address) {
		w.sc.Symptom.Assertion = keyed.ReplaceAllString(w.sc.Symptom.Assertion, "${1}"+address)
	}
}
