package azure

import (
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) resourceManager() backend.Response {
	if number, ok := strings.CutPrefix(c.path, operationsPath); ok {
		return c.operationStatus(number)
	}
	if c.path == "/metadata/endpoints" {
		// With no list of regions, azurerm's enhanced validation accepts any location.
		return backend.JSON(http.StatusOK, map[string]any{})
	}
	if c.path == "/" {
		return notFound(c.path)
	}
	checked := c.path
	if c.Method == http.MethodPost && strings.EqualFold(path.Base(c.path), "validate") {
		checked = path.Dir(c.path) // An object can be validated before it exists.
	}
	if missing := c.missingAncestor(checked); missing != "" {
		if c.Method == http.MethodDelete {
			return c.succeed(false, nil)
		}
		return notFound(missing)
	}
	switch c.Method {
	case http.MethodGet, http.MethodHead:
		return c.read()
	case http.MethodPut:
		return c.put(tree.CloneObject(c.body))
	case http.MethodPatch:
		return c.patch()
	case http.MethodDelete:
		c.store.remove(c.path)
		return c.succeed(false, nil)
	case http.MethodPost:
		return c.action()
	}
	return gap("Resource Manager has no method %s", c.Method)
}

// missingAncestor returns the outermost parent that somebody must create first, or "".
func (c *call) missingAncestor(id string) (missing string) {
	if !managed(id) {
		return ""
	}
	for id = parentOf(id); id != "" && c.store.get(id) == nil; id = parentOf(id) {
		creatable := apitypes.Find(http.MethodPut, id) != nil && apitypes.Find(http.MethodDelete, id) != nil
		if scope, _, own := cut(id); len(own) == 2 && isGroup(scope) && !strings.EqualFold(own[0], "locations") {
			creatable = true
		}
		if creatable && c.flag(id, rulebook.Exists) != true {
			missing = id
		}
	}
	return missing
}

func notFound(id string) backend.Response {
	if isGroup(id) {
		return refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", path.Base(id))
	}
	return refuse(http.StatusNotFound, "ResourceNotFound", "The Resource '%s/%s' was not found.", typeOf(id), path.Base(id))
}
