// Package apitypes knows Azure's published management API: which operations
// exist, which status codes each answers with, and which fields of an answer
// are read-only. The table is generated from two Go SDKs; see NOTICE.
package apitypes

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // the table
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:generate go run ../../../../tools/azuretypes table.json.gz

//go:embed table.json.gz
var compressed []byte

// Operation is one method on one pattern of paths, over all API versions.
type Operation struct {
	Method string `json:"method"`
	// Path is in lower case, starts after the namespace, and has * for a name.
	Path     string     `json:"path"`
	Variants []*Variant `json:"variants"`
	// Answer is "list" for {"value": […]}, "array" for a bare list, "text" for a string, else empty.
	Answer string `json:"answer,omitempty"`
	// Fields is the template of what the service fills in; see Fill.
	Fields map[string]any `json:"fields,omitempty"`
}

// Variant is how an operation answers in some API versions.
type Variant struct {
	Versions    []string `json:"versions"`
	Codes       []int    `json:"codes"`
	LongRunning bool     `json:"long,omitempty"`
}

// Digest identifies the table's content.
var Digest = sync.OnceValue(func() string { return fmt.Sprintf("%x", sha256.Sum256(compressed)) })

// table decodes a namespace on first use: a run touches a handful of the 200.
var table = sync.OnceValue(func() map[string]func() []*Operation {
	var raw map[string]json.RawMessage
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err == nil {
		err = json.NewDecoder(r).Decode(&raw)
	}
	if err != nil {
		panic("apitypes: the embedded table is damaged; run go generate: " + err.Error())
	}
	namespaces := map[string]func() []*Operation{}
	for name, text := range raw {
		namespaces[name] = sync.OnceValue(func() (operations []*Operation) {
			if err := json.Unmarshal(text, &operations); err != nil {
				panic("apitypes: the embedded table is damaged; run go generate: " + err.Error())
			}
			return operations
		})
	}
	return namespaces
})

// Split divides a path into its last namespace and the segments after it, both
// in lower case. Subscriptions and resource groups belong to microsoft.resources.
func Split(path string) (namespace string, segments []string) {
	segments = strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' })
	namespace, from := "microsoft.resources", 0
	for i := 0; i+2 < len(segments); i++ {
		if segments[i] == "providers" && strings.Contains(segments[i+1], ".") {
			namespace, from = segments[i+1], i+2
		}
	}
	return namespace, segments[from:]
}

// Find returns the operation that fits a request best, or nil.
func Find(method, path string) *Operation {
	namespace, segments := Split(path)
	operations, ok := table()[namespace]
	if !ok {
		return nil
	}
	var best *Operation
	bestLiterals := -1
	for _, op := range operations() {
		if op.Method != method {
			continue
		}
		if literals, ok := match(op.Path, segments); ok && literals > bestLiterals {
			best, bestLiterals = op, literals
		}
	}
	return best
}

func match(pattern string, segments []string) (literals int, ok bool) {
	if strings.Count(pattern, "/")+1 != len(segments) {
		return 0, false
	}
	for i, want := range strings.Split(pattern, "/") {
		switch want {
		case segments[i]:
			literals++
		case "*":
		default:
			return 0, false
		}
	}
	return literals, true
}

// Accepts returns how the operation answers in an API version. For a version
// that the table lacks, the codes are those that all known versions share.
func (op *Operation) Accepts(version string) Variant {
	shared := Variant{Codes: slices.Clone(op.Variants[0].Codes)}
	for _, v := range op.Variants {
		if slices.Contains(v.Versions, version) {
			return *v
		}
		shared.LongRunning = shared.LongRunning || v.LongRunning
		shared.Codes = slices.DeleteFunc(shared.Codes, func(code int) bool { return !slices.Contains(v.Codes, code) })
	}
	return shared
}

// FixedName reports whether the API itself names the path's last segment.
func (op *Operation) FixedName() bool { return !strings.HasSuffix(op.Path, "*") }
