package reported

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// importBlocks returns the story that runs the report's import blocks as they are. An id from the reporter's cloud does not exist in ours,
// so in that case the object is first created under another name.
func (d *drafter) importBlocks() []story {
	file, kind := d.config().tree(), d.Symptom.Kind
	i := slices.IndexFunc(file.Body, func(top *hcledit.Node) bool { return top.Name == "import" && file.Find(top.Get("to")).Type() != "" })
	// Only a failure can be judged in the step that imports. Other symptoms need the stories from imports.
	if i < 0 || !kind.IsFailure() {
		return nil
	}
	block := file.Body[i]
	if id, _ := hcledit.StringOf(block.Get("id")); !foreignID.MatchString(id) && !report.IsCloud(d.Provider) {
		return []story{{steps: []scenario.Step{step(scenario.Apply, d.config())}, weight: statedBlock}}
	}
	target := file.Find(block.Get("to"))
	original := target.Clone()
	original.Labels[1] += "_original"
	file.Add(original)
	block.Delete("identity")
	block.Set("id", original.Address()+".id")
	after := config(file.String())
	file.Remove(func(top *hcledit.Node) bool { return top == target || top.Name == "import" })
	return []story{{
		steps: []scenario.Step{step(scenario.Apply, config(file.String())), step(scenario.Apply, after)}, weight: statedBlock, guessed: true,
		notes: []string{fmt.Sprintf("The object that the `import` block names is first created as `%s`.", original.Address())},
	}}
}

// moves returns the story for a configuration with moved blocks: it is first applied with the old addresses, and then as shown.
func (d *drafter) moves() []story {
	before, moved := d.config().tree(), false
	for _, block := range slices.Clone(before.Body) {
		from, to := block.Get("from"), before.Find(block.Get("to"))
		resourceType, label, _ := strings.Cut(from, ".")
		if block.Name != "moved" || to.Type() == "" || to.Name != "resource" || before.Find(from) != nil || !hclsyntax.ValidIdentifier(label) {
			continue
		}
		before.Rewrite(hcledit.Redirect(to.Address(), from))
		to.Labels, moved = []string{resourceType, label}, true
	}
	if !moved || len(d.versions) > 1 {
		return nil
	}
	before.Delete("moved")
	return []story{{
		steps:  []scenario.Step{step(scenario.Apply, config(before.String())), d.last(d.Symptom.Kind, d.config())},
		weight: statedBlock, guessed: true, notes: []string{"The first step has each resource at the address that it is moved from."},
	}}
}
