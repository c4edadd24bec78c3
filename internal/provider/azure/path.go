package azure

import (
	"net/url"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
)

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// pathOf returns a Resource Manager id, which starts with a slash, or else the
// host and path. Clients double slashes, and spell resourceGroups in two ways.
func pathOf(u *url.URL) string {
	segments := split(u.Path)
	if host := strings.ToLower(u.Hostname()); host != managementHost {
		return strings.Join(append([]string{host}, segments...), "/")
	}
	if len(segments) > 2 && strings.EqualFold(segments[2], "resourceGroups") {
		segments[2] = "resourceGroups"
	}
	return "/" + strings.Join(segments, "/")
}

func managed(path string) bool { return strings.HasPrefix(path, "/") }

// subject returns the part of a path that rules match against: from its last namespace on, or from its host on.
func subject(path string) string {
	if !managed(path) {
		return path
	}
	namespace, segments := apitypes.Split(path)
	return strings.Join(append([]string{namespace}, segments...), "/")
}

// cut divides an id at its last namespace. Subscriptions and resource groups
// have no scope, and no namespace in their ids.
func cut(id string) (scope, namespace string, own []string) {
	all := split(id)
	_, lower := apitypes.Split(id)
	n := len(all) - len(lower)
	if n == 0 {
		return "", "Microsoft.Resources", all
	}
	return strings.TrimSuffix("/"+strings.Join(all[:n-2], "/"), "/"), all[n-1], all[n:]
}

// isCollection tells ".../things" from ".../things/name".
func isCollection(path string) bool {
	_, segments := apitypes.Split(path)
	return len(segments)%2 == 1
}

// parentOf returns the id that an object, collection or action is under, or "".
func parentOf(path string) string {
	scope, _, own := cut(path)
	drop := 2 - len(own)%2
	if len(own) <= drop {
		return scope
	}
	all := split(path)
	return "/" + strings.Join(all[:len(all)-drop], "/")
}

// typeOf returns a resource type, such as Microsoft.Network/virtualNetworks/subnets.
func typeOf(id string) string {
	_, namespace, own := cut(id)
	if isGroup(id) {
		return namespace + "/resourceGroups"
	}
	for i := 0; i < len(own); i += 2 {
		namespace += "/" + own[i]
	}
	return namespace
}

func isGroup(id string) bool {
	segments := split(id)
	return len(segments) == 4 && strings.EqualFold(segments[2], "resourceGroups")
}
