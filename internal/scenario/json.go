package scenario

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Pin is a provider version, or empty. In JSON the empty pin is null.
type Pin string

// MarshalJSON implements json.Marshaler.
func (p Pin) MarshalJSON() ([]byte, error) {
	if p == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(p))
}

// Canonical returns the JSON from which the scenario's hash is computed. Keys are sorted and defaults are left out, so that adding a field
// in a later release does not change old hashes.
func (s Scenario) Canonical() []byte {
	var tree map[string]any
	plain, _ := json.Marshal(s) // a scenario holds only what JSON can
	_ = decoder(plain).Decode(&tree)
	steps, _ := tree["steps"].([]any)
	for i, raw := range steps {
		step, _ := raw.(map[string]any)
		if s.Steps[i].ProviderVersion == "" {
			delete(step, "provider_version")
		}
		if len(s.Steps[i].Files) == 0 {
			delete(step, "files")
		}
	}
	canonical, _ := json.Marshal(tree)
	return canonical
}

// Hash returns the SHA-256 of the canonical JSON, in hex.
func (s Scenario) Hash() string {
	sum := sha256.Sum256(s.Canonical())
	return hex.EncodeToString(sum[:])
}

// Parse reads and validates a scenario's JSON.
func Parse(data []byte) (Scenario, error) {
	var head struct{ Format int }
	if json.Unmarshal(data, &head) == nil && head.Format > Format {
		return Scenario{}, fmt.Errorf("the scenario has format %d, and this release reads up to %d: upgrade Reprodesk", head.Format, Format)
	}
	var s Scenario
	dec := decoder(data)
	dec.DisallowUnknownFields()
	if err := dec.Decode(&s); err != nil {
		return Scenario{}, explain(data, err)
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return Scenario{}, errors.New("more text follows the scenario's JSON")
	}
	return s, s.Validate()
}

// explain turns a decoder's error into a message for the person who edited the file.
func explain(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the scenario is not valid JSON at line %d: %w", line(syntax.Offset), err)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && kind.Field != "" {
		return fmt.Errorf("the scenario's %q cannot be a %s", kind.Field, kind.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the scenario's JSON is empty or cut short")
	}
	return fmt.Errorf("reading the scenario's JSON: %w", err)
}

// decoder returns a decoder that keeps numbers as they are written, because they can exceed 2^53.
func decoder(data []byte) *json.Decoder {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec
}
