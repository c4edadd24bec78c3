package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// suspectUpdate compares an update in place with a creation of the same configuration. Two things must hold.
// Same config, same cloud: what the argument decides is alike both ways. Only what was asked: all else stays as it was.
func (p *prober) suspectUpdate(ctx context.Context, t trial) ([]suspicion, error) {
	fresh, err := p.afresh(ctx, t, 1, 1)
	if err != nil || !fresh.Through() {
		return nil, err
	}
	var all []suspicion
	unsent := len(t.Run.Steps[1].Traffic) > 0 && !slices.ContainsFunc(t.Run.Steps[1].Traffic, record.Exchange.Writes)
	for _, path := range p.planned(t.Run, record.PhaseReplan).Paths {
		if slices.Contains(p.planned(fresh, record.PhaseReplan).Paths, path) {
			continue // It drifts after a creation too.
		}
		s := suspicion{symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Attributes: []string{path}}, certain: true}
		switch {
		case unsent:
			s.tells = "sends no request; creating with the same value does"
		case t.shape != neighbour && t.touches([]string{path}):
			s.tells = "does not take effect; creating with the same value does"
		default:
			s.tells = fmt.Sprintf("also resets `%s`, which the next plan puts back", path)
		}
		all = append(all, s)
	}
	if len(all) > 0 {
		return all, nil
	}
	all, err = p.compareObjects(ctx, t, fresh)
	return append(all, p.suspectZero(t, fresh)...), err
}

// suspectZero finds a 0 or a false that is left out of every request, though another value is sent as it is. The cloud then
// takes its own default, and no plan shows it. That may be by design, so only a report of that value makes it certain.
func (p *prober) suspectZero(t trial, fresh record.Run) []suspicion {
	before, _ := hcledit.ParseFiles(t.sc.Steps[0].Files)
	after, _ := hcledit.ParseFiles(t.sc.Steps[1].Files)
	sent := record.SentDiff(t.Run.Steps[0], fresh.Steps[0])
	if t.shape != update || !p.isZero(after, t.path) || len(sent) == 0 {
		return nil
	}
	other := p.subject(before).Follow(t.path).Expr
	i := slices.IndexFunc(sent[0].Fields, func(c record.FieldChange) bool { return c.Before == other && c.After == "" })
	if i < 0 {
		return nil
	}
	s := suspicion{symptom: scenario.Symptom{Kind: scenario.WrongValue, Attributes: t.paths()}, unsent: true}
	// A version whose API has no such field cannot evaluate the first half, and so is untestable.
	s.symptom.Assertion = fmt.Sprintf("[for r in previous.requests : %[1]s if can(%[1]s)][0] != null && "+
		"anytrue([for r in concat(requests, afresh.requests) : can(%[1]s)])", "r.body"+traversal(sent[0].Fields[i].Path))
	s.tells = fmt.Sprintf("to %s leaves `%s` out of the request, and so does creating it; %s is sent",
		p.subject(after).Follow(t.path).Expr, sent[0].Fields[i].Path, other)
	return []suspicion{s}
}

// suspectDisk holds that an edit leaves the files with the modes that a creation of the same configuration gives them.
func (p *prober) suspectDisk(ctx context.Context, t trial) ([]suspicion, error) {
	if !t.shape.edits() || len(t.Run.Steps[1].Disk) == 0 {
		return nil, nil
	}
	fresh, err := p.afresh(ctx, t, 1, 1)
	if err != nil || !fresh.Through() {
		return nil, err
	}
	edited, created := t.Run.Steps[1].Disk, fresh.Steps[0].Disk
	for _, name := range slices.Sorted(maps.Keys(created)) {
		if was, kept := edited[name]; kept && was.Mode != created[name].Mode {
			s := suspicion{certain: true, symptom: scenario.Symptom{Kind: scenario.WrongValue, Attributes: []string{t.path}}}
			s.symptom.Assertion = fmt.Sprintf("disk[%[1]s].mode == afresh.disk[%[1]s].mode", hcledit.Quote(name))
			s.tells = fmt.Sprintf("leaves `%s` with the mode %s; creating with the same value gives %s", name, was.Mode, created[name].Mode)
			return []suspicion{s}, nil
		}
	}
	return nil, nil
}

