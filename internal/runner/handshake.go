package runner

import (
	"encoding/json"
	"strconv"
	"strings"
)

// handshake is where a provider says that it listens.
type handshake struct {
	protocol         int
	network, address string
}

// readHandshake reads a provider's first line, "1|5|unix|/path|grpc|".
func readHandshake(line string) (handshake, bool) {
	fields := strings.Split(line, "|")
	if len(fields) < 5 || fields[4] != "grpc" {
		return handshake{}, false
	}
	protocol, err := strconv.Atoi(fields[1])
	return handshake{protocol: protocol, network: fields[2], address: fields[3]}, err == nil && protocol >= 5
}

// setting returns the value of TF_REATTACH_PROVIDERS that leads an engine here.
func (h handshake) setting(provider string, pid int) string {
	setting, _ := json.Marshal(map[string]any{provider: map[string]any{ // Strings and numbers always encode.
		"Protocol": "grpc", "ProtocolVersion": h.protocol, "Pid": pid,
		// Test keeps the engine from ending the process after a command.
		"Test": true,
		"Addr": map[string]string{"Network": h.network, "String": h.address},
	}})
	return string(setting)
}
