package azure

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// itemID is where a blob, file or directory is stored: under its holder, so that it goes with it.
func itemID(holder string, path []string) string {
	if len(path) == 0 {
		return holder
	}
	return holder + "/items/" + url.PathEscape(strings.Join(path, "/"))
}

// itemHeader matches the request headers that come back when an item is read.
// The standard ones are sent with a prefix, and come back without.
var itemHeader = regexp.MustCompile(`^X-Ms-(?:Blob-)?(Content-\w+|Cache-Control)$|` +
	`^X-Ms-(?:Blob-Type|Access-Tier|Encryption-Scope|Copy-Source|Owner|Group|Acl)$`)

// item serves blobs, files, directories and Data Lake paths. It keeps their
// properties and not their content, which no resource reads back.
func (c *call) item(service, holder string, path []string) backend.Response {
	id, comp := itemID(holder, path), c.URL.Query().Get("comp")
	if len(path) == 0 {
		id += "/items/%2F"
	}
	stored := c.store.get(id)
	create := c.Method == http.MethodPut && (comp == "" || comp == "blocklist")
	switch {
	case c.store.get(holder) == nil, stored == nil && !create && comp != "block" && len(path) > 0:
		return storageNotFound()
	case c.Method == http.MethodDelete:
		c.store.remove(id)
		return empty(byService(service, "dfs", http.StatusOK, http.StatusAccepted))
	case c.Method == http.MethodGet || c.Method == http.MethodHead:
		return backend.Response{Status: http.StatusOK, Header: headersOfItem(stored)}
	case comp == "block" || comp == "appendblock" || comp == "page" || comp == "range":
		return empty(http.StatusCreated)
	case !create && comp != "" && comp != "metadata" && comp != "properties" && comp != "tier":
		return gap("the storage operation %q is not simulated", comp)
	}
	c.store.put(id, c.writtenItem(stored, create))
	switch {
	case c.Header.Get("X-Ms-Copy-Source") != "":
		return empty(http.StatusAccepted)
	case create || (service == "file" && comp == "properties"):
		return empty(http.StatusCreated)
	}
	return empty(http.StatusOK)
}

func (c *call) writtenItem(stored map[string]any, create bool) map[string]any {
	item := tree.CloneObject(stored)
	if create {
		item = map[string]any{"Content-Length": strconv.Itoa(len(c.Body)), "X-Ms-Resource-Type": c.URL.Query().Get("resource")}
	}
	if create || c.URL.Query().Get("comp") == "metadata" {
		item["metadata"] = metadataOf(c.Header)
	}
	for header, values := range c.Header {
		if m := itemHeader.FindStringSubmatch(header); m != nil && m[1] != "" {
			item[m[1]] = values[0]
		} else if m != nil {
			item[header] = values[0]
		}
	}
	return item
}

func headersOfItem(item map[string]any) http.Header {
	headers := headersOfHolder(item)
	maps.Copy(headers, http.Header{
		"Content-Type": {"application/octet-stream"}, "X-Ms-Blob-Type": {"BlockBlob"}, "X-Ms-Copy-Status": {"success"},
		"X-Ms-Owner": {"$superuser"}, "X-Ms-Group": {"$superuser"}, "X-Ms-Acl": {"user::rwx,group::r-x,other::---"},
	})
	for name, value := range item {
		if text, _ := value.(string); text != "" {
			headers.Set(name, text)
		}
	}
	return headers
}
