package verdict

import (
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
)

// Explain says in a sentence why a command failed.
func Explain(c record.Command) string {
	if c.Panic != "" {
		message, _, _ := strings.Cut(strings.TrimSpace(c.Panic), "\n")
		return prose.FullStop("the provider crashed with " + clip(message))
	}
	if errs := c.Errors(); len(errs) > 0 {
		return quote(errs[0])
	}
	return prose.FullStop(clip(c.Output))
}

func quote(d record.Diagnostic) string {
	if d.Detail == "" {
		return prose.FullStop(clip(d.Summary))
	}
	return prose.FullStop(clip(d.Summary + ": " + d.Detail))
}

// clip puts text on one line. It cuts a long text in the middle, because an error's cause comes at its end.
func clip(text string) string {
	const head, tail = 160, 180
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= head+tail {
		return string(runes)
	}
	return string(runes[:head]) + " … " + string(runes[len(runes)-tail:])
}

func describe(c record.Change) string {
	verb := map[record.Action]string{
		record.Create: "creates", record.Read: "reads", record.Update: "updates", record.Replace: "replaces", record.Delete: "destroys",
	}[c.Action]
	text := fmt.Sprintf("the plan %s %s", verb, c.Address)
	switch {
	case c.Action == record.Replace && len(c.Forcing) > 0:
		return text + " because of " + list(c.Forcing)
	case c.Action == record.Update && len(c.Paths) > 0:
		return text + " in place for " + list(c.Paths)
	case c.Action == record.Read && len(c.Paths) > 0:
		return text + " with a new " + list(c.Paths)
	}
	return text
}

func list(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
