package thread

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrBinary is wrapped by the error for data that is no text.
var ErrBinary = errors.New("the file is binary, not text")

// sample is how much of a file decides its encoding, and whether it is text.
const sample = 8 << 10

// magic names the formats that people mistake for a saved thread.
var magic = []struct{ prefix, name string }{
	{"%PDF-", "a PDF"},
	{"PK\x03\x04", "a zip archive or an Office document"},
	{"\x1f\x8b", "a gzip archive"},
	{"\x89PNG", "a PNG image"},
	{"\xff\xd8\xff", "a JPEG image"},
	{"\x7fELF", "a program"},
}

// Decode returns a text file's content as UTF-8 with "\n" line ends. It reads
// UTF-8, UTF-16 and UTF-32, with a byte order mark or without, and takes bytes
// that are not UTF-8 for Windows-1252.
func Decode(data []byte) (string, error) {
	for _, m := range magic {
		if bytes.HasPrefix(data, []byte(m.prefix)) {
			return "", fmt.Errorf("%w: it looks like %s", ErrBinary, m.name)
		}
	}
	if wide := wideEncoding(data); wide != nil {
		narrow, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrBinary, err)
		}
		data = narrow
	}
	// Old DOS tools end a file with ^Z, and a copy that was cut short can end in NULs.
	data = bytes.TrimRight(data, "\x00\x1a")
	if isBinary(data) {
		return "", ErrBinary
	}
	return lineEnds.Replace(strings.TrimLeft(toUTF8(data), "\ufeff")), nil
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

func wideEncoding(data []byte) encoding.Encoding {
	head := data[:min(len(data), sample)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch third := len(head) / 3; {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), zeros[1] > third && zeros[0] <= zeros[1]/16:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), zeros[0] > third && zeros[1] <= zeros[0]/16:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// isBinary lets a few stray control bytes through: pasted logs have them.
func isBinary(data []byte) bool {
	head := data[:min(len(data), sample)]
	control := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", rune(b)) {
			control++
		}
	}
	return control*25 > len(head)
}

// toUTF8 decides byte by byte, because a file may mix both encodings.
func toUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text strings.Builder
	text.Grow(len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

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
