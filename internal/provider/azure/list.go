package azure

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) views(objects []*object) []any {
	list := make([]any, len(objects))
	for i, o := range objects {
		list[i] = c.view(o.id)
	}
	return list
}

func (c *call) list(op *apitypes.Operation) backend.Response {
	scope, _, own := cut(c.path)
	stocked := c.stock(c.path)
	var found []*object
	switch {
	case scope == "" && strings.EqualFold(own[len(own)-1], "resources"):
		found = c.store.under(parentOf(c.path), func(o *object) bool { return isGroup(parentOf(o.id)) })
	case op != nil && isCatalogue(c.path+"/name") && stocked == nil && c.flag(c.path, rulebook.Exists) != true:
		return gap("the simulator does not have Azure's own list of %s", typeOf(c.path))
	case len(own) == 1:
		// A type is listed across the subscription as well as in one group.
		found = c.store.under(scope, func(o *object) bool { return strings.EqualFold(typeOf(o.id), typeOf(c.path)) })
	default:
		found = c.store.members(c.path)
	}
	for _, o := range stocked {
		if !slices.Contains(found, o) {
			found = append(found, o)
		}
	}
	items := c.filtered(found)
	if op != nil && op.Answer == "array" {
		return backend.JSON(http.StatusOK, items)
	}
	return backend.JSON(http.StatusOK, map[string]any{"value": items})
}

// filtered returns the objects that the request's filter lets through.
func (c *call) filtered(objects []*object) []any {
	return slices.DeleteFunc(c.views(objects), func(item any) bool { return !passes(item, c.URL.Query().Get("$filter")) })
}

var equality = regexp.MustCompile(`(\w+) eq '([^']*)`)

// passes applies the "field eq 'text'" terms of an OData filter. A term about a
// field that the item lacks is passed over, like every term of another form.
func passes(item any, filter string) bool {
	return slices.ContainsFunc(strings.Split(filter, "' or "), func(alternative string) bool {
		return !slices.ContainsFunc(equality.FindAllStringSubmatch(alternative, -1), func(term []string) bool {
			field := strings.Replace(term[1], "resourceType", "type", 1)
			have := cmp.Or(tree.Text(item, field), tree.Text(item, "properties."+field))
			return have != "" && !strings.EqualFold(have, term[2])
		})
	})
}
