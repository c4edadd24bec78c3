package reported

import (
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Missing returns a question for the reporter that is ready to send, or "" if reading the report shows nothing to be missing.
func Missing(f report.Report) string {
	if f.NotABug != "" {
		return ""
	}
	d := newDrafter(f, nil)
	var asks []string
	if f.Provider == "" {
		asks = append(asks, "the name of the provider")
	}
	if !d.runnable() || d.rebuilt {
		asks = append(asks, d.askForConfig())
	}
	if f.ReportedVersion == "" && f.Pulumi == nil {
		asks = append(asks, "the provider's version, as `terraform version` prints it after `terraform init`")
	}
	switch kind := f.Symptom.Kind; {
	case kind == "":
		asks = append(asks, "what you expected and what happened instead, with the plan or the error as Terraform printed it")
	case kind == scenario.Error && f.Symptom.Signature == "":
		asks = append(asks, "the full text of the error")
	case kind == scenario.Crash && f.Symptom.Signature == "":
		asks = append(asks, "the panic's message and stack trace, which `TF_LOG=ERROR` shows")
	case kind == scenario.IgnoredChange && d.runnable() && len(d.edits()) == 0:
		asks = append(asks, "the change that is ignored: the configuration before it and after it")
	}
	if len(asks) == 0 {
		return ""
	}
	if n := len(asks); n > 1 {
		asks[n-1] = "and " + asks[n-1]
	}
	return "To reproduce this we need " + strings.Join(asks, "; ") + ". Could you add that to the issue?"
}

func (d *drafter) askForConfig() string {
	resource := "the resource"
	if len(d.Resources) > 0 {
		resource = "`" + d.Resources[0] + "`"
	}
	switch {
	case d.Pulumi != nil: // the Terraform name of its resource is only a guess
		return "the same resources as a Terraform configuration, or a link to the Terraform provider's issue that has one, " +
			"since Pulumi programs are not run"
	case d.config().callsModule():
		return "the block for " + resource + " itself with the values that it gets, since the configuration only calls a module"
	}
	return "a small configuration that shows the problem on its own, with " + resource +
		" and whatever it refers to (made-up names and secrets are fine)"
}
