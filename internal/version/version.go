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
	if x, ok := plain(a); ok {
		if y, ok := plain(b); ok {
			return slices.Compare(x[:], y[:])
		}
	}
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

// plain reads a version of three numbers. Nearly all are, a page compares
// thousands, and the library parses each with a regular expression.
func plain(v string) (numbers [3]int, ok bool) {
	part, digits := 0, 0
	for _, c := range []byte(v) {
		switch {
		case c >= '0' && c <= '9' && digits < 9:
			numbers[part], digits = numbers[part]*10+int(c-'0'), digits+1
		case c == '.' && digits > 0 && part < 2:
			part, digits = part+1, 0
		default:
			return numbers, false
		}
	}
	return numbers, part == 2 && digits > 0
}

// Less reports whether a is older than b.
func Less(a, b string) bool { return Compare(a, b) < 0 }

// Sorted returns the versions oldest first, each once.
func Sorted(versions []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(versions), Compare))
}

// Major returns the first number of v, or -1 when v is no version.
func Major(v string) int {
	if numbers, ok := plain(v); ok {
		return numbers[0]
	}
	parsed, err := goversion.NewVersion(v)
	if err != nil {
		return -1
	}
	return parsed.Segments()[0]
}

// IsPrerelease reports whether v has a suffix such as "-beta1".
func IsPrerelease(v string) bool { return strings.Contains(v, "-") }

// Newest returns the last of sorted versions that is no pre-release. With only pre-releases it returns the last, and with none "".
func Newest(sorted []string) string {
	newest := ""
	for _, v := range slices.Backward(sorted) {
		if !IsPrerelease(v) {
			return v
		} else if newest == "" {
			newest = v
		}
	}
	return newest
}
