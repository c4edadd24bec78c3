// Command widget is the smallest provider: it speaks protocol 5 with the standard library
// alone, and has one resource type, widget_thing, which has only a name.
package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
)

// field encodes a protobuf field of bytes.
func field(number byte, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(value))), value...)
}

// get returns a message's field of bytes, and passes over its numbers.
func get(message []byte, number byte) []byte {
	for len(message) > 0 {
		tag := message[0]
		size, n := binary.Uvarint(message[1:])
		if message = message[1+n:]; tag&7 != 2 {
			continue
		}
		if tag>>3 == number {
			return message[:size]
		}
		message = message[size:]
	}
	return nil
}

// answer uses the field numbers of tfplugin5.proto. It returns false for a call that it lacks.
func answer(call string, request []byte) ([]byte, bool) {
	switch call {
	case "GetSchema":
		name := field(2, field(1, []byte("name")), field(2, []byte(`"string"`)), []byte{4 << 3, 1})
		return slices.Concat(field(1, field(2)), field(2, field(1, []byte("widget_thing")), field(2, field(2, name)))), true
	case "PrepareProviderConfig", "ValidateResourceTypeConfig", "Configure", "Stop":
		return nil, true
	case "UpgradeResourceState":
		return field(1, field(2, get(get(request, 3), 1))), true
	case "ReadResource":
		if forgetful {
			return field(1, field(2, []byte(`{"name": ""}`))), true
		}
		return field(1, get(request, 2)), true
	case "PlanResourceChange", "ApplyResourceChange":
		return field(1, get(request, 3)), true
	}
	return nil, false
}

func serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/grpc")
	call := path.Base(r.URL.Path)
	request, _ := io.ReadAll(r.Body)
	if call == "Shutdown" {
		os.Exit(0)
	}
	message, ok := answer(call, request[min(5, len(request)):])
	if !ok {
		w.Header().Set("Grpc-Status", "12")
		return
	}
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...))
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Printf("1|5|tcp|%s|grpc|\n", listener.Addr())
	server := http.Server{Handler: http.HandlerFunc(serve), Protocols: &http.Protocols{}}
	server.Protocols.SetUnencryptedHTTP2(true)
	panic(server.Serve(listener))
}
