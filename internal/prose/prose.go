// Package prose shapes text for people: sentences from errors, words from constants, lines from the rest.
package prose

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// plainStart matches text whose first word is no name, such as main.tf or random_id.
var plainStart = regexp.MustCompile(`^[a-z][a-z']*([ ,:]|$)`)

// Sentence gives text, such as an error's, a capital and one full stop.
func Sentence(text string) string {
	if plainStart.MatchString(text) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return FullStop(text)
}

// FullStop ends text with one full stop, and leaves a quotation's first letter as it is.
func FullStop(text string) string {
	if text = strings.TrimRight(text, ". \n"); text == "" {
		return ""
	}
	return text + "."
}

// Words spells a constant such as "forced_replacement" with spaces.
func Words[S ~string](constant S) string { return strings.ReplaceAll(string(constant), "_", " ") }

// Clip puts text on one line of at most so many characters, and marks where it was cut.
func Clip(text string, most int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}

// Lower puts A to Z in lower case. It keeps every offset, which strings.ToLower does not.
func Lower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// Join puts sentences one after another, and leaves out the empty ones.
func Join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

// JSON writes a value for people to read, with <, > and & as they are. It is "" for a value that JSON cannot hold.
func JSON(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return text.String()
}
