package azure

import (
	"net/http"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

// documents serves a data plane that keeps JSON documents by path.
func (c *call) documents() backend.Response {
	stored := c.store.get(c.path)
	switch {
	case c.Method == http.MethodPut || (c.Method == http.MethodPatch && stored != nil):
		body := cloneObject(c.body)
		if c.Method == http.MethodPatch {
			body = mergePatch(cloneObject(stored), body)
		}
		return c.put(body)
	case c.Method == http.MethodDelete:
		c.store.remove(c.path)
		return reply(http.StatusOK, stored)
	case c.Method == http.MethodPost:
		return gap("the simulator does not know what POST does on %s", c.URL.Hostname())
	case stored == nil:
		return refuse(http.StatusNotFound, "NotFound", "%s was not found.", c.URL.Path)
	}
	return reply(http.StatusOK, c.view(c.path))
}
