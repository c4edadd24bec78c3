// Package version orders release numbers as semver does.
package version

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

var release = regexp.MustCompile(`^v?\d{1,9}\.\d{1,9}(\.\d{1,9})?(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?$`)

// Parse returns the canonical spelling of a release number: "v3.5" gives "3.5.0".
// The result is safe in a file name.
func Parse(text string) (string, error) {
	text = strings.TrimSpace(text)
	v := semver.Canonical(tag(text))
	if v == "" || len(text) > 64 || !release.MatchString(text) {
		return "", fmt.Errorf("%q is not a version: write it like 3.5.0", text)
	}
	return v[1:], nil
}

// tag writes a version as package semver wants it.
func tag(v string) string { return "v" + strings.TrimPrefix(v, "v") }

// Compare orders a and b, with a pre-release before its release. Text that is
// no version sorts first, so that the order is total.
func Compare(a, b string) int {
	if order := semver.Compare(tag(a), tag(b)); order != 0 || semver.IsValid(tag(a)) {
		return order
	}
	return strings.Compare(a, b)
}

// Less reports whether a is older than b.
func Less(a, b string) bool { return Compare(a, b) < 0 }

// Sorted returns the versions oldest first, each once.
func Sorted(versions []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(versions), Compare))
}

// Major returns the first number of v, or -1 when v is no version.
func Major(v string) int {
	if major, err := strconv.Atoi(strings.TrimPrefix(semver.Major(tag(v)), "v")); err == nil {
		return major
	}
	return -1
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
