package aws

import (
	"encoding/xml"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// member is one scalar in a request or an answer, whatever its encoding.
type member struct {
	// path holds the names that lead to it, as they were written.
	path  []string
	value string
}

// maxDepth is far beyond any API's nesting, and bounds the work on a stranger's body.
const maxDepth = 32

// membersOf reads a JSON, XML or form body. Any other has no members.
func membersOf(body string) []member {
	switch body = strings.TrimSpace(body); {
	case strings.HasPrefix(body, "{"):
		return jsonMembers(nil, nil, gjson.Parse(body))
	case strings.HasPrefix(body, "<"):
		return xmlMembers(body)
	case strings.Contains(body, "Action="):
		return formMembers(body)
	}
	return nil
}

func jsonMembers(found []member, path []string, value gjson.Result) []member {
	if value.Type != gjson.JSON {
		return append(found, member{path, value.String()})
	}
	for key, inner := range value.ForEach {
		switch {
		case value.IsArray() && !inner.IsArray():
			found = jsonMembers(found, path, inner)
		case len(path) < maxDepth:
			found = jsonMembers(found, append(slices.Clip(path), key.Str), inner)
		}
	}
	return found
}

// isFiller reports whether a name only marks a place in a list.
func isFiller(name string) bool {
	return name == "member" || name == "item" || name == "entry" || strings.Trim(name, "0123456789") == ""
}

func xmlMembers(body string) []member {
	var (
		found []member
		path  []string
	)
	decoder := xml.NewDecoder(strings.NewReader(body))
	for len(path) <= maxDepth {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			path = append(path, token.Name.Local)
		case xml.EndElement:
			path = path[:len(path)-1]
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" && len(path) > 0 {
				// The root names the message, not a member.
				found = append(found, member{slices.DeleteFunc(slices.Clone(path[1:]), isFiller), text})
			}
		}
	}
	return found
}

func formMembers(body string) []member {
	form, _ := url.ParseQuery(body) // The pairs that did parse are still members.
	var found []member
	for _, key := range slices.Sorted(maps.Keys(form)) {
		if key != "Action" && key != "Version" {
			found = append(found, member{slices.DeleteFunc(strings.SplitN(key, ".", maxDepth), isFiller), form.Get(key)})
		}
	}
	return found
}

// plain spells a name so that an API's "PasswordPolicies" meets the provider's "password_policy".
func plain(name string) string {
	name = strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(name, "s")
}
