package tfoutput

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/record"
)

type message struct {
	Text       string      `json:"@message"`
	Type       string      `json:"type"`
	Diagnostic *diagnostic `json:"diagnostic"`
	Outputs    map[string]struct {
		Sensitive bool            `json:"sensitive"`
		Value     json.RawMessage `json:"value"`
	} `json:"outputs"`
}

type diagnostic struct {
	tfjson.Diagnostic
	Address string `json:"address"`
}

// Stream reads what one command printed under -json, which is one message a line. Other
// lines are kept as text, since Terraform mixes a provider's stack trace in.
func Stream(output, stderr []byte, panicked string) record.Command {
	c := record.Command{Panic: panicked}
	var text strings.Builder
	for line := range bytes.Lines(output) {
		var m message
		if json.Unmarshal(line, &m) != nil || m.Type == "" {
			text.Write(line)
			continue
		}
		switch {
		case m.Diagnostic != nil:
			c.Diagnostics = append(c.Diagnostics, m.Diagnostic.record())
			m.Diagnostic.print(&text)
		case m.Type == "outputs":
			m.printOutputs(&text)
		case m.Type == "change_summary":
			text.WriteString("\n" + m.Text + "\n")
		case m.Type != "version" && m.Type != "planned_change" && m.Type != "resource_drift" && m.Type != "apply_errored":
			text.WriteString(m.Text + "\n")
		}
	}
	c.Output = withPanic(Clean(text.String()+string(stderr)), panicked)
	return c
}

// Validation reads the report of `validate -json`.
func Validation(output []byte) (found []record.Diagnostic, err error) {
	var report struct{ Diagnostics []diagnostic }
	err = json.Unmarshal(output, &report)
	for _, d := range report.Diagnostics {
		found = append(found, d.record())
	}
	return found, err
}

func (m message) printOutputs(text *strings.Builder) {
	lines := make([]string, 0, len(m.Outputs))
	for name, output := range m.Outputs {
		value := "<sensitive>"
		if !output.Sensitive {
			value = string(output.Value)
		}
		lines = append(lines, name+" = "+value+"\n")
	}
	if len(lines) > 0 {
		slices.Sort(lines)
		text.WriteString("\nOutputs:\n\n" + strings.Join(lines, ""))
	}
}

func (d diagnostic) record() record.Diagnostic {
	r := record.Diagnostic{
		Warning: d.Severity == tfjson.DiagnosticSeverityWarning,
		Summary: Printable(d.Summary), Detail: Printable(d.Detail), Address: Printable(d.Address),
	}
	if d.Range != nil {
		r.File, r.Line, r.Column = Printable(d.Range.Filename), d.Range.Start.Line, d.Range.Start.Column
	}
	return r
}

// print lays a diagnostic out as the engines do under -no-color.
func (d diagnostic) print(text *strings.Builder) {
	severity := "Error"
	if d.Severity == tfjson.DiagnosticSeverityWarning {
		severity = "Warning"
	}
	fmt.Fprintf(text, "\n%s: %s\n\n", severity, d.Summary)
	if d.Address != "" {
		fmt.Fprintf(text, "  with %s,\n", d.Address)
	}
	if d.Range != nil && d.Snippet != nil {
		within := ""
		if d.Snippet.Context != nil {
			within = ", in " + *d.Snippet.Context
		}
		fmt.Fprintf(text, "  on %s line %d%s:\n", d.Range.Filename, d.Range.Start.Line, within)
		for i, line := range strings.Split(d.Snippet.Code, "\n") {
			fmt.Fprintf(text, "%4d: %s\n", d.Snippet.StartLine+i, line)
		}
		for i, value := range d.Snippet.Values {
			if i == 0 {
				text.WriteString("    ├────────────────\n")
			}
			fmt.Fprintf(text, "    │ %s %s\n", value.Traversal, value.Statement)
		}
		text.WriteString("\n")
	}
	if d.Detail != "" {
		text.WriteString(d.Detail + "\n")
	}
}
