package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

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
