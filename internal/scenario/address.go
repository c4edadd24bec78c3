package scenario

import "strings"

// ResourceType returns the type in the address of a resource of any mode.
func ResourceType(address string) string {
	typ, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(BlockAddress(address), "data."), "ephemeral."), ".")
	return typ
}

// BlockAddress strips modules and instance keys from an address:
// `module.m["x"].aws_vpc.main[0]` gives "aws_vpc.main".
func BlockAddress(address string) string {
	var bare strings.Builder
	depth, quoted := 0, false
	for _, r := range address {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0:
			bare.WriteRune(r)
		}
	}
	parts := strings.Split(bare.String(), ".")
	for len(parts) > 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	return strings.Join(parts, ".")
}
