package azure

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// holderHeaders maps the data plane's headers to Resource Manager's properties.
var holderHeaders = map[string]string{
	"X-Ms-Blob-Public-Access":             "publicAccess",
	"X-Ms-Default-Encryption-Scope":       "defaultEncryptionScope",
	"X-Ms-Deny-Encryption-Scope-Override": "denyEncryptionScopeOverride",
	"X-Ms-Share-Quota":                    "shareQuota",
	"X-Ms-Enabled-Protocols":              "enabledProtocols",
	"X-Ms-Access-Tier":                    "accessTier",
	"X-Ms-Properties":                     "filesystemProperties",
}

// holder serves a container, file system, share or queue.
func (c *call) holder(service, id string) backend.Response {
	stored, comp := c.store.get(id), c.URL.Query().Get("comp")
	create := c.Method == http.MethodPut && comp == ""
	switch {
	case stored == nil && !create:
		return storageNotFound()
	case comp == "acl" && service != "blob" && service != "dfs":
		return c.accessList(id, http.StatusOK)
	case c.Method == http.MethodDelete:
		c.store.remove(id)
		return empty(byService(service, "queue", http.StatusNoContent, http.StatusAccepted))
	case comp == "list":
		return gap("listing what a container holds is not simulated")
	case c.Method == http.MethodGet || c.Method == http.MethodHead:
		return backend.Response{Status: http.StatusOK, Header: headersOfHolder(tree.Object(stored["properties"]))}
	}
	properties := tree.CloneObject(stored["properties"])
	if comp == "acl" {
		delete(properties, "publicAccess")
	}
	if create || comp == "metadata" {
		properties["metadata"] = metadataOf(c.Header)
	}
	for header, property := range holderHeaders {
		if values := c.Header[header]; values != nil {
			properties[property] = propertyOf(property, values[0])
		}
	}
	c.write(id, map[string]any{"properties": properties})
	if create {
		return empty(http.StatusCreated)
	}
	return empty(byService(service, "queue", http.StatusNoContent, http.StatusOK))
}

func propertyOf(property, header string) any {
	if _, err := strconv.Atoi(header); err == nil && property == "shareQuota" {
		return json.Number(header)
	}
	switch {
	case property == "denyEncryptionScopeOverride":
		return header == "true"
	case property == "publicAccess" && header != "":
		return strings.ToUpper(header[:1]) + header[1:]
	}
	return header
}

func headersOfHolder(properties map[string]any) http.Header {
	headers := http.Header{"X-Ms-Lease-State": {"available"}, "X-Ms-Lease-Status": {"unlocked"}}
	for header, property := range holderHeaders {
		text, _ := json.Marshal(properties[property])
		value := strings.Trim(string(text), `"`)
		if property == "publicAccess" {
			value = strings.TrimPrefix(strings.ToLower(value), "none")
		}
		if properties[property] != nil && value != "" {
			headers.Set(header, value)
		}
	}
	for name, value := range tree.Object(properties["metadata"]) {
		text, _ := value.(string)
		headers.Set(metaPrefix+name, text)
	}
	return headers
}

func metadataOf(headers http.Header) map[string]any {
	metadata := map[string]any{}
	for header, values := range headers {
		if name, ok := strings.CutPrefix(header, metaPrefix); ok {
			metadata[strings.ToLower(name)] = values[0]
		}
	}
	return metadata
}

// accessList keeps the stored access policies of a share or table, as sent.
func (c *call) accessList(holder string, written int) backend.Response {
	id := holder + "/dataPlane/acl"
	if c.Method == http.MethodPut {
		_, policies, _ := strings.Cut(string(c.Body), "<SignedIdentifiers>")
		c.store.put(id, map[string]any{"xml": strings.TrimSuffix(strings.TrimSpace(policies), "</SignedIdentifiers>")})
		return empty(written)
	}
	return xmlReply(http.StatusOK, "<SignedIdentifiers>"+tree.Text(c.store.get(id), "xml")+"</SignedIdentifiers>")
}
