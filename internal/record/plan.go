package record

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Change is what a plan does to one resource instance.
type Change struct {
	Address string
	Type    string
	// Data marks a data source that is read during apply.
	Data   bool
	Action Action
	// Paths are the attributes that get another, known value; Unknown those that
	// are known only after apply; Forcing those that force a replacement. All are
	// dotted and have no indexes.
	Paths, Unknown, Forcing []string
	// Requested marks a replacement that the state or the configuration asked for,
	// and not the provider.
	Requested bool
}

// Action is what a plan does to a resource.
type Action string

// The actions of a plan.
const (
	Create  Action = "create"
	Read    Action = "read"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// plan is the part of `show -json` that is read. terraform-json's own type has no action_reason.
type plan struct {
	ResourceChanges []struct {
		Address      string `json:"address"`
		Mode         string `json:"mode"`
		Type         string `json:"type"`
		ActionReason string `json:"action_reason"`
		Change       struct {
			Actions      tfjson.Actions `json:"actions"`
			Before       any            `json:"before"`
			After        any            `json:"after"`
			AfterUnknown any            `json:"after_unknown"`
			ReplacePaths [][]any        `json:"replace_paths"`
		} `json:"change"`
	} `json:"resource_changes"`
	PriorState struct {
		Values struct {
			Root struct {
				Resources []struct {
					Address string `json:"address"`
					Mode    string `json:"mode"`
					Type    string `json:"type"`
					Name    string `json:"name"`
					Key     any    `json:"index"`
					Values  any    `json:"values"`
				} `json:"resources"`
			} `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

// Changes returns what the command's plan does, leaving out what it leaves alone.
func (c Command) Changes() ([]Change, error) {
	var p plan
	if err := decodeIfAny(c.Plan, &p); err != nil {
		return nil, fmt.Errorf("reading the plan's JSON: %w", err)
	}
	var changes []Change
	for _, rc := range p.ResourceChanges {
		change := Change{Address: rc.Address, Type: rc.Type, Data: rc.Mode == "data", Action: action(rc.Change.Actions)}
		if change.Action == "" {
			continue
		}
		change.Requested = slices.Contains([]string{"replace_because_tainted", "replace_by_request", "replace_by_triggers"}, rc.ActionReason)
		change.compare("", rc.Change.Before, rc.Change.After, rc.Change.AfterUnknown)
		for _, steps := range rc.Change.ReplacePaths {
			change.Forcing = appendNew(change.Forcing, dotted(steps))
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// Rereads returns the data sources that the command's plan read with other values than the state holds.
func (c Command) Rereads(state State) ([]Change, error) {
	var p plan
	if err := decodeIfAny(c.Plan, &p); err != nil {
		return nil, fmt.Errorf("reading the plan's JSON: %w", err)
	}
	var changes []Change
	for _, r := range p.PriorState.Values.Root.Resources {
		instances := state.Instances("data." + r.Type + "." + r.Name)
		i := slices.IndexFunc(instances, func(stored Instance) bool { return reflect.DeepEqual(stored.Key, r.Key) })
		var before any
		if r.Mode != "data" || i < 0 || decodeIfAny(instances[i].Attributes, &before) != nil {
			continue
		}
		change := Change{Address: r.Address, Type: r.Type, Data: true, Action: Read}
		if change.compare("", before, r.Values, nil); len(change.Paths) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func action(a tfjson.Actions) Action {
	switch {
	case a.Replace():
		return Replace
	case a.Create():
		return Create
	case a.Update():
		return Update
	case a.Delete():
		return Delete
	case a.Read():
		return Read
	}
	return ""
}

// compare collects the paths under path at which two values differ.
func (c *Change) compare(path string, before, after, unknown any) {
	if unknown == true {
		c.Unknown = appendNew(c.Unknown, path)
		return
	}
	beforeMap, wasMap := before.(map[string]any)
	afterMap, isMap := after.(map[string]any)
	beforeList, wasList := before.([]any)
	afterList, isList := after.([]any)
	switch {
	case (wasMap && isMap) || path == "":
		unknownMap, _ := unknown.(map[string]any)
		keys := slices.Concat(slices.Collect(maps.Keys(beforeMap)), slices.Collect(maps.Keys(afterMap)), slices.Collect(maps.Keys(unknownMap)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			c.compare(strings.TrimPrefix(path+"."+key, "."), beforeMap[key], afterMap[key], unknownMap[key])
		}
	case wasList && isList && len(beforeList) == len(afterList):
		unknownList, _ := unknown.([]any)
		for i := range afterList {
			var u any
			if i < len(unknownList) {
				u = unknownList[i]
			}
			c.compare(path, beforeList[i], afterList[i], u)
		}
	case !reflect.DeepEqual(before, after):
		c.Paths = appendNew(c.Paths, path)
	}
}

func dotted(steps []any) string {
	var names []string
	for _, step := range steps {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

func appendNew(list []string, s string) []string {
	if s == "" || slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
