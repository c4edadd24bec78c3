package scenario

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// reserved matches what the engine would read as its own, past the checks on .tf files.
var reserved = regexp.MustCompile(`(?i)^(\.terraform|terraform\.d(/|$)|terraform\.tfstate|versions\.tf$)|^[^/]*(\.tf\.json|\.tofu|` +
	`\.tofu\.json)$|^([^/]*_)?override\.tf$`)

// CheckPath reports why a step cannot have a file, folder or link of that name.
func CheckPath(name string) error {
	if !fs.ValidPath(name) || name == "." || len(name) > 200 || strings.ContainsAny(name, "\\\x00\n") {
		return fmt.Errorf("%q is not a plain relative path inside the scenario's folder", name)
	}
	if reserved.MatchString(name) {
		return fmt.Errorf("the name %q is kept for the engine and the run: choose another", name)
	}
	return nil
}

// IsConfig reports whether the engine reads the named file as configuration.
func IsConfig(name string) bool {
	return strings.HasSuffix(name, ".tf") && !strings.Contains(name, "/")
}
