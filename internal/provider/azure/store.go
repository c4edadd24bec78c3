package azure

import (
	"maps"
	"slices"
	"strings"
)

// object is a stored resource. Its body is never changed in place.
type object struct {
	id   string
	body map[string]any
	// serial orders objects by creation, as Azure's lists do.
	serial int
}

// store holds objects by id, in any letter case.
type store struct {
	objects map[string]*object
	serial  int
}

func (s *store) clone() store {
	objects := make(map[string]*object, len(s.objects))
	for key, o := range s.objects {
		objects[key] = &object{id: o.id, body: o.body, serial: o.serial}
	}
	return store{objects: objects, serial: s.serial}
}

func (s *store) find(id string) *object { return s.objects[strings.ToLower(id)] }

func (s *store) get(id string) map[string]any {
	if o := s.find(id); o != nil {
		return o.body
	}
	return nil
}

func (s *store) put(id string, body map[string]any) {
	if o := s.find(id); o != nil {
		o.body = body
		return
	}
	s.serial++
	s.objects[strings.ToLower(id)] = &object{id: id, body: body, serial: s.serial}
}

// remove deletes an object and all that is under it.
func (s *store) remove(id string) {
	id = strings.ToLower(id)
	maps.DeleteFunc(s.objects, func(key string, _ *object) bool { return key == id || strings.HasPrefix(key, id+"/") })
}

// under returns the objects below a path that keep accepts, oldest first.
func (s *store) under(path string, keep func(*object) bool) []*object {
	prefix := strings.ToLower(path) + "/"
	var found []*object
	for key, o := range s.objects {
		if (path == "" || strings.HasPrefix(key, prefix)) && keep(o) {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b *object) int { return a.serial - b.serial })
	return found
}

// members returns the objects directly in a collection.
func (s *store) members(collection string) []*object {
	depth := strings.Count(collection, "/") + 1
	return s.under(collection, func(o *object) bool { return strings.Count(o.id, "/") == depth })
}

// named returns the id of the resource of a type that has a name, as a data
// plane's host gives it, or "".
func (s *store) named(resourceType, name string) string {
	suffix := strings.ToLower("/providers/" + resourceType + "/" + name)
	for _, o := range s.under("", func(o *object) bool { return strings.HasSuffix(strings.ToLower(o.id), suffix) }) {
		return o.id
	}
	return ""
}
