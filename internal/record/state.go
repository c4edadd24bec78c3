package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// DecodeJSON is json.Unmarshal for plans, states and requests, whose numbers can
// exceed 2^53: it keeps each as a json.Number.
func DecodeJSON(data []byte, into any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(into); err != nil {
		return err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON")
	}
	return nil
}

// decodeIfAny decodes a plan or a state, and does nothing if the record has none.
func decodeIfAny(data json.RawMessage, into any) error {
	if len(data) == 0 {
		return nil
	}
	return DecodeJSON(data, into)
}

// IsJSONObject reports whether data is one whole JSON object, as a plan or a state must be.
func IsJSONObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}
