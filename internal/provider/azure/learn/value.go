package learn

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/redact"
)

// This file decides what of a recorded value may go into a rule. Only the forms listed here pass, so that
// nobody's ids, names or secrets do.

const azureDomain = `(windows\.net|azure\.(com|net)|microsoft\.com|az[a-z-]+\.(net|io|ms|com)|(trafficmanager|signalr|cloudapp)\.net)` +
	`\.?(:\d+)?`

var (
	secretField = regexp.MustCompile(`(?i)(key\d?|secret|token|password|connectionstring|sas|signature|thumbprint|credential)$`)
	personField = regexp.MustCompile(`(?i)(by|owner|user|username|login|e?mail|admin|administrator|author|creator|domain|` +
		`(display|principal|account|tenant|subscription|company|organization|first|last|contact|server|machine|friendly|parent)name)(\.name)?$`)
	chosenField = regexp.MustCompile(`(?i)(name|namespace|user|login|suffix|prefix|label)$`)
	// random matches what is likely to be an id, a key, an address or a person's name.
	random = regexp.MustCompile(`::|(\w+[-:]){5}|^[A-Z][a-z]+( [A-Z][a-z.]*)+$|\d{6}|(?i:[0-9a-f]{8})|(\d+[A-Za-z]+){3}|([a-z][A-Z]+){8}`)
	// wording matches a value of an enumeration, a duration, a short sentence, a version or one of Microsoft's names.
	wording = regexp.MustCompile(`^([\w ,:*$()-]{0,100}|v?\d+(\.\d+){1,2}|(?i:microsoft)\.[\w./*]+|[A-Za-z]+\.[a-z]{3,4}ml?|` +
		`(0|10|127|172\.(1[6-9]|2\d|3[01])|192\.168)(\.\d+){2,3}(/\d+)?|/[a-z]*|[\w*{}-]+(/[\w*{}-]*)+|` +
		`(\d+\.)?\d\d:\d\d:\d\d(\.\d+)?)$`)
	// address matches what is left of one of Azure's own hosts or URLs, or of a name, when the object's own names are taken out.
	address = regexp.MustCompile(`^([a-z]+://)?[\w$-]*§[\w§-]*((\.[a-z§\d-]+)*\.` + azureDomain + `)?(/[\w§/.-]*)?$`)
	// azureHost matches any of Azure's own hosts or URLs, and has the labels before its domain in a group.
	azureHost = regexp.MustCompile(`^(?:[a-z]+://)?([\w§.-]+?)\.` + azureDomain + `/?$`)
	isGUID    = regexp.MustCompile(`^` + guidPattern + `$`)
	isTime    = regexp.MustCompile(`^20\d\d-\d\d-\d\dT\d\d:\d\d`)
	isIP      = regexp.MustCompile(`^` + ipPattern + `$`)
)

// IsSecret reports whether a field's name says that it holds a secret.
func IsSecret(path string) bool { return secretField.MatchString(path) }

