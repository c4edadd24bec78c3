package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// Reference is the OpenAPI document, as the reference page and the MCP tools read it.
type Reference struct {
	Introduction string
	Tags         []Tag
	// Operations are in the order of their paths.
	Operations []Operation
	Schemas    map[string]*Schema
}

// Tag is a group of operations.
type Tag struct{ Name, Description string }

// Operation is one method on one path.
type Operation struct {
	ID                   string `json:"operationId"`
	Method, Path, Scope  string
	Summary, Description string
	Tags                 []string
	Parameters           []Parameter
	// Status is that of success. Request and Response are nil where there is no body.
	Status            string
	Request, Response *Schema
}

// Parameter is a part of a request besides its body.
type Parameter struct {
	Name, In, Description string
	Required              bool
	Schema                *Schema
}

// Schema is as much of JSON Schema as a reader needs.
type Schema struct {
	Ref         string             `json:"$ref,omitempty"`
	Type        any                `json:"type,omitempty"`
	Format      string             `json:"format,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Default     any                `json:"default,omitempty"`
	Maximum     *float64           `json:"maximum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Values      *Schema            `json:"additionalProperties,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// Name returns that of the schema which s refers to, or "".
func (s *Schema) Name() string {
	if s.Ref == "" {
		return ""
	}
	return path.Base(s.Ref)
}

// Inline returns a copy of s that refers to no other schema.
func (r Reference) Inline(s *Schema) *Schema {
	if s == nil {
		return nil
	}
	whole := *cmp.Or(r.Schemas[s.Name()], s)
	whole.Description, whole.Required = cmp.Or(s.Description, whole.Description), slices.Clone(whole.Required)
	whole.Items, whole.Values, whole.Properties = r.Inline(whole.Items), r.Inline(whole.Values), maps.Clone(whole.Properties)
	for name, property := range whole.Properties {
		whole.Properties[name] = r.Inline(property)
	}
	return &whole
}

type content struct {
	Content map[string]struct{ Schema *Schema }
}

func (c content) schema() *Schema {
	for _, media := range c.Content {
		return media.Schema
	}
	return nil
}

// ReadReference reads Document.
func ReadReference() Reference {
	var doc struct {
		Info  struct{ Description string }
		Tags  []Tag
		Paths map[string]map[string]struct {
			Operation
			Security    []struct{ Token []string }
			RequestBody content
			Responses   map[string]content
		}
		Components struct{ Schemas map[string]*Schema }
	}
	if err := json.Unmarshal(Document(), &doc); err != nil {
		panic("the API's own document cannot be read: " + err.Error())
	}
	r := Reference{Introduction: doc.Info.Description, Tags: doc.Tags, Schemas: doc.Components.Schemas}
	for _, route := range slices.Sorted(maps.Keys(doc.Paths)) {
		for _, method := range []string{"get", "post", "put", "delete"} {
			if o, ok := doc.Paths[route][method]; ok {
				o.Method, o.Path, o.Scope = strings.ToUpper(method), route, strings.Join(o.Security[0].Token, "")
				o.Status = slices.Min(slices.Collect(maps.Keys(o.Responses)))
				o.Request, o.Response = o.RequestBody.schema(), o.Responses[o.Status].schema()
				r.Operations = append(r.Operations, o.Operation)
			}
		}
	}
	return r
}
