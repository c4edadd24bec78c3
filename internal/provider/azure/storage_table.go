package azure

import (
	"net/http"
	"regexp"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

var tablePath = regexp.MustCompile(`^(\w+)(?:\((?:'(\w+)'|(PartitionKey='(.*)', ?RowKey='(.*)'))?\))?$`)

// table serves tables and their entities.
func (c *call) table(account, segment string) backend.Response {
	m := tablePath.FindStringSubmatch(segment)
	if m == nil {
		return gap("the table operation %q is not simulated", segment)
	}
	name := m[1]
	if name == "Tables" {
		name = m[2] + tree.Text(c.body, "TableName")
	}
	id := account + holders["table"] + "/" + name
	switch {
	case m[1] == "Tables" && c.Method == http.MethodPost:
		c.write(id, map[string]any{"properties": map[string]any{"tableName": name}})
		return empty(http.StatusNoContent)
	case c.store.get(id) == nil:
		return storageNotFound()
	case m[3] != "":
		return c.entity(itemID(id, m[4:6]), m[4], m[5])
	case c.URL.Query().Get("comp") == "acl":
		return c.accessList(id, http.StatusNoContent)
	case m[1] != "Tables":
		return gap("queries of a table are not simulated")
	case c.Method == http.MethodDelete:
		c.store.remove(id)
		return empty(http.StatusNoContent)
	}
	return backend.JSON(http.StatusOK, map[string]any{"TableName": name})
}

func (c *call) entity(id, partition, row string) backend.Response {
	stored := c.store.get(id)
	switch c.Method {
	case http.MethodGet:
		if stored == nil {
			return storageNotFound()
		}
		return backend.JSON(http.StatusOK, stored)
	case http.MethodDelete:
		c.store.remove(id)
		return empty(http.StatusNoContent)
	case http.MethodPut:
		stored = nil
	}
	entity := tree.MergePatch(tree.CloneObject(stored), tree.Object(c.body))
	entity["PartitionKey"], entity["RowKey"] = partition, row
	c.store.put(id, entity)
	return empty(http.StatusNoContent)
}