// namesIn returns the names that a recording's author chose.
func namesIn(samples []azure.Sample) (names []string) {
	for _, s := range samples {
		segments := strings.Split(strings.ToLower(s.ID), "/")
		for i := 2; i < len(segments); i += 2 {
			if segments[i-1] != "providers" {
				names = append(names, segments[i])
			}
		}
		for path, value := range leaves(s.Sent) {
			if strings.HasPrefix(value, `"`) && !strings.Contains(path, "sku") && (chosenField.MatchString(path) || strings.Contains(value, " ")) {
				names = append(names, strings.ToLower(strings.Trim(value, `"`)))
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return len(name) < 4 || slices.Contains([]string{"default", "current", "primary", "logs"}, name)
	})
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// expression returns HCL that gives a field's recorded value for any object, or "" if there is none that is safe to keep.
// path tells one made-up value from another.
func (e *example) expression(path string, value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return e.textExpression(path, value)
	case json.Number:
		if ofChance.MatchString(value.String()) {
			return ""
		}
	case []any:
		for _, item := range value {
			parts = append(parts, e.expression(path, item))
		}
		return whole("[", slices.Compact(parts), "]")
	case map[string]any:
		if len(value) == 1 && value["id"] != nil {
			return "" // A reference depends on what else there is.
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			inner := e.expression(path+"."+name, value[name])
			switch {
			case strings.EqualFold(name, "etag"):
			case inner == "" || !e.isField(name) && !isSetting(name): // A provider may know Azure's default only if all of it is there.
				return ""
			default:
				parts = append(parts, hcledit.Quote(name)+" = "+inner)
			}
		}
		return whole("{", parts, "}")
	}
	return text(value)
}

func whole(open string, parts []string, end string) string {
	if slices.Contains(parts, "") {
		return ""
	}
	return open + strings.Join(parts, ", ") + end
}

func (e *example) textExpression(path, value string) string {
	seed := `("${id}#` + path + `")`
	switch {
	case value == "":
		return `""`
	case isGUID.MatchString(value) && strings.HasSuffix(strings.ToLower(path), "tenantid"):
		return "tenant"
	case isGUID.MatchString(value) && strings.HasSuffix(strings.ToLower(path), "subscriptionid"):
		return "subscription"
	case isGUID.MatchString(value):
		return "guid" + seed
	case IsSecret(path):
		return "key" + seed
	case isTime.MatchString(value):
		return "now"
	case isIP.MatchString(value) && !wording.MatchString(value):
		return "ip" + seed
	}
	rest, used := e.withoutOwnNames(value)
	common := e.vocabulary.has(rest)
	switch host := azureHost.FindStringSubmatchIndex(rest); {
	case host != nil && (!address.MatchString(rest) || !e.isNobodys(rest) || !common):
		// Azure drew a part of it at random, or it is another object's.
		return strings.Replace(hcledit.Quote(rest[:host[2]]+"§.simulated"+rest[host[3]:]), "§", "${lower(name)}", 1)
	case len(used) == 0 && slices.Contains(rules.Regions(), rules.RegionTitle(value)): // It depends on where the recording was made.
		return "location"
	case len(used) == 0 && path == "type" && strings.EqualFold(value, e.Type): // One of its words may be a name too.
	case !common:
		return ""
	case len(used) == 0 && (personField.MatchString(path) || !e.isWording(value)):
		return ""
	case len(used) > 0 && (!address.MatchString(rest) || !e.isNobodys(rest)):
		return ""
	case rest == "§":
		return used[0]
	}
	quoted := hcledit.Quote(rest)
	for _, variable := range used {
		quoted = strings.Replace(strings.Replace(quoted, "$§", `${"$"}§`, 1), "§", "${"+variable+"}", 1)
	}
	return quoted
}

func (e *example) isWording(value string) bool {
	return wording.MatchString(value) && e.isNobodys(value)
}

func (e *example) isNobodys(value string) bool {
	lower := strings.ToLower(value)
	words := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune("/.-_:,", r) })
	// A short name, such as "test", is a part of many words.
	has := func(name string) bool {
		return len(name) > 6 && strings.Contains(lower, name) || slices.Contains(words, name)
	}
	return !random.MatchString(value) && redact.Text(value) == value && !slices.ContainsFunc(e.names, has)
}

// withoutOwnNames puts § for the object's id, names and region, and returns the expressions for them in order.
func (e *example) withoutOwnNames(value string) (rest string, used []string) {
	own := e.ownNames()
	for value != "" {
		i := slices.IndexFunc(own, func(o ownName) bool { return strings.HasPrefix(value, o.text) })
		switch {
		case len(value) >= len(e.ID) && strings.EqualFold(value[:len(e.ID)], e.ID):
			rest, used, value = rest+"§", append(used, "id"), value[len(e.ID):]
		case i >= 0:
			expression := own[i].expression
			// A host is in lower case, whatever the name.
			if strings.Count(rest+value, ".") > 1 && own[i].text == strings.ToLower(own[i].text) && strings.HasPrefix(expression, "name") {
				expression = "lower(" + expression + ")"
			}
			rest, used, value = rest+"§", append(used, expression), value[len(own[i].text):]
		default:
			rest, value = rest+value[:1], value[1:]
		}
	}
	return rest, used
}

type ownName struct{ text, expression string }

// ownNames returns what a rule's variables hold for this object, the longest first.
func (e *example) ownNames() []ownName {
	if e.own != nil {
		return e.own
	}
	variables := rules.Language.Variables(e.Scope)
	location, _ := variables["location"].(string)
	all := []ownName{{location, "location"}, {rules.RegionTitle(location), "region(location)"}}
	add := func(value any, expression string) {
		name, _ := value.(string)
		if slices.Contains(e.names, strings.ToLower(name)) {
			all = append(all, ownName{name, expression}, ownName{strings.ToLower(name), "lower(" + expression + ")"})
		}
	}
	add(variables["name"], "name")
	add(variables["group"], "group")
	names, _ := variables["names"].([]any)
	for i, name := range names {
		add(name, "names["+text(i)+"]")
	}
	e.own = slices.DeleteFunc(all, func(o ownName) bool { return o.text == "" })
	slices.SortStableFunc(e.own, func(a, b ownName) int { return len(b.text) - len(a.text) })
	return e.own
}
