// Package prose turns errors and constants into English for people.
package prose

import (
	"regexp"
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
