package hcledit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Steps holds the configuration of each step of a scenario.
type Steps []*Node

// ParseSteps reads the configuration of each step.
func ParseSteps(sc scenario.Scenario) (Steps, error) {
	steps := make(Steps, len(sc.Steps))
	for i, step := range sc.Steps {
		var err error
		if steps[i], err = ParseFiles(step.Files); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return steps, nil
}

// Clone returns a deep copy.
func (s Steps) Clone() Steps {
	clone := make(Steps, len(s))
	for i, file := range s {
		clone[i] = file.Clone()
	}
	return clone
}

// All returns one file with the blocks of every step, in order. The blocks are the steps' own, not copies.
func (s Steps) All() *Node {
	all := &Node{}
	for _, file := range s {
		all.Body = append(all.Body, file.Body...)
	}
	return all
}

// Into returns sc with these configurations, and without the imports and pins
// that they no longer need.
func (s Steps) Into(sc scenario.Scenario) scenario.Scenario {
	sc = sc.Clone()
	for i, file := range s {
		step := &sc.Steps[i]
		if len(step.Files) > 0 {
			step.Files = WithConfig(step.Files, file)
		}
		step.Imports = slices.DeleteFunc(step.Imports, func(t scenario.ImportTarget) bool {
			return file.Find(scenario.BlockAddress(t.Address)) == nil
		})
	}
	used := s.Providers()
	maps.DeleteFunc(sc.Pins, func(provider, _ string) bool { return !slices.Contains(used, scenario.ProviderName(provider)) })
	return sc
}

// Providers returns the local names of the providers whose types are declared.
func (s Steps) Providers() []string {
	var names []string
	for _, top := range s.All().Body {
		if name := ProviderName(top.Type()); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Find returns the first step's declaration of an address, or nil.
func (s Steps) Find(address string) *Node {
	for _, file := range s {
		if found := file.Find(address); found != nil {
			return found
		}
	}
	return nil
}

// Subjects returns the addresses that a symptom is about. These are the blocks that its assertion refers to, and its own block or, if no
// block has that name, all blocks of its type.
func (s Steps) Subjects(symptom scenario.Symptom) []string {
	subjects := s.Asserted(symptom)
	address := scenario.BlockAddress(symptom.Address)
	if s.Find(address) != nil && len(subjects) == 0 {
		return []string{address}
	}
	if slices.ContainsFunc(subjects, func(a string) bool { return s.Find(a).Type() == symptom.ResourceType() }) {
		return subjects
	}
	for _, top := range s.All().Body {
		if top.Type() != "" && (address == "" || top.Type() == symptom.ResourceType()) && !slices.Contains(subjects, top.Address()) {
			subjects = append(subjects, top.Address())
		}
	}
	return subjects
}

// elsewhere matches the prefixes with which an assertion reads an address in the previous step, in a fresh apply or in the cloud.
var elsewhere = regexp.MustCompile(`^((previous|afresh|cloud)\.)+`)

// Asserted returns the declared addresses that a symptom's assertion refers to.
func (s Steps) Asserted(symptom scenario.Symptom) []string {
	var addresses []string
	for _, ref := range Refs(symptom.Assertion) {
		for _, now := range Refs(elsewhere.ReplaceAllString(ref.Text, "")) {
			if s.Find(now.Address) != nil && !slices.Contains(addresses, now.Address) {
				addresses = append(addresses, now.Address)
			}
		}
	}
	return addresses
}

// Needs returns the roots and all that they refer to in any step.
func (s Steps) Needs(roots ...string) map[string]bool {
	edges := map[string][]string{}
	for _, file := range s {
		for address, used := range file.uses(true) {
			edges[address] = append(edges[address], used...)
		}
	}
	return reach(edges, roots)
}

// Dependents returns the roots and everything that takes a value from them, directly or not, in any step.
func (s Steps) Dependents(roots ...string) map[string]bool {
	usedBy := map[string][]string{}
	for _, file := range s {
		for user, used := range file.uses(false) {
			for _, address := range used {
				usedBy[address] = append(usedBy[address], user)
			}
		}
	}
	return reach(usedBy, roots)
}

// Drop removes the addresses from every step, and then the variables and local values that nothing uses.
func (s Steps) Drop(addresses map[string]bool) {
	for _, file := range s {
		file.Drop(addresses)
		file.Sweep()
	}
}

// Edited returns the paths of a block that differ between any two steps in a row.
func (s Steps) Edited(address string) []string {
	var paths []string
	for i := 1; i < len(s); i++ {
		if was, now := s[i-1].Find(address), s[i].Find(address); was != nil && now != nil {
			paths = append(paths, Differences(s[i-1].Settings(was), s[i].Settings(now))...)
		}
	}
	return paths
}

// ResourceTypes returns the provider's types that a scenario declares, the symptom's first.
func ResourceTypes(sc scenario.Scenario) []string {
	types := []string{}
	if t := sc.Symptom.ResourceType(); t != "" {
		types = append(types, t)
	}
	steps, _ := ParseSteps(sc) // The engine will say what is wrong with it.
	for _, top := range steps.All().Body {
		if ProviderName(top.Type()) == scenario.ProviderName(sc.Provider) && !slices.Contains(types, top.Type()) {
			types = append(types, top.Type())
		}
	}
	return types
}
