package azure

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/cloud"
)

const (
	storageSuffix = ".core.windows.net"
	accountType   = "Microsoft.Storage/storageAccounts"
	metaPrefix    = "X-Ms-Meta-"
)

// holders says where Resource Manager keeps each service's containers, shares,
// queues and tables. Providers write through one API and read through the other.
var holders = map[string]string{
	"blob":  "/blobServices/default/containers",
	"dfs":   "/blobServices/default/containers",
	"file":  "/fileServices/default/shares",
	"queue": "/queueServices/default/queues",
	"table": "/tableServices/default/tables",
}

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

func (c *call) storage(host string) cloud.Response {
	name, service, _ := strings.Cut(strings.TrimSuffix(host, storageSuffix), ".")
	account, segments := c.store.named(accountType, name), split(c.URL.Path)
	switch {
	case holders[service] == "":
		return gap("%s is not simulated", host)
	case account == "":
		return storageError(http.StatusNotFound, "ResourceNotFound", "The specified account does not exist.")
	case len(segments) == 0:
		return c.serviceProperties(account, service)
	case service == "table":
		return c.table(account, segments[0])
	}
	holder := account + holders[service] + "/" + segments[0]
	if len(segments) > 1 || c.URL.Query().Has("action") || c.URL.Query().Get("restype") == "directory" {
		return c.item(service, holder, segments[1:])
	}
	return c.holder(service, holder)
}

func storageError(status int, code, message string) cloud.Response {
	text, _ := xml.Marshal(struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
	}{Code: code, Message: message})
	response := xmlReply(status, string(text))
	response.Header.Set("X-Ms-Error-Code", code)
	return response
}

func storageNotFound() cloud.Response {
	return storageError(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
}

func xmlReply(status int, body string) cloud.Response {
	return cloud.Response{Status: status, Header: http.Header{"Content-Type": {"application/xml"}}, Body: []byte(xml.Header + body)}
}

// serviceProperties keeps a service's settings. A write replaces the sections
// that it names, and the first ones come from the rules.
func (c *call) serviceProperties(account, service string) cloud.Response {
	if c.URL.Query().Get("comp") != "properties" {
		return gap("of a storage service itself, only its properties are simulated")
	}
	id := account + "/dataPlane/" + service
	if c.store.get(id) == nil {
		c.write(id, map[string]any{})
	}
	stored := cloneObject(c.store.get(id))
	sections := cloneObject(stored["sections"])
	if c.Method == http.MethodGet {
		var body strings.Builder
		for _, name := range sortedKeys(sections) {
			body.WriteString("<" + name + ">" + textAt(sections, name) + "</" + name + ">")
		}
		return xmlReply(http.StatusOK, "<StorageServiceProperties>"+body.String()+"</StorageServiceProperties>")
	}
	var sent struct {
		Sections []struct {
			XMLName xml.Name
			Inner   string `xml:",innerxml"`
		} `xml:",any"`
	}
	if err := xml.Unmarshal(c.Body, &sent); err != nil {
		return storageError(http.StatusBadRequest, "InvalidXmlDocument", "XML specified is not syntactically valid.")
	}
	for _, section := range sent.Sections {
		sections[section.XMLName.Local] = section.Inner
	}
	stored["sections"] = sections
	c.store.put(id, stored)
	return empty(http.StatusAccepted)
}

// holder serves a container, file system, share or queue.
func (c *call) holder(service, id string) cloud.Response {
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
		return cloud.Response{Status: http.StatusOK, Header: headersOfHolder(asObject(stored["properties"]))}
	}
	properties := cloneObject(stored["properties"])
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

func byService(service, special string, its, others int) int {
	if service == special {
		return its
	}
	return others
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
	for name, value := range asObject(properties["metadata"]) {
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
func (c *call) accessList(holder string, written int) cloud.Response {
	id := holder + "/dataPlane/acl"
	if c.Method == http.MethodPut {
		_, policies, _ := strings.Cut(string(c.Body), "<SignedIdentifiers>")
		c.store.put(id, map[string]any{"xml": strings.TrimSuffix(strings.TrimSpace(policies), "</SignedIdentifiers>")})
		return empty(written)
	}
	return xmlReply(http.StatusOK, "<SignedIdentifiers>"+textAt(c.store.get(id), "xml")+"</SignedIdentifiers>")
}
