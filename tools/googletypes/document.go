package main

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/google/discovery"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// document is the part of a discovery document that the table needs.
type document struct {
	resource
	Name, Version, RootURL, ServicePath string
	Schemas                             map[string]*property
}

type resource struct {
	Resources map[string]resource
	Methods   map[string]struct {
		HTTPMethod, Path, FlatPath string
		Request, Response          property
	}
}

type property struct {
	Ref                         string `json:"$ref"`
	Type, Format, Default       string
	Enum                        []string
	Properties                  map[string]*property
	Items, AdditionalProperties *property
}

// service is the first label of the API's host.
func (d document) service() string {
	label, _, _ := strings.Cut(strings.TrimPrefix(d.RootURL, "https://"), ".")
	if label == "www" {
		return d.Name
	}
	return label
}

var parameter = regexp.MustCompile(`\{[^}]*\}`)

func (d document) api() discovery.API {
	api := discovery.API{Schemas: map[string]discovery.Schema{}}
	d.addMethods(&api, d.resource)
	return api
}

func (d document) addMethods(api *discovery.API, r resource) {
	for _, name := range tree.Keys(r.Methods) {
		m := r.Methods[name]
		_, rest, _ := strings.Cut("/"+d.ServicePath+cmp.Or(m.FlatPath, m.Path), "/"+d.Version+"/")
		api.Methods = append(api.Methods, &discovery.Method{
			Verb: m.HTTPMethod, Name: name, Path: parameter.ReplaceAllString(rest, "*"),
			Request: m.Request.Ref, Response: m.Response.Ref, Relative: strings.Contains(m.Path, "{+"),
		})
		d.addSchema(api, m.Request.Ref, d.Schemas[m.Request.Ref])
		// What an action returns is not made up.
		if m.HTTPMethod == http.MethodGet || strings.HasSuffix(m.Response.Ref, "Operation") {
			d.addSchema(api, m.Response.Ref, d.Schemas[m.Response.Ref])
		}
	}
	for _, name := range tree.Keys(r.Resources) {
		d.addMethods(api, r.Resources[name])
	}
}

func (d document) addSchema(api *discovery.API, name string, object *property) {
	if object == nil || api.Schemas[name] != nil {
		return
	}
	api.Schemas[name] = discovery.Schema{}
	for field, p := range object.Properties {
		f := discovery.Field{List: p.Items != nil, Map: p.AdditionalProperties != nil, Given: given(field, p)}
		p = cmp.Or(p.Items, p.AdditionalProperties, p)
		f.Ref, f.Kind = p.Ref, kinds[p.Format]
		d.addSchema(api, f.Ref, d.Schemas[p.Ref])
		if p.Properties != nil {
			f.Ref = path.Join(name, field)
			d.addSchema(api, f.Ref, p)
		}
		api.Schemas[name][field] = f
	}
}

var kinds = map[string]discovery.Kind{
	"int64": discovery.Long, "uint64": discovery.Long, "google-datetime": discovery.Time, "date-time": discovery.Time,
	"int32": discovery.Number, "uint32": discovery.Number, "double": discovery.Number, "float": discovery.Number,
}

// ready are the states of an object that has been made, the likeliest first.
var ready = []string{"ACTIVE", "READY", "RUNNING", "RUNNABLE", "ENABLED", "AVAILABLE", "SERVING", "CREATED", "RESERVED", "SUCCEEDED", "UP"}

func given(field string, p *property) string {
	if field == "kind" {
		return p.Default
	}
	if slices.Contains([]string{"state", "status", "lifecycleState"}, field) {
		for _, state := range ready {
			if i := slices.IndexFunc(p.Enum, func(e string) bool { return strings.TrimPrefix(e, "STATE_") == state }); i >= 0 {
				return p.Enum[i]
			}
		}
	}
	return ""
}
