// Package reference shows the API's OpenAPI document as a page.
package reference

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// Routes adds the reference page.
func Routes(r ui.Router) {
	r.Public("/api/docs", func(c *ui.Request) error {
		return c.Show(ui.Frame{Title: "API reference", Nav: "/api/docs"}, referencePage(api.Description()))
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