// object returns the resource after a step as JSON, and how an assertion names that: the cloud's own object, or else the state.
func (p *prober) object(step record.Step) (text, name string) {
	if text := verdict.CloudObject(step, p.address); text != "" {
		return text, "cloud." + p.address
	}
	state, _ := step.ReadState()
	if instances := state.Instances(p.address); len(instances) == 1 {
		return string(instances[0].Attributes), p.address
	}
	return "", ""
}

// compareObjects finds what no plan shows: a field that the update left behind, or reset.
func (p *prober) compareObjects(ctx context.Context, t trial, fresh record.Run) ([]suspicion, error) {
	before, _ := p.object(t.Run.Steps[0])
	updated, name := p.object(t.Run.Steps[1])
	created, same := p.object(fresh.Steps[0])
	if name == "" || name != same {
		return nil, nil
	}
	wrong, decided := differences(updated, created), differences(before, created)
	if len(wrong) == 0 {
		return nil, nil
	}
	// What differs between two creations of one configuration is chance or the clock.
	again, err := p.afresh(ctx, t, 1, 2)
	if err != nil || !again.Through() {
		return nil, err
	}
	repeated, _ := p.object(again.Steps[0])
	unsteady := differences(created, repeated)
	var all []suspicion
	for _, path := range slices.Sorted(maps.Keys(wrong)) {
		edit, isDecided := decided[path]
		s := suspicion{certain: true, symptom: scenario.Symptom{Kind: scenario.WrongValue, Attributes: []string{t.path}}}
		s.symptom.Assertion = sameAsAfresh(name+traversal(path), wrong[path].After == "")
		switch _, chance := unsteady[path]; {
		case chance, name != p.address && !sentField(path, t.Run.Steps[0], fresh.Steps[0]):
			continue
		case isDecided && edit.Before == wrong[path].Before:
			s.tells = fmt.Sprintf("leaves `%s` at %.60s; creating with the same value gives %.60s", path, edit.Before, cmp.Or(edit.After, "none"))
		case !isDecided && wrong[path].Before == "" && name != p.address:
			s.tells, s.field = fmt.Sprintf("also resets `%s`, which creating with the same value sets", path), path
		default:
			continue
		}
		// One field of each sort tells the fault.
		if !slices.ContainsFunc(all, func(other suspicion) bool { return (other.field == "") == (s.field == "") }) {
			all = append(all, s)
		}
	}
	return all, nil
}

// sentField reports whether the provider sent a field in any of the steps. One that it never sends holds only what the simulator put there.
func sentField(path string, steps ...record.Step) bool {
	names := slices.DeleteFunc(strings.Split(path, "."), func(name string) bool { return strings.Trim(name, "0123456789") == "" })
	return len(names) == 0 || slices.ContainsFunc(steps, func(step record.Step) bool {
		return slices.ContainsFunc(step.Traffic, func(e record.Exchange) bool { return strings.Contains(e.Request, names[len(names)-1]+`":`) })
	})
}

// differences returns the fields in which two objects differ. A cloud does not tell an absent value from an empty, false or zero one.
func differences(a, b string) map[string]record.FieldChange {
	plain := func(value string) string {
		if slices.Contains([]string{"null", `""`, "[]", "{}", "false", "0"}, value) {
			return ""
		}
		return value
	}
	found := map[string]record.FieldChange{}
	for _, change := range record.BodyDiff(a, b) {
		if change.Before, change.After = plain(change.Before), plain(change.After); !strings.EqualFold(change.Before, change.After) {
			found[change.Path] = change
		}
	}
	return found
}

// sameAsAfresh asserts that a field is as after a creation. On a version whose API has no such field the assertion
// cannot be evaluated, so that version is untestable and not taken for fixed.
func sameAsAfresh(field string, absent bool) string {
	if absent {
		return fmt.Sprintf("try(%[1]s, null) != previous.%[1]s || try(afresh.%[1]s, null) == previous.%[1]s", field)
	}
	return fmt.Sprintf("try(%[1]s, null) == afresh.%[1]s", field)
}

// traversal writes a dotted path of a JSON document as HCL.
func traversal(path string) string {
	var text strings.Builder
	for name := range strings.SplitSeq(path, ".") {
		switch {
		case name != "" && strings.Trim(name, "0123456789") == "":
			text.WriteString("[" + name + "]")
		case hclsyntax.ValidIdentifier(name):
			text.WriteString("." + name)
		default:
			text.WriteString("[" + hcledit.Quote(name) + "]")
		}
	}
	return text.String()
}
