package main

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
)

// habits counts how often a field name is read-only and writable. It decides
// for fields that are newer than the SDK that marks them.
type habits map[string]*struct{ readOnly, writable int }

func countHabits(entries map[string]*entry) habits {
	h := habits{}
	for _, e := range entries {
		if e.operation.Method != http.MethodGet || e.answer == nil || e.answer.fields["properties"] == nil {
			continue
		}
		for name, f := range e.answer.fields["properties"].fields {
			if h[name] == nil {
				h[name] = &struct{ readOnly, writable int }{}
			}
			if f.marked && f.readOnly {
				h[name].readOnly++
			} else if f.marked {
				h[name].writable++
			}
		}
	}
	return h
}

func (h habits) readOnly(name string, f *shape, depth int) bool {
	if name == "provisioningState" {
		return true
	}
	if depth == 1 && stateName.MatchString(name) && firstOf(lifecycle, f.values) != "" {
		return true
	}
	if f.marked {
		return f.readOnly
	}
	n := h[name]
	return depth == 1 && n != nil && n.readOnly >= 2 && n.readOnly >= 5*n.writable
}

// template keeps of a type what the service fills in. In an action's answer,
// and below a read-only field, that is all of it.
func (h habits) template(s *shape, all, action bool, depth int) map[string]any {
	out := map[string]any{}
	for name, f := range s.fields {
		if unwanted.MatchString(name) || (depth == 0 && !action && slices.Contains([]string{"id", "name", "type", "identity"}, name)) {
			continue
		}
		own := (all || h.readOnly(name, f, depth)) && (name != "properties" || action)
		switch {
		case name == "tags" && depth == 0 && f.kind == unknown && !action:
			out[name+apitypes.Always] = map[string]any{}
		case f.kind == object && (f.fields["id"] == nil || name == "properties"):
			// Deeper in an action's answer are optional parts, such as credentials that nobody set, so those are not always made.
			addObject(out, name, h.template(f, own || (all && name == "properties"), action, depth+1), own && (!action || depth == 0), depth)
		case f.kind == list && own:
			out[name] = apitypes.KindList
		case f.kind == list:
			addList(out, name, f, h.template(f, false, action, depth+1))
		case own && leaf(name, f, action) != "":
			out[name] = leaf(name, f, action)
		case own && action && depth <= 1:
			out[name] = apitypes.KindEcho
		}
	}
	return out
}

func addObject(out map[string]any, name string, inner map[string]any, always bool, depth int) {
	if always || (name == "properties" && depth == 0) {
		name += apitypes.Always
	}
	if len(inner) > 0 || name == "properties"+apitypes.Always {
		out[name] = inner
	}
}

func addList(out map[string]any, name string, f *shape, inner map[string]any) {
	if f.fields["id"] != nil && f.fields["name"] != nil && (f.fields["properties"] != nil || f.fields["id"].readOnly) {
		inner["id"] = apitypes.KindChildID
	}
	if len(inner) > 0 {
		out[name] = []any{inner}
	}
}

// unwanted fields are absent from a healthy, new resource.
var unwanted = regexp.MustCompile(`(?i)error|failure|delet|expir|^systemData$|^nextLink$|instanceView|` +
	`secondaryEndpoints|migration|^message$|^reason$|restore`)

var (
	// healthy are the states of a resource that is ready, the likeliest first.
	healthy = []string{"Succeeded", "Ready", "Running", "Active", "Online", "Provisioned", "Available", "Connected", "Enabled", "Approved",
		"Healthy", "Completed", "Created", "OK"}
	// lifecycle are states that only a service enters. A field that can hold one
	// is the service's to fill, though the SDKs often do not say so.
	lifecycle = []string{"Succeeded", "Ready", "Provisioned", "Provisioning", "Creating", "Deleting", "Dropping", "Healthy"}
	// untouched are the values of an enumeration that say that nothing has happened yet.
	untouched = []string{"None", "NotStarted", "NotConfigured", "NotSpecified", "NotApplicable", "Unattached", "Default"}
)

// firstOf returns the first of the wanted words that is among the values, as they spell it, or "".
func firstOf(wanted, values []string) string {
	for _, word := range wanted {
		if i := slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, word) }); i >= 0 {
			return values[i]
		}
	}
	return ""
}

var (
	stateName = regexp.MustCompile(`(?i)(state|status)$`)
	trueName  = regexp.MustCompile(`(?i)available$|valid$`)
	textKinds = []struct {
		name *regexp.Regexp
		kind string
	}{
		{regexp.MustCompile(`^provisioningState$`), "=Succeeded"},
		{regexp.MustCompile(`(?i)(guid|uuid|(principal|tenant|client|object|app|application|` +
			`customer|immutable|unique|internal|vm|workspace|instance)id)$`), apitypes.KindGUID},
		{regexp.MustCompile(`(?i)(url|uri|endpoint)$`), apitypes.KindURL},
		{regexp.MustCompile(`(?i)(fqdn|hostname|host|domain|domainname|dnsname|loginserver)$`), apitypes.KindHost},
		{regexp.MustCompile(`(^ip|I[pP])(Address)?$`), apitypes.KindIP},
		{regexp.MustCompile(`(?i)(key\d?|secret|token|password|connectionstring)$`), apitypes.KindKey},
	}
)

// leaf chooses a value from a field's type and name. Text of no known form is
// left out: providers parse what they get, and a wrong form would be an error.
func leaf(name string, f *shape, action bool) string {
	switch f.kind {
	case moment:
		return apitypes.KindTime
	case number:
		return apitypes.KindZero
	case boolean:
		if action && trueName.MatchString(name) {
			return apitypes.KindTrue
		}
		return apitypes.KindFalse
	case text:
		return textLeaf(name, f.values, action)
	case unknown, object, list:
	}
	return ""
}

func textLeaf(name string, values []string, action bool) string {
	if values != nil {
		value := firstOf(untouched, values)
		if stateName.MatchString(name) {
			value = cmp.Or(firstOf(healthy, values), value)
		}
		if value == "" || (action && firstOf(healthy, values) != value) {
			return ""
		}
		return "=" + value
	}
	for _, row := range textKinds {
		if row.name.MatchString(name) {
			return row.kind
		}
	}
	if action && !strings.HasSuffix(strings.ToLower(name), "id") {
		return apitypes.KindText
	}
	return ""
}
