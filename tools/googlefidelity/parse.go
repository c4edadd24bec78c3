package main

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

var (
	// entry matches a request and its answer, each with its headers.
	entry       = regexp.MustCompile(`(?s)^\s*([A-Z]+) (https://\S+)\n(?:[^\n]+\n)*\n(.*?)\n*(?m:^)(\d{3}) [A-Z][^\n]*\n(?:[^\n]+\n)*(.*)$`)
	placeholder = regexp.MustCompile(`\$\{\w+\}`)
	ownNames    = strings.NewReplacer("${projectId}", "my-project-name", "${uniqueId}", "one")
)

// parse reads a log. What its maker has masked becomes a run of digits, which the score leaves aside as chance.
func parse(text string) (traffic []record.Exchange) {
	text = placeholder.ReplaceAllStringFunc(ownNames.Replace(text), func(name string) string {
		return fmt.Sprintf("1%011d", crc32.ChecksumIEEE([]byte(name)))
	})
	for part := range strings.SplitSeq(text, "\n---\n") {
		if m := entry.FindStringSubmatch(part + "\n"); m != nil {
			status, _ := strconv.Atoi(m[4])
			traffic = append(traffic, record.Exchange{Method: m[1], URL: m[2], Request: m[3], Status: status, Response: m[5]})
		}
	}
	return traffic
}
