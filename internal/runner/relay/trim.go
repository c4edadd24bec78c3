package relay

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// fieldSet holds the numbers of a message's fields that map a type's name to its schema.
type fieldSet []protowire.Number

// typeFields has the calls whose answers are trimmed. The numbers are those of
// tfplugin5.proto and tfplugin6.proto: resources, data sources, ephemeral and list
// resources, and in the other call identities.
var typeFields = map[string]fieldSet{
	"/tfplugin5.Provider/GetSchema":                  {2, 3, 8, 9},
	"/tfplugin6.Provider/GetProviderSchema":          {2, 3, 8, 9},
	"/tfplugin5.Provider/GetResourceIdentitySchemas": {1},
	"/tfplugin6.Provider/GetResourceIdentitySchemas": {1},
}

// A gRPC message comes behind one byte, which is 1 if it is compressed, and its length.
const prefixSize = 5

// trim drops the other types from an answer of one message. What it cannot read, it leaves whole.
func trim(answer []byte, fields fieldSet, types map[string]bool) []byte {
	if len(answer) < prefixSize || answer[0] != 0 || int64(binary.BigEndian.Uint32(answer[1:])) != int64(len(answer)-prefixSize) {
		return answer
	}
	kept := make([]byte, prefixSize)
	for rest := answer[prefixSize:]; len(rest) > 0; {
		number, kind, size := protowire.ConsumeField(rest)
		if size < 0 {
			return answer
		}
		field := rest[:size]
		rest = rest[size:]
		if kind == protowire.BytesType && slices.Contains(fields, number) {
			if name, ok := mapKey(field); ok && !types[name] {
				continue
			}
		}
		kept = append(kept, field...)
	}
	binary.BigEndian.PutUint32(kept[1:], uint32(len(kept)-prefixSize))
	return kept
}

// mapKey reads the key of a map's entry, which is a message with the key as its field 1.
func mapKey(field []byte) (string, bool) {
	_, _, tagSize := protowire.ConsumeTag(field)
	entry, _ := protowire.ConsumeBytes(field[tagSize:])
	number, kind, tagSize := protowire.ConsumeTag(entry)
	if tagSize < 0 || number != 1 || kind != protowire.BytesType {
		return "", false
	}
	key, size := protowire.ConsumeString(entry[tagSize:])
	return key, size >= 0
}
