package rulebook

import (
	"errors"

	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// Assign carries out an effect that maps paths to values, on s.Self. It tells decided each path that it wrote.
func (r *Rule) Assign(effect Effect, s Scope, decided func(path string)) error {
	value, err := r.Value(effect, s)
	values := tree.Object(value)
	for _, path := range tree.Keys(values) {
		if values[path] == nil {
			continue
		}
		tree.Visit(s.Self, path, true, func(holder map[string]any, name string) {
			// Clients send "" for text that they were not given.
			if effect != Defaults || holder[name] == nil || holder[name] == "" {
				holder[name] = tree.Clone(values[path])
				decided(path)
			}
		})
	}
	return err
}

// Shape carries out Keep, Defaults, Set and Remove on an object that is being written.
func (r *Rule) Shape(s Scope, decided func(path string)) error {
	keep, err := r.Value(Keep, s)
	for _, path := range Strings(keep) {
		if kept := tree.At(s.Old, path); kept != nil && tree.At(s.Self, path) == nil {
			tree.Put(s.Self, path, kept)
			decided(path)
		}
	}
	err = errors.Join(err, r.Assign(Defaults, s, decided), r.Assign(Set, s, decided))
	remove, removing := r.Value(Remove, s)
	for _, path := range Strings(remove) {
		tree.Visit(s.Self, path, false, func(holder map[string]any, name string) {
			if holder[name] != nil {
				decided(path)
			}
			holder[name] = nil // A null hides the field from readers, and keeps it from being filled in as read-only.
		})
	}
	return errors.Join(err, removing)
}
