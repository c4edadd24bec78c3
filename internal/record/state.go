package record

import (
	"encoding/json"
	"fmt"
)

// State is the part of an engine's state file that is read.
type State struct {
	Outputs map[string]struct {
		Value json.RawMessage `json:"value"`
	} `json:"outputs"`
	Resources []Resource `json:"resources"`
}

// Resource is one resource or data block in a state.
type Resource struct {
	Module    string     `json:"module"`
	Mode      string     `json:"mode"`
	Type      string     `json:"type"`
	Name      string     `json:"name"`
	Instances []Instance `json:"instances"`
}

// Instance is one object of a resource.
type Instance struct {
	// Key is a json.Number under count, a string under for_each, else nil.
	Key        any             `json:"index_key"`
	Attributes json.RawMessage `json:"attributes"`
}

// ReadState reads the state after the step. A step with none has an empty one.
func (s Step) ReadState() (State, error) {
	var state State
	if err := decodeIfAny(s.State, &state); err != nil {
		return State{}, fmt.Errorf("reading the state's JSON: %w", err)
	}
	return state, nil
}

// Address returns "type.name" or "data.type.name".
func (r Resource) Address() string {
	if r.Mode == "data" {
		return "data." + r.Type + "." + r.Name
	}
	return r.Type + "." + r.Name
}

// Instances returns the objects of the root module's block at an address.
func (s State) Instances(address string) []Instance {
	for _, r := range s.Resources {
		if r.Module == "" && r.Address() == address {
			return r.Instances
		}
	}
	return nil
}
