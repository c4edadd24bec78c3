package store

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxIndexed keeps a tsvector far below Postgres's limit of 1 MB.
	maxIndexed = 128 << 10
	maxWord    = 80
	// allOf stands between the terms of a query.
	allOf = " & "
)

// Words returns what a text can be found by. Postgres's own parser splits
// resource types and misreads addresses and versions, so this is done here:
// "azurerm_key_vault.main" is found whole, by its type and by each word.
func Words(text string) []string {
	found := map[string]bool{}
	for _, token := range tokens(text[:min(len(text), maxIndexed)]) {
		found[token] = true
		if isVersion(token) {
			continue
		}
		for name := range strings.SplitSeq(token, ".") {
			found[name] = true
			for rest, more := name, true; more; {
				var word string
				found[rest] = true
				word, rest, more = strings.Cut(rest, "_")
				found[word] = true
			}
		}
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

// WordsQuery returns the tsquery for issues that have every word of text. A
// word matches as a prefix, and a version whole.
func WordsQuery(text string) string {
	var terms []string
	for _, token := range tokens(text) {
		term := "'" + token + "'" // a token has no quote or backslash
		if !isVersion(token) || strings.Count(token, ".") < 2 {
			term += ":*"
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, allOf)
}

// PhrasePattern returns the regular expression for a text's words in a row, whatever stands between them, or "" for a single word.
func PhrasePattern(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) < 2 {
		return ""
	}
	return strings.Join(words, "[^[:alnum:]]+")
}

func tokens(text string) []string {
	var found []string
	for token := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
	}) {
		token = strings.Trim(token, "._")
		if bare := strings.TrimPrefix(token, "v"); isVersion(bare) {
			token = bare
		}
		if token != "" {
			found = append(found, strings.ToValidUTF8(token[:min(len(token), maxWord)], ""))
		}
	}
	return found
}

func isVersion(token string) bool {
	return strings.Contains(token, ".") && strings.Trim(token, "0123456789.") == ""
}
