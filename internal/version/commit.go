package version

import (
	"fmt"
	"regexp"
)

var ofCommit = regexp.MustCompile(`^\d+\.\d+\.\d+-\d+\.g([0-9a-f]{12})$`)

// OfCommit names a commit as a pre-release, as Go's pseudo-versions do, so that it can be run wherever a release can.
// The name sorts after the release that the commit follows, by the distance from it, and before the next release.
func OfCommit(release string, distance int, commit string) string {
	var major, minor, patch int
	_, _ = fmt.Sscanf(release, "%d.%d.%d", &major, &minor, &patch) // With no release before it, all stay zero.
	return fmt.Sprintf("%d.%d.%d-%d.g%.12s", major, minor, patch+1, distance, commit)
}

// Commit returns the start of the hash in a version that OfCommit made, and "" for any other.
func Commit(v string) string {
	if m := ofCommit.FindStringSubmatch(v); m != nil {
		return m[1]
	}
	return ""
}

// Words names a version in a sentence: a release by its number, and a commit by its hash.
func Words(v string) string {
	if commit := Commit(v); commit != "" {
		return "commit " + commit[:10]
	}
	return v
}
