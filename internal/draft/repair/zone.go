package repair

import (
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

var registeredDomain = regexp.MustCompile(`(?i)(?:^|\.)([a-z0-9-]+\.[a-z]{2,})\.?$`)

// zoneName returns the name that a made-up DNS zone must have to hold a record,
// or "". Under another name, the provider would append it to the record's, and
// so make wrong values that the reporter never saw.
func zoneName(parentType, recordName string) string {
	name, _ := hcledit.StringOf(hcledit.Fold(recordName))
	if m := registeredDomain.FindStringSubmatch(name); m != nil && strings.HasSuffix(parentType, "_zone") {
		return hcledit.Quote(m[1])
	}
	return ""
}
