package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

var varFlag = regexp.MustCompile(`(?:-var[ =]['"]?|\bTF_VAR_)(\w+)=("[^"]*"|[^\s'"\x60]+)`)

// readVariables takes the values on the reporter's command lines and in their environment. A second value for a variable is an edit.
func (r *reader) readVariables() {
	ranPlain := false
	for _, l := range r.lines {
		if l.place.Post > 0 || l.section == inWorkaround || len(r.Variables) > maxPasted {
			continue
		}
		if !strings.Contains(l.text, "-var") && !strings.Contains(l.text, "TF_VAR_") {
			ranPlain = ranPlain || l.section == inSteps && strings.Contains(l.text, "apply")
			continue
		}
		for _, m := range varFlag.FindAllStringSubmatch(l.text, 8) {
			text := strings.TrimRight(m[2], ",.")
			value := cmp.Or(expression(text), hcledit.Quote(text))
			if first, seen := r.Variables[m[1]]; seen && first != value {
				r.addEdit(Edit{Verb: Set, Name: m[1], From: first, To: value, Place: l.place})
			} else if !seen && ranPlain && l.section == inSteps {
				r.addEdit(Edit{Verb: Set, Name: m[1], To: value, Place: l.place})
			} else if !seen {
				if r.Variables == nil {
					r.Variables = map[string]string{}
				}
				r.Variables[m[1]] = value
			}
		}
	}
}
