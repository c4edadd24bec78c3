package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/record"
)

// stream is what was read from a command's -json output.
type stream struct {
	text        string
	diagnostics []record.Diagnostic
}

func (s stream) failed() bool {
	return slices.ContainsFunc(s.diagnostics, func(d record.Diagnostic) bool { return !d.Warning })
}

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

// readStream reads one JSON message a line. Other lines are kept as text:
// Terraform mixes a provider's stack trace in.
func readStream(output []byte) stream {
	var s stream
	var text strings.Builder
	for line := range bytes.Lines(output) {
		var m message
		if json.Unmarshal(line, &m) != nil || m.Type == "" {
			text.Write(line)
			continue
		}
		switch {
		case m.Diagnostic != nil:
			s.diagnostics = append(s.diagnostics, m.Diagnostic.record())
			m.Diagnostic.print(&text)
		case m.Type == "outputs":
			m.printOutputs(&text)
		case m.Type == "change_summary":
			text.WriteString("\n" + m.Text + "\n")
		case m.Type != "version" && m.Type != "planned_change" && m.Type != "resource_drift" && m.Type != "apply_errored":
			text.WriteString(m.Text + "\n")
		}
	}
	s.text = text.String()
	return s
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
		Summary: printable(d.Summary), Detail: printable(d.Detail), Address: printable(d.Address),
	}
	if d.Range != nil {
		r.File, r.Line, r.Column = printable(d.Range.Filename), d.Range.Start.Line, d.Range.Start.Column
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
