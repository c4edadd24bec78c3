package report

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// Bounds on what is kept of pasted output.
const (
	maxPasted      = 40
	maxPastedBytes = 64 << 10
)

// failure is a pasted error or panic.
type failure struct {
	record.Diagnostic
	kind      scenario.Kind
	signature string
	at        line
}

var (
	inconsistent = regexp.MustCompile(`(?i)produced (an )?inconsistent (final plan|result)|diffs didn't match during apply`)
	// pluginGone matches the engine's errors for a provider whose process has died.
	pluginGone = regexp.MustCompile(`(?i)plugin did not respond|plugin crashed|request cancelled|transport is closing|^plugin error|` +
		`unexpected EOF$|rpc error: code = (Unavailable|Canceled)`)
	traceLine = regexp.MustCompile(`^\s|^$|^goroutine \d|^\[signal |^created by |^panic\b|^[\w./-]+[./].*\(.*\)$|\.go:\d+|` +
		`terraform-provider-`)
	// oldError is an error as Terraform 0.11 listed it.
	oldError = regexp.MustCompile(`^\s*[*•] ((?:module\.[\w-]+\.)*(?:data\.)?[a-z0-9]+_\w+\.[\w-]+)(?:[.\[]\d+\]?)?(?: \(destroy\))?: (.+)$`)
	counted  = regexp.MustCompile(`(?i)\d+ error(\(s\)|s)? occurred|^Error (applying|running) plan|^Error refreshing state:?$`)
	// exited matches the last line of a failed CI job, which is not an error of the engine's.
	exited         = regexp.MustCompile(`(?i)exit(ed)? (with )?(code|status) \d+\.?$`)
	addressInError = regexp.MustCompile(`(?:changes to|plan for|value for|planned for) ((?:module\.\S+\.)?(?:data\.)?[a-z0-9]+_\w+\.[\w-]+)`)
)

func (r *reader) paste(from, to int) {
	text := r.take(from, to, output)
	if len(r.Pasted) < maxPasted {
		r.Pasted = append(r.Pasted, Pasted{strings.ToValidUTF8(text[:min(len(text), maxPastedBytes)], ""), r.lines[from].place})
	}
}

func (r *reader) fail(f failure) {
	if len(r.failures) < maxPasted {
		r.failures = append(r.failures, f)
	}
}

func (r *reader) readFailures() {
	r.runs(func(from, to int) {
		r.readPanics(from, to)
		r.readJSONLog(from, to)
		for i := from; i < to; i++ {
			if l := r.lines[i]; strings.Contains(l.text, ": ") && strings.ContainsAny(l.text, "*•") {
				if m := oldError.FindStringSubmatch(l.text); m != nil && !counted.MatchString(m[2]) &&
					(l.fence > 0 || len(r.failures) > 0 || l.section == inActual || l.section == inOutput) {
					r.addDiagnostic(record.Diagnostic{Address: m[1], Summary: strings.TrimPrefix(m[2], m[1]+": ")}, l)
					r.paste(i, i+1)
				}
			}
		}
		texts := r.texts(from, to)
		for done := 0; done < len(texts); {
			d, ok := tfoutput.Next(texts, done, r.lines[from].fence == 0)
			if !ok {
				break
			}
			if !d.Warning && !counted.MatchString(d.Summary) && !exited.MatchString(d.Summary) {
				r.addDiagnostic(d.Diagnostic, r.lines[from+d.From])
				r.readQuotedSource(d.Source, r.lines[from+d.From])
			}
			r.paste(from+d.From, from+d.To)
			done = d.To
		}
	})
}

func (r *reader) readPanics(from, to int) {
	for i := from; i < to; i++ {
		if text := r.lines[i].text; !strings.Contains(text, "panic: ") && !strings.HasPrefix(text, "fatal error: ") {
			continue
		}
		end := i + 1
		for end < to && traceLine.MatchString(r.lines[end].text) && !strings.Contains(r.lines[end].text, "Error: ") {
			end++
		}
		trace := r.texts(i, min(end, i+200))
		// A panic that is quoted within a sentence ends at the closing backtick.
		trace[0], _, _ = strings.Cut(trace[0][max(0, strings.Index(trace[0], "panic: ")):], "`")
		if signature := scenario.CrashSignature(strings.Join(trace, "\n")); signature != "" {
			r.fail(failure{Diagnostic: record.Diagnostic{Summary: trace[0]}, kind: scenario.Crash, signature: signature, at: r.lines[i]})
			if end > i+2 || r.lines[i].fence > 0 {
				r.paste(i, end)
			}
		}
		i = end - 1
	}
}

// readJSONLog reads the errors in the output of -json, which is also how hosted runs show their logs.
func (r *reader) readJSONLog(from, to int) {
	for i := from; i < to; i++ {
		l := r.lines[i]
		if !strings.HasPrefix(strings.TrimSpace(l.text), `{"@`) {
			continue
		}
		var entry struct {
			Diagnostic struct{ Severity, Summary, Detail, Address string }
		}
		if json.Unmarshal([]byte(l.text), &entry) != nil || entry.Diagnostic.Severity != "error" {
			r.take(i, i+1, output)
			continue
		}
		d := entry.Diagnostic
		r.addDiagnostic(record.Diagnostic{Summary: d.Summary, Detail: d.Detail, Address: d.Address}, l)
		r.paste(i, i+1)
	}
}

func (r *reader) addDiagnostic(d record.Diagnostic, at line) {
	f := failure{Diagnostic: d, kind: scenario.Error, signature: scenario.ErrorSignature(d.Summary, d.Detail), at: at}
	switch {
	case inconsistent.MatchString(d.Summary):
		f.kind = scenario.InconsistentResult
	case pluginGone.MatchString(d.Summary):
		f.kind, f.signature = scenario.Crash, ""
	}
	if m := addressInError.FindStringSubmatch(strings.Join(strings.Fields(d.Summary+" "+d.Detail), " ")); m != nil && f.Address == "" {
		f.Address = m[1]
	}
	f.Address = scenario.BlockAddress(f.Address)
	if strings.HasPrefix(f.Address, "provider") {
		f.Address = ""
	}
	r.fail(f)
}
