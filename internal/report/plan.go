package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Change is one resource in a pasted plan.
type Change struct {
	// Address has neither modules nor instance keys.
	Address string `json:"address"`
	Action  Action `json:"action"`
	// Plan numbers the pasted plans from 0.
	Plan  int          `json:"plan"`
	Diffs []Diff       `json:"diffs,omitempty"`
	Place thread.Place `json:"place"`
}

// Action is what a plan does to a resource.
type Action string

// The actions. Drift is the engine's note of a change outside of it.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Refresh Action = "read"
	Drift   Action = "drift"
)

// Diff is an argument or a nested block in a pasted plan.
type Diff struct {
	Name string `json:"name"`
	// Mark is "+", "-", "~", or empty for what stays.
	Mark string `json:"mark,omitempty"`
	// Before and After are HCL. They are empty for what is absent, unknown or sensitive.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Unknown marks a value that is known only after apply.
	Unknown bool   `json:"unknown,omitempty"`
	Forces  bool   `json:"forces,omitempty"`
	Block   bool   `json:"block,omitempty"`
	Inside  []Diff `json:"inside,omitempty"`
}

// Walk visits each diff with its dotted path, and a block's content where visit returns true.
func (c Change) Walk(visit func(path string, d Diff) bool) { walk("", c.Diffs, visit) }

func walk(prefix string, diffs []Diff, visit func(string, Diff) bool) {
	for _, d := range diffs {
		if visit(prefix+d.Name, d) {
			walk(prefix+d.Name+".", d.Inside, visit)
		}
	}
}

// Paths returns what forces the replacement or, where nothing is marked so, what changes.
func (c Change) Paths() []string {
	var forcing, changed, unknown []string
	c.Walk(func(path string, d Diff) bool {
		switch {
		case d.Forces:
			forcing = appendNew(forcing, path)
		case d.Mark == "" || d.Block && d.Mark == "~":
			return true
		case d.Unknown:
			unknown = appendNew(unknown, path)
		default:
			changed = appendNew(changed, path)
		}
		return false
	})
	switch {
	case len(forcing) > 0 || c.Action != Update:
		return forcing
	case len(changed) > 0:
		return changed
	}
	return unknown
}

const (
	maxChanges = 100
	maxDiffs   = 2000
	maxDepth   = 16
)

var (
	planHeader = regexp.MustCompile(`^\s*# (\S+) (?:\(.*\) )?(?:is tainted, so )?(?:will be|must be|has been|has) (\w+)`)
	planBlock  = regexp.MustCompile(`^\s*(-/\+|\+/-|<=|[-+~!])?\s*(resource|data) "(\w+)" "([\w-]+)" \{`)
	planEnd    = regexp.MustCompile(`^\s*Plan: \d+ to |^\s*Terraform will perform the following`)
	noChanges  = regexp.MustCompile(`^\s*No changes\. |Resources: 0 added, 0 changed, 0 destroyed|` +
		`^\s*Plan: 0 to add, 0 to change, 0 to destroy`)
	// progress matches the engine's progress messages, which must not be read as the reporter's prose.
	progress = regexp.MustCompile(`^\s*(` +
		`\S+: (Refreshing|Reading|Read complete|Creating|Creation|Still|Modif|Destroying|Destruction|Import)|Apply complete|` +
		`(Terraform|OpenTofu) (used|will perform|has compared|has been|has created|has made|detected)|` +
		`Initializing |plan\. Resource actions|and found no diff|An execution plan|Resource actions are|` +
		`(-/\+|\+/-|[-+~]) (destroy|create|update in-place)( and then \w+( replacement)?| replacement and then destroy)?$|` +
		`If you ever set or change|rerun this command|any changes that are required|Planning failed|Stack trace from|` +
		`on (linux|darwin|windows|freebsd)_\w+$)`)
	// oldHeader and oldDiff match the layout of plans before Terraform 0.12.
	oldHeader = regexp.MustCompile(`^\s*(-/\+|[+~]) ((?:module\.[\w-]+\.)*[a-z0-9]+_\w+\.[\w-]+)\S*( \(.*\))?$`)
	oldDiff   = regexp.MustCompile(`^\s*([a-z][\w.#%~-]*): +(?:(".*"|<\w+>) => )?(".*"|<\w+>)( \(forces new resource\))?`)
)

var actions = map[string]Action{
	"created": Create, "+": Create, "updated": Update, "~": Update, "!": Update, "imported": Update,
	"replaced": Replace, "-/+": Replace, "+/-": Replace, "destroyed": Delete, "-": Delete,
	"read": Refresh, "<=": Refresh, "changed": Drift, "deleted": Drift,
}

