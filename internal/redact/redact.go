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

	"github.com/reprodesk/reprodesk/internal/prose"
)

// Config returns src with its secrets replaced, and their kinds, such as
// "subscription id", each once.
func Config(src string) (string, []string) {
	var kinds []string
	lower := prose.Lower(src)
	for _, r := range rules {
		if replaced := r.apply(src, lower); replaced != src {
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

// matches looks only at the lines from each hint on, as far as a secret reaches.
// A pasted log of megabytes would else take seconds for each rule.
func (r rule) matches(src, lower string) (all [][]int) {
	var hints []int
	for _, hint := range r.hints {
		for at := 0; ; at += len(hint) {
			next := strings.Index(lower[at:], hint)
			if next < 0 {
				break
			}
			at += next
			hints = append(hints, at)
		}
	}
	slices.Sort(hints)
	for len(hints) > 0 {
		from, to := strings.LastIndexByte(src[:hints[0]], '\n')+1, hints[0]
		for ; len(hints) > 0 && hints[0] <= to; hints = hints[1:] {
			if reach := min(hints[0]+r.reach, len(src)); reach >= to {
				rest, _, _ := strings.Cut(src[reach:], "\n")
				to = reach + len(rest)
			}
		}
		for _, m := range r.pattern.FindAllStringSubmatchIndex(src[from:to], -1) {
			for i := range m {
				if m[i] >= 0 {
					m[i] += from
				}
			}
			all = append(all, m)
		}
	}
	return all
}

func (r rule) apply(src, lower string) string {
	var out []byte
	ids := map[string]bool{}
	for _, m := range r.matches(src, lower) {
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
	out = []byte(src)
	for at := 0; at+guidLength <= len(src); at++ {
		if id := lower[at : at+guidLength]; id[8] == '-' && ids[id] {
			copy(out[at:], fmt.Sprintf("%s%012x", zeroGUID, fingerprint([]byte(id))))
		}
	}
	return string(out)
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
