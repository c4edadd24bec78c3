// Package discovery holds what Google's discovery documents say of its APIs: the methods, and the fields of what they take and return.
package discovery

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

//go:generate go run ../../../../tools/googletypes table.zip

// API is one version of one service.
type API struct {
	Methods []*Method
	Schemas map[string]Schema
}

// Method is one operation of an API.
type Method struct {
	// Verb is the HTTP method, and Name the last word of the method's id, such as "insert".
	Verb, Name string
	// Path is what follows the version. A "*" stands for a name.
	Path string
	// Request and Response name schemas.
	Request, Response string `json:",omitempty"`
	// Relative is set where an object's name is its whole path, as in projects/p/topics/t.
	Relative bool `json:",omitempty"`
}

// Schema holds the fields of an object by name.
type Schema map[string]Field

// Field describes a value, or each value of a list or a map.
type Field struct {
	// Ref names the schema of an object.
	Ref       string `json:",omitempty"`
	List, Map bool   `json:",omitempty"`
	// Kind is set where the spelling of a value matters.
	Kind Kind `json:",omitempty"`
	// Given is what the service puts there: the kind of an object, or the state of one that is ready.
	Given string `json:",omitempty"`
}

// Kind is a sort of value.
type Kind string

// The kinds. JSON has a Long as text and a Number as a number, whichever way the client sent it.
const (
	Long   Kind = "long"
	Number Kind = "number"
	Time   Kind = "time"
)

//go:embed table.zip
var table []byte

// Digest changes with the table.
var Digest = sync.OnceValue(func() string { return backend.Digest(table) })

// apis has a file for each service and version, which is read when it is first needed.
var apis = sync.OnceValue(func() map[string]func() *API {
	files, err := zip.NewReader(bytes.NewReader(table), int64(len(table)))
	mustRead(err)
	all := map[string]func() *API{}
	for _, file := range files.File {
		all[file.Name] = sync.OnceValue(func() (api *API) {
			text, err := fs.ReadFile(files, file.Name)
			mustRead(err)
			mustRead(json.Unmarshal(text, &api))
			return api
		})
	}
	return all
})

func mustRead(err error) {
	if err != nil {
		panic(fmt.Sprint("the table of Google's APIs is damaged; generate it again: ", err))
	}
}

// Of returns a version of a service, or nil.
func Of(service, version string) *API {
	if read := apis()[service+"/"+version]; read != nil {
		return read()
	}
	return nil
}

// Find returns the method that fits a request best, or nil. An unknown API has none.
func (a *API) Find(verb, path string) (found *Method) {
	if a == nil {
		return nil
	}
	segments := strings.Split(path, "/")
	for _, m := range a.Methods {
		if m.Verb == verb && strings.Count(m.Path, "/") == len(segments)-1 && slices.EqualFunc(strings.Split(m.Path, "/"), segments, fits) &&
			(found == nil || m.spelt() > found.spelt()) {
			found = m
		}
	}
	return found
}

func fits(pattern, segment string) bool {
	suffix, named := strings.CutPrefix(pattern, "*")
	return pattern == segment || named && segment != "" && strings.HasSuffix(segment, suffix)
}

// spelt counts the characters of the path that are no names.
func (m *Method) spelt() int { return len(m.Path) - strings.Count(m.Path, "*") }

// Named reports whether the path ends in a name, and not in a fixed word.
func (m *Method) Named() bool { return strings.HasSuffix(m.Path, "*") }

// Lists reports whether the method returns a collection.
func (m *Method) Lists() bool { return m.Name == "list" }

// Creates reports whether the method makes an object.
func (m *Method) Creates() bool { return m != nil && (m.Name == "create" || m.Name == "insert") }

// IsOperation reports whether a schema is that of a long-running operation.
func (a *API) IsOperation(schema string) bool {
	return strings.HasSuffix(schema, "Operation") && (a.Schemas[schema].Has("done") || a.Schemas[schema].Has("status"))
}

// Has reports whether the schema has the field.
func (s Schema) Has(field string) bool {
	_, has := s[field]
	return has
}

// Spell returns a field's name in JSON, given that or its name in the protocol, which has underscores.
func (s Schema) Spell(field string) string {
	if s.Has(field) || !strings.Contains(field, "_") {
		return field
	}
	for name := range s {
		if strings.EqualFold(name, strings.ReplaceAll(field, "_", "")) {
			return name
		}
	}
	return field
}
