package thread

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotText is the error for data that Decode cannot read.
var ErrNotText = errors.New("the file is not text in UTF-8, or in UTF-16 with a byte order mark: save it as UTF-8")

// Decode returns a text file's content with "\n" line ends.
func Decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", ErrNotText
	}
	return lineEnds.Replace(text), nil
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Clean returns text as a Thread holds it: valid UTF-8 with "\n" line ends,
// plain spaces, and neither NUL nor invisible characters.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0, r == '\ufeff', r == '\u200b', r == '\u2060', r == '\u00ad', r == '\u200e', r == '\u200f':
			return -1
		case r == '\u00a0', r == '\u202f', r == '\u3000', r >= '\u2000' && r <= '\u200a':
			return ' '
		case r == '\u2028', r == '\u2029', r == '\u0085':
			return '\n'
		}
		return r
	}, lineEnds.Replace(strings.ToValidUTF8(text, "\ufffd")))
}
