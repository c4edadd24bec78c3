package bundle

import (
	"cmp"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// plain keeps a stranger's words from becoming Markdown.
var plain = strings.NewReplacer(`\`, `\\`, "`", "\\`", "<", `\<`, "[", `\[`, "*", `\*`, "|", `\|`, "\n", " ")

// readme explains a saved result to somebody who has only the folder.
func readme(res Summary) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s: %s\n\n%s\n", cmp.Or(OrEmpty(res.Provider), "Report"), prose.Words(res.Outcome), plain.Replace(res.Reason))
	if res.Scenario == nil {
		return out.String()
	}
	out.WriteString("\n## Run it again\n\nIn the sandbox, from this folder: `reprodesk run .`. It takes up edits to `scenario.json` or " +
		"to the steps' files.\n\n")
	out.WriteString("With plain `terraform`, after reading the files: they come from a stranger's report, and a cloud provider would use " +
		"your account.\n\n```sh\nmkdir work && cd work\n")
	for i, step := range res.Scenario.Steps {
		fmt.Fprintf(&out, "cp -R ../%s/. . && terraform init -upgrade\n", stepFolder(i))
		for _, line := range commandLines(step) {
			fmt.Fprintln(&out, shellescape.StripUnsafe(line)) // a line break could close the fence
		}
	}
	out.WriteString("```\n")
	if assertion := res.Scenario.Symptom.Assertion; assertion != "" {
		fmt.Fprintf(&out, "\nOn a healthy build this holds afterwards:\n\n    %s\n", strings.ReplaceAll(assertion, "\n", "\n    "))
	}
	if len(res.Versions) > 0 {
		out.WriteString("\n## Versions\n\n`output/` has what each measured version printed.\n\n| version | verdict | why |\n| --- | --- |" +
			" --- |\n")
	}
	for _, cell := range res.Versions {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", cell.Version, cell.Label(), plain.Replace(cell.Reason))
	}
	if len(res.Caveats) > 0 {
		out.WriteString("\n## Why a clean run would prove little\n\n")
	}
	for _, caveat := range res.Caveats {
		fmt.Fprintf(&out, "- %s\n", plain.Replace(caveat.Text))
	}
	if len(res.Assumptions) > 0 {
		out.WriteString("\n## Changes to the reporter's configuration\n\n")
	}
	for _, a := range res.Assumptions {
		fmt.Fprintf(&out, "- %s\n", plain.Replace(a.Text))
	}
	return out.String()
}

func commandLines(step scenario.Step) []string {
	if step.Outside {
		return []string{"cp terraform.tfstate kept.tfstate", "terraform " + string(step.Action), "mv kept.tfstate terraform.tfstate"}
	}
	refresh := ""
	if step.NoRefresh {
		refresh = " -refresh=false"
	}
	switch step.Action {
	case scenario.Apply:
		return []string{"terraform apply" + refresh, "terraform plan" + refresh}
	case scenario.Import:
		var lines []string
		for _, target := range step.Imports {
			lines = append(lines, shellescape.QuoteCommand([]string{"terraform", "import", target.Address, target.ID}))
		}
		return lines
	case scenario.Cloud:
		return []string{": change " + shellescape.Quote(step.Cloud.Address) + " in the cloud, as scenario.json says"}
	case scenario.Plan, scenario.Destroy:
	}
	return []string{"terraform " + string(step.Action) + refresh}
}
