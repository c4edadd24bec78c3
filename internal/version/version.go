// Package version orders release numbers as semver does.
package version

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
)

var release = regexp.MustCompile(`^v?\d{1,9}\.\d{1,9}(\.\d{1,9})?(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?$`)

// Parse returns the canonical spelling of a release number: "v3.5" gives "3.5.0".
// The result is safe in a file name.
func Parse(text string) (string, error) {
	text = strings.TrimSpace(text)
	v, err := goversion.NewSemver(text)
	if err != nil || len(text) > 64 || !release.MatchString(text) {
		return "", fmt.Errorf("%q is not a version: write it like 3.5.0", text)
	}
	return v.String(), nil
}

// Compare orders a and b, with a pre-release before its release. Text that is
// no version sorts first, so that the order is total.
func Compare(a, b string) int {
	va, errA := goversion.NewVersion(a)
	vb, errB := goversion.NewVersion(b)
	switch {
	case errA != nil && errB != nil:
		return strings.Compare(a, b)
	case errA != nil:
		return -1
	case errB != nil:
		return 1
	}
	return va.Compare(vb)
}

// Less reports whether a is older than b.
func Less(a, b string) bool { return Compare(a, b) < 0 }

// Sorted returns the versions oldest first, each once.
func Sorted(versions []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(versions), Compare))
}

// Major returns the first number of v, or -1 when v is no version.
func Major(v string) int {
	parsed, err := goversion.NewVersion(v)
	if err != nil {
		return -1
	}
	return parsed.Segments()[0]
}

// IsPrerelease reports whether v has a suffix such as "-beta1".
func IsPrerelease(v string) bool { return strings.Contains(v, "-") }
