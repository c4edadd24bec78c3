package scenario

import (
	"regexp"
	"strings"
)

// maxSignature bounds a signature: some errors list hundreds of allowed values.
const maxSignature = 2000

// volatile lists the parts of an error that differ from one occurrence to the next. They are masked in this order.
var volatile = []struct {
	pattern *regexp.Regexp
	mask    string
}{
	{regexp.MustCompile(`[│╷╵]`), " "},
	{regexp.MustCompile(`\s+`), " "},
	// A cloud's code and message identify the error, so they are unquoted before the next rule masks all quoted text.
	{regexp.MustCompile(`(?i)\\?"?\b(code|message)\\?"?\s?[=:]\s?\\?"((?:[^"\\]|\\[^"])*)\\?"`), "$1=$2"},
	// An empty text stays as it is, since that is often the bug.
	{regexp.MustCompile(`("")|"(?:[^"\\]|\\.)+"`), `"_"$1`},
	{regexp.MustCompile(`"_"""`), `""`},
	{regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`), "_"},
	{regexp.MustCompile(`\b(https?://|arn:)\S+`), "_"},
	{regexp.MustCompile(`(^|[\s(\[=])(\.{0,2}|~|[A-Za-z]:|[\w.-]+)([/\\][\w.@<>~-]+)+/?`), "${1}_"},
	{regexp.MustCompile(`\b(module\.[\w-]+(\[[^\]]*\])?\.)*(data\.)?([a-z0-9]+_[a-z0-9_]+)\.[A-Za-z_][\w-]*(\[[^\]]*\])?([\s,:)]|$)`),
		"${4}._${6}"},
	{regexp.MustCompile(`\b0x[0-9a-fA-F]+\b|\b[0-9a-f]{12,}\b`), "_"},
	{regexp.MustCompile(`-?\b\d+([-:.T]\d+)*Z?\b`), "_"},
}

// Normalize masks the ids, names, paths and numbers in an error's text.
func Normalize(text string) string {
	text = text[:min(len(text), 8*maxSignature)]
	for _, v := range volatile {
		text = v.pattern.ReplaceAllString(text, v.mask)
	}
	return strings.ToValidUTF8(strings.TrimSpace(text[:min(len(text), maxSignature)]), "")
}

// ErrorSignature returns the signature of a diagnostic: its normalised summary
// and, on a second line, its normalised detail.
func ErrorSignature(summary, detail string) string {
	return strings.TrimSpace(Normalize(summary) + "\n" + Normalize(detail))
}

var (
	panicLine = regexp.MustCompile(`(?m)(?:^|\s)(?:panic|fatal error): (.+)$`)
	// providerFrame matches a stack frame in a provider's repository. It captures the package's folder and the function.
	providerFrame = regexp.MustCompile(`(?m)terraform-provider-[\w-]+(?:/v\d+)?((?:/[\w.%-]+)*?)/[\w%-]+\.((?:\(\*?\w+(?:\[\.\.\.\])?\)` +
		`\.)?[\w.]+(?:\[\.\.\.\])?)\(`)
	closure   = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+)+$|\[\.\.\.\]`)
	recovered = regexp.MustCompile(`\s*\[recovered.*$`)
)

// CrashSignature returns the signature of the first Go panic in log: its
// normalised message and, on a second line, the bare name of the innermost
// provider function, where the trace has one. With no panic it returns "".
func CrashSignature(log string) string {
	at := panicLine.FindStringSubmatchIndex(log)
	if at == nil {
		return ""
	}
	message := Normalize(recovered.ReplaceAllString(log[at[2]:at[3]], ""))
	for _, frame := range providerFrame.FindAllStringSubmatch(log[at[1]:], 64) {
		if !strings.Contains(frame[1]+"/", "/vendor/") {
			name := closure.ReplaceAllString(frame[2], "")
			return message + "\n" + name[strings.LastIndex(name, ".")+1:]
		}
	}
	return message
}

var (
	refused = regexp.MustCompile(`^(?:expected (?:type of |length of )?)?["\x60]([a-z][a-z0-9_.]*)["\x60]`)
	indexes = regexp.MustCompile(`\.\d+\b`)
)

// RefusedArgument returns the quoted argument path at the start of a validator's error, or "".
func RefusedArgument(summary string) string {
	if m := refused.FindStringSubmatch(summary); m != nil {
		return indexes.ReplaceAllString(m[1], "")
	}
	return ""
}
