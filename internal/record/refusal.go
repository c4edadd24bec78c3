package record

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// The ways in which azurerm's SDKs have quoted a cloud's error.
var (
	quotedStatus  = regexp.MustCompile(`(?i)(?:Status(?:Code)?=|unexpected status |RESPONSE |StatusCode: )([45]\d\d)\b`)
	quotedCode    = regexp.MustCompile(`(?i)\b"?code\\?"?\s?[=:]\s*\\?"([\w.-]+)|with error: ([\w.-]+): `)
	quotedMessage = regexp.MustCompile(`(?i)\b"?message"?\s?[=:]\s*"((?:[^"\\]|\\.)*)"|with error: [\w.-]+: ([^\n]+)`)
)

// QuotedRefusal returns the cloud's own error inside a provider's, if it quotes one.
func QuotedRefusal(errorText string) (refusal scenario.Refusal, ok bool) {
	group := func(pattern *regexp.Regexp) string {
		if m := pattern.FindStringSubmatch(errorText); m != nil {
			return strings.TrimSpace(strings.Join(m[1:], ""))
		}
		return ""
	}
	refusal = scenario.Refusal{Status: http.StatusBadRequest, Code: group(quotedCode),
		Message: strings.ReplaceAll(group(quotedMessage), `\"`, `"`)}
	status, err := strconv.Atoi(group(quotedStatus))
	if err == nil {
		refusal.Status = status
	}
	return refusal, err == nil || refusal.Code != ""
}
