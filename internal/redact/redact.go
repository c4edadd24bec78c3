// Package redact replaces the secrets that reporters paste by accident.
//
// A stand-in keeps its secret's length, punctuation and classes of character, so
// a configuration stays valid and an id well-formed. The same secret always gets
// the same stand-in and two secrets nearly always get two, so that an edit between
// two steps stays an edit. Redacting twice changes nothing.
package redact

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Config returns src with its secrets replaced, and their kinds, such as
// "subscription id", each once.
func Config(src string) (string, []string) {
	var kinds []string
	lower := strings.ToLower(src)
	for _, r := range rules {
		if !slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		if replaced := r.apply(src); replaced != src {
			src = replaced
			if !slices.Contains(kinds, r.kind) {
				kinds = append(kinds, r.kind)
			}
		}
	}
	return src, kinds
}

// Text returns prose or output with its secrets replaced.
func Text(text string) string {
	text, _ = Config(text)
	return text
}

// JSON returns a document with the secrets in its strings replaced. All other
// bytes stay, so keys keep their order and numbers their digits.
func JSON(data []byte) []byte {
	if len(data) == 0 {
		return data
	}
	return []byte(Text(string(data)))
}

func (r rule) apply(src string) string {
	var out []byte
	ids := map[string]bool{}
	for _, m := range r.pattern.FindAllStringSubmatchIndex(src, -1) {
		// The secret is in the one group that took part.
		group := 2 + slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 })
		secret := src[m[group]:m[group+1]]
		switch {
		case r.isSecret != nil && !r.isSecret(secret):
		case r.id:
			ids[strings.ToLower(secret)] = true
		default:
			if out == nil {
				out = []byte(src)
			}
			mask(out[m[group]:m[group+1]])
		}
	}
	if out != nil {
		return string(out)
	}
	if len(ids) == 0 {
		return src
	}
	// An id is also replaced where nothing says what it is, as in a local value.
	return anyGUID.ReplaceAllStringFunc(src, func(id string) string {
		if id := strings.ToLower(id); ids[id] {
			return fmt.Sprintf("%s%012x", zeroGUID, fingerprint([]byte(id)))
		}
		return id
	})
}

// fingerprint has 16 bits: enough to tell secrets apart, too few to confirm a guess.
func fingerprint(secret []byte) uint16 {
	sum := sha256.Sum256(secret)
	return binary.BigEndian.Uint16(sum[:])
}

// mask overwrites letters with x, y and z and digits with 0 and 1, and leaves escapes.
func mask(secret []byte) {
	var places []int
	var plain []byte
	for i := 0; i < len(secret); i++ {
		switch c := secret[i]; {
		case c == '\\':
			for i < len(secret) && secret[i] == '\\' {
				i++
			}
			if i < len(secret) && secret[i] == 'u' {
				i += 4
			} else if i < len(secret) && secret[i] == 'U' {
				i += 8
			}
		case c == '%' && i+2 < len(secret) && only(string(secret[i+1:i+3]), hexDigits):
			i += 2
		case c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z':
			places, plain = append(places, i), append(plain, c)
		}
	}
	if only(string(plain), "xyzXYZ01") {
		return
	}
	hex := len(plain) >= 16 && only(string(plain), hexDigits)
	random := rand.New(rand.NewPCG(uint64(fingerprint(plain)), 0)) //nolint:gosec // a stand-in must repeat
	for _, i := range places {
		alphabet := "xyz"
		if hex || secret[i] <= '9' {
			alphabet = "01"
		} else if secret[i] <= 'Z' {
			alphabet = "XYZ"
		}
		secret[i] = alphabet[random.IntN(len(alphabet))]
	}
}

const hexDigits = "0123456789abcdefABCDEF"

func only(text, alphabet string) bool { return strings.Trim(text, alphabet) == "" }
