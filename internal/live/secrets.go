package live

import (
	"encoding/json"
	"regexp"
	"strings"
)

// secrets are the strings in a record that must not be stored.
type secrets map[string]bool

var (
	// identity matches the names of the attributes that reveal whose account was used.
	identity  = regexp.MustCompile(`^(account|client|object|principal|subscription|tenant|user|owner)_id$`)
	accountID = regexp.MustCompile(`\barn:aws[\w-]*:[\w-]*:[\w-]*:(\d{12}):`)
)

// findSecrets gathers what the engine marks as sensitive, in any plan or state of
// the record. Its JSON has those values in clear, beside a mask of the same shape.
func findSecrets(files map[string]string) secrets {
	s := secrets{}
	var states []any
	// After a failed apply, the state can hold values that only the plan marks as sensitive.
	masks := map[[2]any][]any{}
	for name, content := range files {
		for _, m := range accountID.FindAllStringSubmatch(content, -1) {
			s[m[1]] = true
		}
		var doc any
		if !strings.HasSuffix(name, ".json") || strings.Contains(name, "/files/") || json.Unmarshal([]byte(content), &doc) != nil {
			continue
		}
		if strings.HasSuffix(name, "/state.json") {
			states = append(states, doc)
		}
		eachObject(doc, func(o map[string]any) {
			s.inObject(o)
			if change, ok := o["change"].(map[string]any); ok {
				masks[resourceKey(o)] = append(masks[resourceKey(o)], change["after_sensitive"])
			}
		})
	}
	eachObject(states, func(o map[string]any) {
		instances, _ := o["instances"].([]any)
		for _, instance := range instances {
			for _, mask := range masks[resourceKey(o)] {
				s.masked(child(instance, "attributes"), mask)
			}
		}
	})
	return s
}

func resourceKey(o map[string]any) [2]any {
	typ, _ := o["type"].(string)
	name, _ := o["name"].(string)
	return [2]any{typ, name}
}

func (s secrets) inObject(o map[string]any) {
	masks := map[string]string{"before": "before_sensitive", "after": "after_sensitive", "values": "sensitive_values", "value": "sensitive"}
	for value, mask := range masks {
		s.masked(o[value], o[mask])
	}
	// A state file lists sensitive attributes by path. Only top-level ones are read here, as the engine's JSON marks the nested ones.
	paths, _ := o["sensitive_attributes"].([]any)
	for _, path := range paths {
		if steps, _ := path.([]any); len(steps) > 0 {
			name, _ := child(steps[0], "value").(string)
			if value, ok := child(o["attributes"], name).(string); ok {
				s[value] = true
			}
		}
	}
	for key, value := range o {
		if text, ok := value.(string); ok && len(text) >= 12 && identity.MatchString(key) {
			s[text] = true
		}
	}
}

// masked notes as secrets the strings in value that mask, which has the same shape, marks with true.
func (s secrets) masked(value, mask any) {
	if mask == nil || mask == false {
		return
	}
	switch v := value.(type) {
	case string:
		if mask == true {
			s[v] = true
		}
	case map[string]any:
		for key, inner := range v {
			if mask == true {
				s.masked(inner, true)
			} else {
				s.masked(inner, child(mask, key))
			}
		}
	case []any:
		marks, _ := mask.([]any)
		for i, inner := range v {
			if mask == true {
				s.masked(inner, true)
			} else if len(marks) > 0 {
				// The apply can make a list longer than the plan's mask, so the mask's last entry covers the rest.
				s.masked(inner, marks[min(i, len(marks)-1)])
			}
		}
	}
}

func child(object any, key string) any {
	o, _ := object.(map[string]any)
	return o[key]
}

func eachObject(doc any, visit func(map[string]any)) {
	switch v := doc.(type) {
	case map[string]any:
		visit(v)
		for _, inner := range v {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range v {
			eachObject(inner, visit)
		}
	}
}
