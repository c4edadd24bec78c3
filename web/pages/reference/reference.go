// Package reference shows the API's OpenAPI document as a page.
package reference

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// Routes adds the reference page.
func Routes(r ui.Router) {
	r.Public("/api/docs", func(c *ui.Request) error {
		return c.Show(ui.Frame{Title: "API reference", Nav: "/api/docs"}, referencePage(api.Description(), c.Scheme()+"://"+c.Request().Host))
	})
}

// schemaOf returns the schema of a body, or nil.
func schemaOf(content map[string]*huma.MediaType) *huma.Schema {
	for _, media := range content {
		return media.Schema
	}
	return nil
}

// typeWords gives "list of " and the schema of its items, and so on for a map.
func typeWords(s *huma.Schema) (around string, inner *huma.Schema) {
	if values, isMap := s.AdditionalProperties.(*huma.Schema); isMap {
		around, inner = typeWords(values)
		return "map of " + around, inner
	} else if s.Items != nil {
		around, inner = typeWords(s.Items)
		return "list of " + around, inner
	}
	return "", s
}

func plainType(s *huma.Schema) string {
	if s.Nullable {
		return s.Type + " or null"
	}
	return cmp.Or(map[string]string{"date-time": "time", "binary": "a file"}[s.Format], s.Type, "any JSON")
}

func fieldWords(text string, s *huma.Schema) string {
	if s.Enum != nil {
		text += " One of `" + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", "`, `") + "`."
	}
	if s.Maximum != nil {
		text += fmt.Sprintf(" At most %v.", *s.Maximum)
	}
	if s.Default != nil {
		text += fmt.Sprintf(" The default is `%v`.", s.Default)
	}
	return text
}

// example returns a command that calls an operation with all that it requires.
func example(site string, r *huma.OpenAPI, o *huma.Operation) string {
	address, query := site+api.Prefix+o.Path, url.Values{}
	for _, p := range o.Parameters {
		value := fmt.Sprint(sample(r, p.Name, p.Schema, 0))
		if address = strings.Replace(address, "{"+p.Name+"}", value, 1); p.In == "query" && p.Required {
			query.Set(p.Name, value)
		}
	}
	lines := []string{"curl " + quoted(strings.TrimSuffix(address+"?"+query.Encode(), "?"))}
	if o.Method != http.MethodGet {
		lines[0] += " -X " + o.Method
	}
	if api.ScopeOf(o) != "" {
		lines = append(lines, `-H "Authorization: Bearer $REPRODESK_TOKEN"`)
	}
	if o.RequestBody != nil {
		for kind, media := range o.RequestBody.Content {
			body := "@FILE"
			if kind == "application/json" {
				body = quoted(strings.TrimSpace(prose.JSON(sample(r, "", media.Schema, 0), "")))
			}
			lines = append(lines, "-H "+quoted("Content-Type: "+kind), "--data-binary "+body)
		}
	}
	return strings.Join(lines, " \\\n  ")
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// samples are values for the names whose form the schema does not give.
var samples = map[string]string{
	"version": "3.5.1", "from": "3.5.0", "to": "3.5.1", "namespace": "hashicorp", "type": "random", "provider": "hashicorp/random",
	"query": "is:open", "assertion": "length(random_id.a.hex) == 8", "resource": "random_id",
}

// sample returns the smallest value that a schema allows.
func sample(r *huma.OpenAPI, name string, s *huma.Schema, depth int) any {
	switch {
	case s == nil || depth > 8:
		return nil
	case s.Ref != "":
		return sample(r, name, r.Components.Schemas.SchemaFromRef(s.Ref), depth+1)
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == huma.TypeArray:
		return []any{sample(r, name, s.Items, depth+1)}
	case s.Type == huma.TypeObject:
		fields := map[string]any{}
		for _, field := range s.Required {
			fields[field] = sample(r, field, s.Properties[field], depth+1)
		}
		return fields
	case s.Type == huma.TypeString:
		return cmp.Or(samples[name], strings.ToUpper(name))
	case s.Type == huma.TypeBoolean:
		return true
	}
	return 1
}
