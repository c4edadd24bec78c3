package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const (
	// likeness is the share of a reported error's words that must appear, in order, in the error that a run gave. It allows for a reworded
	// wrapper or a name that was not masked, and no more.
	likeness = 0.85
	// telling is how many words a summary with no detail needs in order to identify an error.
	telling = 6
	// shortestCause is how many words a quotation needs in order to identify an error by its end.
	shortestCause = 3
)

var (
	// aside matches bracketed text, which is ignored: lists of allowed values grow with releases, and names are the reporter's own.
	aside = regexp.MustCompile(`\[[^\]]*\]|\([^\s()]*\)`)
	word  = regexp.MustCompile(`[\pL][\pL\pN_]*`)
	// Azure's and AWS's SDKs each spell a service's error code in more than one way.
	cloudCode = regexp.MustCompile(`(?i:\bcode)=([A-Z]\w+)|(?:with error:|api error) ([A-Z]\w+):|\b([A-Z]\w+Exception):`)
	afterCode = regexp.MustCompile(`^[\s,:]*(?i:message=)?(.*?)(?:\s(?i:details|target|innererror|additionalinfo)=.*)?$`)
)

// SameError reports whether d is the error with the reported signature. A paste may be cut short, so it is enough that d contains the
// reported words.
func SameError(signature string, d record.Diagnostic) bool {
	seen := scenario.ErrorSignature(d.Summary, d.Detail)
	if signature == "" || signature == seen {
		return signature != ""
	}
	// An error that is printed without a box is often pasted together with the log lines that follow it.
	if strings.HasPrefix(signature, seen+" ") && len(words(seen)) >= 2*telling {
		return true
	}
	reported := words(signature)
	flat := strings.ReplaceAll(signature, "\n", " ")
	// A quotation of a few words must be the whole error or its end, which is the cause. Many errors begin with the same words.
	if all := words(seen); flat == signature && len(reported) < telling && (d.Detail != "" || !cloudCode.MatchString(flat)) {
		return len(reported) > 0 && slices.Equal(reported, all) ||
			len(reported) >= shortestCause && slices.Equal(reported, all[max(0, len(all)-len(reported)):])
	}
	// For a cloud's error only its code and message are compared, because the SDK's wrapping changes between releases.
	if m := cloudCode.FindStringSubmatchIndex(flat); m != nil {
		code := string(cloudCode.ExpandString(nil, "$1$2$3", flat, m))
		message := afterCode.FindStringSubmatch(flat[m[1]:])[1]
		return slices.Contains(words(seen), strings.ToLower(code)) && recurs(words(message), words(seen))
	}
	cause := signature[strings.LastIndex(signature, ": ")+1:]
	if strings.Contains(cause, `""`) && !strings.Contains(seen, `""`) {
		return false
	}
	return len(reported) > 0 && recurs(reported, words(seen)) && recurs(words(cause), words(seen))
}

func words(text string) []string {
	return word.FindAllString(strings.ToLower(aside.ReplaceAllString(text, " ")), -1)
}

// recurs reports whether nearly all of the reported words appear, in order, among the seen ones. Attribute names, a refused value and the
// word "not" must always appear.
func recurs(reported, seen []string) bool {
	for i, w := range reported {
		decisive := strings.Contains(strings.Trim(w, "_"), "_") || (i > 0 && reported[i-1] == "got") || w == "not"
		if decisive && !slices.Contains(seen, w) {
			return false
		}
	}
	return float64(commonLength(reported, seen)) >= likeness*float64(len(reported))
}

// commonLength returns the length of the longest common subsequence.
func commonLength(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			above := row[j+1]
			if x == y {
				row[j+1] = diagonal + 1
			} else {
				row[j+1] = max(above, row[j])
			}
			diagonal = above
		}
	}
	return row[len(b)]
}

// SameCrash compares two crash signatures. A paste that was cut before the
// provider's frames is matched by its message alone.
func SameCrash(reported, seen string) bool {
	reportedMessage, reportedFunction, _ := strings.Cut(reported, "\n")
	seenMessage, seenFunction, _ := strings.Cut(seen, "\n")
	if reportedFunction != "" && !strings.EqualFold(reportedFunction, seenFunction) {
		return false
	}
	return recurs(words(reportedMessage), words(seenMessage))
}

// AnyCrash reports whether a signature is too general to tell crashes apart: it names no function, and its message is empty or a standard
// one of Go's runtime.
func AnyCrash(signature string) bool {
	generic := len(words(signature)) == 0 || strings.HasPrefix(signature, "runtime error") ||
		strings.HasPrefix(signature, "interface conversion")
	return generic && !strings.Contains(signature, "\n")
}
