package verdict

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Scope returns what an assertion can refer to after the step with that index.
// If there are controls, the first one's state is offered under the name afresh.
func Scope(run record.Run, step int, controls ...record.Run) (*hcl.EvalContext, error) {
	tree, err := stateTree(run.Steps[step])
	if err != nil {
		return nil, err
	}
	if step > 0 {
		if tree["previous"], err = stateTree(run.Steps[step-1]); err != nil {
			return nil, err
		}
	}
	if len(controls) > 0 && controls[0].Through() {
		if tree[afresh], err = stateTree(controls[0].Steps[0]); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(tree)
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	root, err := hcledit.FromJSON(data)
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	return &hcl.EvalContext{Variables: root.AsValueMap()}, nil
}

type tree map[string]any

func (t tree) branch(name string) tree {
	if _, ok := t[name].(tree); !ok {
		t[name] = tree{}
	}
	branch, _ := t[name].(tree)
	return branch
}

func stateTree(step record.Step) (tree, error) {
	state, err := step.ReadState()
	if err != nil {
		return nil, err
	}
	root := tree{"requests": requests(step)}
	if step.Disk != nil {
		root["disk"] = step.Disk
	}
	for name, output := range state.Outputs {
		root.branch("output")[name] = output.Value
	}
	for _, r := range state.Resources {
		if r.Module != "" {
			continue
		}
		byType := root
		if r.Mode == "data" {
			byType = root.branch("data")
		}
		byType.branch(r.Type)[r.Name] = instances(r)
		if object := CloudObject(step, r.Address()); object != "" && r.Mode != "data" {
			root.branch("cloud").branch(r.Type)[r.Name] = json.RawMessage(object)
		}
	}
	return root, nil
}

// CloudObject returns the JSON that the cloud last answered in a step when the provider read a resource by its id, or "".
func CloudObject(step record.Step, address string) string {
	state, _ := step.ReadState()
	instances := state.Instances(address)
	if len(instances) != 1 || len(step.Traffic) == 0 {
		return ""
	}
	id := strings.ToLower(gjson.GetBytes(instances[0].Attributes, "id").String())
	for _, e := range slices.Backward(step.Traffic) {
		target, _, _ := strings.Cut(strings.ToLower(e.URL), "?")
		if e.IsGet() && id != "" && strings.HasSuffix(strings.TrimSuffix(target, "/"), id) && json.Valid([]byte(e.Response)) {
			return e.Response
		}
	}
	return ""
}

// instances returns a resource's attributes as expressions see them: one object, a list under count, or a map under for_each.
func instances(r record.Resource) any {
	counted, keyed := []json.RawMessage{}, map[string]json.RawMessage{}
	for _, instance := range r.Instances {
		switch key := instance.Key.(type) {
		case nil:
			return instance.Attributes
		case string:
			keyed[key] = instance.Attributes
		default:
			counted = append(counted, instance.Attributes)
		}
	}
	if len(keyed) > 0 {
		return keyed
	}
	return counted
}

// requests lists what the provider sent in a step, with JSON bodies decoded.
func requests(step record.Step) []tree {
	sent := []tree{}
	for _, e := range step.Traffic {
		var body any = e.Request
		if json.Valid([]byte(e.Request)) {
			body = json.RawMessage(e.Request)
		}
		sent = append(sent, tree{"phase": e.Phase, "method": e.Method, "url": e.URL, "status": e.Status, "body": body})
	}
	return sent
}

// Values lists the outputs and the attributes of the symptom's resources after the last step, as "address.attribute = value". A maintainer
// can write an assertion from them.
func Values(symptom scenario.Symptom, run record.Run) []string {
	if len(run.Steps) == 0 {
		return nil
	}
	state, _ := run.Steps[len(run.Steps)-1].ReadState()
	var lines []string
	add := func(name string, v cty.Value) {
		if !v.IsNull() {
			lines = append(lines, name+" = "+clip(hcledit.Literal(v)))
		}
	}
	for name, output := range state.Outputs {
		if v, err := hcledit.FromJSON(output.Value); err == nil {
			add("output."+name, v)
		}
	}
	for _, r := range state.Resources {
		if len(r.Instances) == 0 || (symptom.Address != "" && r.Type != symptom.ResourceType()) {
			continue
		}
		address := r.Address()
		if key := r.Instances[0].Key; key != nil {
			text, _ := json.Marshal(key)
			address += "[" + string(text) + "]"
		}
		if v, err := hcledit.FromJSON(r.Instances[0].Attributes); err == nil && !v.IsNull() && v.Type().IsObjectType() {
			for name, attribute := range v.AsValueMap() {
				add(address+"."+name, attribute)
			}
		}
	}
	for name, file := range run.Steps[len(run.Steps)-1].Disk {
		lines = append(lines, fmt.Sprintf("disk[%s].mode = %q", hcledit.Quote(name), file.Mode))
	}
	slices.Sort(lines)
	return lines
}
