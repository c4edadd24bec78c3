package pages

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/web/api"
)

const referenceURL = "/api/docs"

var reference = sync.OnceValue(api.ReadReference)

func (p *Pages) showReference(c echo.Context) error {
	return p.render(c, frame{Title: "API reference", Nav: referenceURL}, referencePage(reference()))
}

func operationsOf(r api.Reference, tag api.Tag) []api.Operation {
	return slices.DeleteFunc(slices.Clone(r.Operations), func(o api.Operation) bool { return !slices.Contains(o.Tags, tag.Name) })
}

// typeWords gives "list of " and the schema of its items, and so on for a map.
func typeWords(s *api.Schema) (around string, inner *api.Schema) {
	for {
		switch {
		case s.Items != nil:
			around, s = around+"list of ", s.Items
		case s.Values != nil:
			around, s = around+"map of ", s.Values
		default:
			return around, s
		}
	}
}

func plainType(s *api.Schema) string {
	switch {
	case s.Type == nil:
		return "any JSON"
	case s.Format == "date-time":
		return "time"
	case s.Format == "binary":
		return "a file"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Type), "[]"), " ", " or ")
}

func fieldWords(s *api.Schema) string {
	words := s.Description
	if s.Enum != nil {
		words += " One of `" + strings.Join(s.Enum, "`, `") + "`."
	}
	if s.Maximum != nil {
		words += fmt.Sprintf(" At most %v.", *s.Maximum)
	}
	if s.Default != nil {
		words += fmt.Sprintf(" The default is `%v`.", s.Default)
	}
	return words
}
