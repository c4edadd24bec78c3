package azure

import (
	"encoding/xml"
	"net/http"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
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

func (c *call) storage(host string) backend.Response {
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

func storageError(status int, code, message string) backend.Response {
	text, _ := xml.Marshal(struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
	}{Code: code, Message: message})
	response := xmlReply(status, string(text))
	response.Header.Set("X-Ms-Error-Code", code)
	return response
}

func storageNotFound() backend.Response {
	return storageError(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
}

func xmlReply(status int, body string) backend.Response {
	return backend.Response{Status: status, Header: http.Header{"Content-Type": {"application/xml"}}, Body: []byte(xml.Header + body)}
}

// serviceProperties keeps a service's settings. A write replaces the sections
// that it names, and the first ones come from the rules.
func (c *call) serviceProperties(account, service string) backend.Response {
	if c.URL.Query().Get("comp") != "properties" {
		return gap("of a storage service itself, only its properties are simulated")
	}
	id := account + "/dataPlane/" + service
	if c.store.get(id) == nil {
		c.write(id, map[string]any{})
	}
	stored := tree.CloneObject(c.store.get(id))
	sections := tree.CloneObject(stored["sections"])
	if c.Method == http.MethodGet {
		var body strings.Builder
		for _, name := range tree.Keys(sections) {
			body.WriteString("<" + name + ">" + tree.Text(sections, name) + "</" + name + ">")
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

func byService(service, special string, its, others int) int {
	if service == special {
		return its
	}
	return others
}