func (r *reader) readPlans() {
	plan := 0
	r.runs(func(from, to int) {
		for i := from; i < to; i++ {
			l := r.lines[i]
			if l.use != unused || l.blank() {
				continue
			}
			if c, end := r.change(i, to); end > i {
				if c.Plan, c.Place = plan, l.place; len(r.Changes) < maxChanges {
					r.Changes = append(r.Changes, c)
				}
				r.paste(i, end)
				i = end - 1
				continue
			}
			switch head := l.text[:min(len(l.text), 200)]; {
			case strings.Contains(head, "hange") && noChanges.MatchString(head):
				r.paste(i, i+1)
				if r.emptyPlan == nil && l.place.Post == 0 {
					r.emptyPlan = &r.lines[i]
				}
			case planEnd.MatchString(head):
				r.take(i, i+1, output)
				r.readTotals(l)
				plan++
			case progress.MatchString(head):
				r.take(i, i+1, output)
			}
		}
		plan++
	})
}

var planTotals = regexp.MustCompile(`(\d+) to add, (\d+) to change, (\d+) to destroy`)

// readTotals records the action that a plan's summary line implies, for reports that paste only that line.
func (r *reader) readTotals(l line) {
	switch m := planTotals.FindStringSubmatch(l.text); {
	case m == nil || l.place.Post > 0 || l.section == inExpected:
	case m[1] != "0" && m[3] != "0":
		r.totals = Change{Action: Replace, Place: l.place}
	case m[2] != "0":
		r.totals = Change{Action: Update, Place: l.place}
	}
}

// change reads the resource whose plan begins at line i, and returns where it ends.
func (r *reader) change(i, to int) (Change, int) {
	var c Change
	text, start := r.lines[i].text, i
	if !strings.Contains(text, "_") {
		if strings.Contains(text, "# forces replacement") {
			return r.bareDiff(i, to)
		}
		return c, i
	}
	if m := oldHeader.FindStringSubmatch(text); m != nil {
		return r.oldChange(m, i, to)
	}
	if m := planHeader.FindStringSubmatch(text); m != nil && actions[m[2]] != "" {
		c.Address, c.Action = scenario.BlockAddress(m[1]), actions[m[2]]
		for i++; i < to && (r.lines[i].blank() || strings.HasPrefix(strings.TrimSpace(r.lines[i].text), "# (")); i++ {
		}
		if i == to {
			return c, i
		}
	}
	m := planBlock.FindStringSubmatch(r.lines[i].text)
	switch {
	case m == nil && c.Action == "" && strings.Contains(text, "# forces replacement"):
		return r.bareDiff(i, to)
	case m == nil || c.Action == "" && (m[1] == "" || (m[1] == "+" || m[1] == "-") && !r.plannedAhead(i, to)):
		return c, i
	case c.Action == "":
		c.Address, c.Action = strings.TrimPrefix(m[2]+".", "resource.")+m[3]+"."+m[4], actions[m[1]]
	}
	p := diffParser{lines: r.lines[i+1 : min(to, start+maxDiffs)]}
	c.Diffs = p.body(0)
	return c, i + 1 + p.next
}

// plannedAhead reports whether the next lines have words that only a plan has, and so are not a diff of a configuration.
func (r *reader) plannedAhead(i, to int) bool {
	return slices.ContainsFunc(r.lines[i:min(to, i+40)], func(l line) bool {
		return strings.Contains(l.text, "(known after apply)") || strings.Contains(l.text, "-> null")
	})
}

// bareDiff reads a line of a plan that was pasted without its resource's header.
func (r *reader) bareDiff(i, to int) (Change, int) {
	if !diffLine.MatchString(r.lines[i].text) {
		return Change{}, i
	}
	p := diffParser{lines: r.lines[i:min(to, i+maxDiffs)]}
	return Change{Action: Replace, Diffs: p.body(0)}, i + p.next
}

func (r *reader) oldChange(header []string, i, to int) (Change, int) {
	c := Change{Address: scenario.BlockAddress(header[2]), Action: actions[header[1]]}
	start := i
	for i++; i < min(to, start+maxDiffs); i++ {
		m := oldDiff.FindStringSubmatch(r.lines[i].text)
		if m == nil {
			break
		}
		name, _, nested := strings.Cut(m[1], ".")
		d := Diff{Name: name, Unknown: m[3] == "<computed>", Forces: m[4] != "" && name != "id"}
		if m[2] != m[3] {
			d.Mark = "~"
		}
		if !nested {
			d.Before, d.After = known(m[2]), known(m[3])
		}
		c.Diffs = append(c.Diffs, d)
	}
	if len(c.Diffs) == 0 {
		return c, start
	}
	return c, i
}
