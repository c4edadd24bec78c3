package version

import "slices"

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
