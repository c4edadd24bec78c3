package pages

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/web/markup"
)

// faults shows what is wrong with a file in the editor, each thing at its line: its
// syntax errors, or else what the engine said when this very text last ran.
func (v issueView) faults(step int, name, text string) string {
	at := map[int]string{}
	if scenario.IsConfig(name) && len(text) <= scenario.MaxStepBytes/16 {
		if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); diags.HasErrors() && diags[0].Subject != nil {
			at[diags[0].Subject.Start.Line] = diags[0].Summary + ". " + diags[0].Detail
		}
	}
	if len(at) == 0 && v.Shown != nil && step < len(v.Shown.Run.Steps) && v.Shown.Run.Steps[step].Files[name] == text {
		failure, _ := v.Shown.Run.Steps[step].Failure()
		for _, d := range failure.Errors() {
			if d.File == name && at[d.Line] == "" {
				at[d.Line] = "On " + v.Shown.Run.Steps[step].ProviderVersion + ": " + d.Summary + ". " + d.Detail
			}
		}
	}
	return markup.Faults(text, at)
}
