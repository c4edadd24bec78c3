package pages

import (
	"strconv"
	"strings"
)

// number reads a revision or a step from a form. What is no number gives 0, which none has.
func number(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}

// idOf reads an id. What is no number gives 0, which no row has.
func idOf(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
