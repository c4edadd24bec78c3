package apitypes

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"path"
	"strings"
)

// The kinds of value in a template. A leaf that starts with "=" is that text.
// A key that ends in Always is an object that is made when absent; other
// objects, and lists, are filled only where the client sent them.
const (
	Always = "!"

	KindTime    = "time"
	KindURL     = "url"
	KindHost    = "host"
	KindGUID    = "guid"
	KindIP      = "ip"
	KindKey     = "key"
	KindText    = "text"
	KindZero    = "zero"
	KindFalse   = "false"
	KindTrue    = "true"
	KindList    = "list"
	KindChildID = "child"
	// KindEcho has no made-up value. It is in an action's answer only if it was sent.
	KindEcho = "echo"
)

// Time is the moment at which everything in the simulator happens, so that two
// runs differ only where the provider does.
const Time = "2024-01-01T00:00:00Z"

// Fill adds the absent read-only fields to the object with the given id. Values
// are made up, well-formed, and the same on every run.
func (op *Operation) Fill(object map[string]any, id string) {
	if op != nil {
		fill(op.Fields, object, id, "")
	}
}

// Echo copies into an action's answer those of an object's properties that the
// answer's type has too: an action often reads back a secret that was sent.
func (op *Operation) Echo(answer, properties map[string]any) {
	echo(op.Fields, answer, properties)
}

func echo(template, answer, properties map[string]any) {
	for key, want := range template {
		key = strings.TrimSuffix(key, Always)
		if inner, ok := want.(map[string]any); ok && key == "properties" {
			nested := map[string]any{}
			echo(inner, nested, properties)
			answer[key] = nested
		} else if value, ok := properties[key]; ok {
			answer[key] = value
		}
	}
}

func fill(template, object map[string]any, id, list string) {
	for key, want := range template {
		key, always := strings.CutSuffix(key, Always)
		have, present := object[key]
		switch want := want.(type) {
		case string:
			if present || want == KindEcho {
				continue
			}
			if want != KindChildID {
				object[key] = madeUp(want, id, key)
			} else if name, ok := object["name"].(string); ok {
				object[key] = id + "/" + list + "/" + name
			}
		case map[string]any:
			if !present && always {
				have = map[string]any{}
				object[key] = have
			}
			if inner, ok := have.(map[string]any); ok {
				fill(want, inner, id, "")
			}
		case []any:
			element, _ := want[0].(map[string]any)
			items, _ := have.([]any)
			for _, item := range items {
				if inner, ok := item.(map[string]any); ok {
					fill(element, inner, id, key)
				}
			}
		}
	}
}

func madeUp(kind, id, field string) any {
	seed := id + "#" + field
	host := strings.ToLower(path.Base(id)) + ".simulated.invalid"
	switch kind {
	case KindTime:
		return Time
	case KindURL:
		return "https://" + host + "/"
	case KindHost:
		return host
	case KindGUID:
		return GUID(seed)
	case KindIP:
		return IP(seed)
	case KindKey:
		return Key(seed)
	case KindText:
		return "simulated"
	case KindZero:
		return 0
	case KindFalse, KindTrue:
		return kind == KindTrue
	case KindList:
		return []any{}
	}
	return strings.TrimPrefix(kind, "=")
}

// GUID returns a version 4 UUID that follows from the seed, in any letter case.
func GUID(seed string) string {
	h := sha256.Sum256([]byte(strings.ToLower(seed)))
	h[6], h[8] = h[6]&0x0f|0x40, h[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// Key returns an access key in base64 that follows from the seed.
func Key(seed string) string {
	h := sha512.Sum512([]byte(strings.ToLower(seed)))
	return base64.StdEncoding.EncodeToString(h[:])
}

// IP returns an address from a range kept for documentation.
func IP(seed string) string {
	return fmt.Sprintf("203.0.113.%d", 1+sha256.Sum256([]byte(strings.ToLower(seed)))[0]%250)
}
