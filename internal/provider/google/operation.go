package google

import (
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// operations is where the finished operations are kept, whatever their service.
const operations = "operations/"

// succeed answers with a result, or with a finished operation on an object if the method returns one.
func (c *call) succeed(id string, result any) backend.Response {
	if c.method == nil || !c.api.IsOperation(c.method.Response) {
		return backend.JSON(http.StatusOK, result)
	}
	name := "operation-" + number(id+c.method.Name)
	operation := map[string]any{"name": name, "status": "DONE", "targetLink": c.link(id)}
	if c.api.Schemas[c.method.Response].Has("done") {
		operation = map[string]any{
			"name": operations + name, "done": true, "response": result, "metadata": map[string]any{"target": relative(id)},
		}
	} else if c.service == "compute" {
		operation["targetId"], operation["progress"] = tree.At(result, "id"), 100
	}
	c.objects[operations+name] = operation
	return backend.JSON(http.StatusOK, operation)
}

// poll answers a request for an operation.
func (c *call) poll() (backend.Response, bool) {
	operation := c.objects[operations+path.Base(strings.TrimSuffix(strings.TrimSuffix(c.id, "/wait"), ":wait"))]
	return backend.JSON(http.StatusOK, operation), operation != nil
}
