package sandbox

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// op is what the first process is asked to do. It answers one request at a time.
type op string

const (
	opLimit  op = "limit"
	opWrite  op = "write"
	opRemove op = "remove"
	opRead   op = "read"
	opList   op = "list"
	opRun    op = "run"
	opStart  op = "start"
	opPeek   op = "peek"
	opLine   op = "line"
	opStop   op = "stop"
	opListen op = "listen"
	opDial   op = "dial"
)

type request struct {
	Op       op
	Limits   Limits    `json:",omitzero"`
	Commands []Command `json:",omitempty"`
	Entries  []Entry   `json:",omitempty"`
	Paths    []string  `json:",omitempty"`
	PID      int       `json:",omitempty"`
	Port     int       `json:",omitempty"`
}

type reply struct {
	Error   string `json:",omitempty"`
	Missing bool   `json:",omitempty"`
	Cap     Cap    `json:",omitempty"`
	// Outputs has one for each command that was run, or for the process asked about.
	Outputs []Output `json:",omitempty"`
	Found   []Found  `json:",omitempty"`
	Content []byte   `json:",omitempty"`
	PID     int      `json:",omitempty"`
	// socket is a descriptor that travels beside the message, or 0.
	socket int
}

const headerSize = 4

// frame returns a message as JSON behind its length.
func frame(message any) ([]byte, error) {
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...), nil
}

// readFrame reads one message of at most limit bytes.
func readFrame(r io.Reader, limit int, message any) error {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	size := int64(binary.BigEndian.Uint32(header[:]))
	if size > int64(limit) {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", size, limit)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}
