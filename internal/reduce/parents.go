package reduce

import (
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// anyResource matches the arguments that take the id of a resource of any type.
var anyResource = regexp.MustCompile(`^(target_resource_ids?|resource_ids?|scopes?)$`)

// sharedParents returns a cut for each parent that another could replace. The replacement is a resource of the same type or, if the
// argument accepts any resource, one that the block already refers to.
func (r *Reduction) sharedParents() []cut {
	steps := r.now.steps
	subjects, file := steps.Subjects(r.now.sc.Symptom), steps[len(steps)-1]
	var cuts []cut
	share := func(from, to string) {
		key := "parent " + from
		if from == to || slices.Contains(subjects, from) || steps.Needs(to)[from] ||
			slices.ContainsFunc(cuts, func(c cut) bool { return c.key == key }) ||
			slices.ContainsFunc(steps, func(f *hcledit.Node) bool { return f.Find(to) == nil }) {
			return
		}
		redirect := hcledit.Redirect(from, to)
		cuts = append(cuts, rewriting(key, to+" for "+from, func(_ *hcledit.Node, ref hcledit.Ref) string { return redirect(ref) }))
	}
	for _, p := range file.Places() {
		for _, ref := range hcledit.Refs(p.Node.Expr) {
			parent := file.Find(ref.Address)
			if parent.Type() == "" || p.IsMeta() || r.pinned(p) {
				continue
			}
			share(ref.Address, file.OfType(parent.Type())[0].Address())
			if !anyResource.MatchString(p.Path) || len(steps.Dependents(ref.Address)) > 2 {
				continue
			}
			for _, other := range p.Top.Refs() {
				if other.Rest == ".id" && file.Find(other.Address).Type() != "" {
					share(ref.Address, other.Address)
				}
			}
		}
	}
	return cuts
}
