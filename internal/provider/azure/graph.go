package azure

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

const graphHost = "graph.microsoft.com"

// directoryKinds are the collections of Microsoft Graph that configurations for azurerm commonly need.
var directoryKinds = []string{"applications", "groups", "servicePrincipals", "users"}

// directoryLinks are the lists of other objects that an object can have.
var directoryLinks = []string{"members", "owners"}

// graph serves the tenant's directory. Its two API versions show the same objects.
func (c *call) graph() backend.Response {
	segments := append(split(c.URL.Path), "", "", "", "")
	kind, name, link := segments[1], segments[2], segments[3]
	for _, each := range directoryKinds {
		c.stock(graphHost + "/" + each)
	}
	collection := graphHost + "/" + kind
	if c.Method == http.MethodGet && slices.Contains(directoryKinds, kind) {
		c.presume(kind, name)
	}
	id, stored := collection+"/"+name, c.store.get(collection+"/"+name)
	switch {
	case kind == "directoryObjects" && link == "" && c.directoryObject(name) != nil && c.Method == http.MethodGet:
		return reply(http.StatusOK, c.directoryObject(name))
	case !slices.Contains(directoryKinds, kind):
		return gap("Microsoft Graph's /%s is not simulated", kind)
	case name == "" && c.Method == http.MethodPost:
		return c.createInDirectory(kind)
	case name == "" && c.Method == http.MethodGet:
		return reply(http.StatusOK, map[string]any{"value": c.filtered(c.store.members(collection))})
	case stored == nil, link == "manager" && c.Method == http.MethodGet:
		return refuse(http.StatusNotFound, "Request_ResourceNotFound", "Resource '%s' does not exist.", path.Base(c.path))
	case slices.Contains(directoryLinks, link):
		return c.directoryLink(id+"/"+link, segments[4])
	case link == "addPassword" || link == "removePassword":
		return c.changePasswords(id, link)
	case link == "memberOf" && c.Method == http.MethodGet:
		groups := slices.DeleteFunc(c.store.members(graphHost+"/groups"),
			func(o *object) bool { return c.store.get(o.id+"/members/"+name) == nil })
		return reply(http.StatusOK, map[string]any{"value": c.filtered(groups)})
	case link != "":
		return gap("Microsoft Graph's %s/%s is not simulated", kind, link)
	case c.Method == http.MethodDelete:
		c.store.remove(id)
		c.store.put(graphHost+"/deleted/"+name, map[string]any{})
	case c.Method == http.MethodPatch:
		c.write(id, tree.MergePatch(tree.CloneObject(stored), tree.Object(c.body)))
	default:
		return reply(http.StatusOK, c.view(id))
	}
	return empty(http.StatusNoContent)
}

// presume makes the object that a lookup asks for, if nobody has: a tenant's users, groups and applications are older than any run.
func (c *call) presume(kind, name string) {
	collection, filter := graphHost+"/"+kind, c.URL.Query().Get("$filter")
	fields := map[string]any{}
	for _, term := range equality.FindAllStringSubmatch(filter, 1) {
		fields[term[1]], name = term[2], apitypes.GUID(kind+term[2])
	}
	// A client asks for an application's service principal before it creates one.
	itsApplication := func(o *object) bool { return tree.Text(o.body, "appId") == fields["appId"] }
	creating := slices.ContainsFunc(c.store.members(graphHost+"/applications"), itsApplication)
	found := c.directoryObject(name) != nil || c.store.get(graphHost+"/deleted/"+name) != nil ||
		len(fields) > 0 && len(c.filtered(c.store.members(collection))) > 0
	if name == "" || found || creating {
		return
	}
	body := map[string]any{"displayName": name}
	switch kind {
	case "users":
		body["userPrincipalName"], body["mail"], body["mailNickname"] = name+"@simulated.invalid", name+"@simulated.invalid", name
	case "groups":
		body["securityEnabled"], body["mailEnabled"] = true, false
	default:
		body["appId"] = apitypes.GUID(name)
	}
	c.write(collection+"/"+name, tree.MergePatch(body, fields))
}

// changePasswords adds or removes a password. Only the answer to adding one has its secret.
func (c *call) changePasswords(id, action string) backend.Response {
	holder := tree.CloneObject(c.store.get(id))
	all, _ := holder["passwordCredentials"].([]any)
	if action == "removePassword" {
		holder["passwordCredentials"] = slices.DeleteFunc(all, func(p any) bool { return tree.Text(p, "keyId") == tree.Text(c.body, "keyId") })
		c.store.put(id, holder)
		return empty(http.StatusNoContent)
	}
	keyID := apitypes.GUID(id + tree.JSON(all))
	password := tree.MergePatch(map[string]any{"keyId": keyID, "startDateTime": apitypes.Time, "endDateTime": "2099-01-01T00:00:00Z"},
		tree.CloneObject(tree.At(c.body, "passwordCredential")))
	holder["passwordCredentials"] = append(all, password)
	c.store.put(id, holder)
	return reply(http.StatusOK, tree.MergePatch(tree.CloneObject(password), map[string]any{"secretText": apitypes.Key(keyID)}))
}

func (c *call) createInDirectory(kind string) backend.Response {
	body := tree.CloneObject(c.body)
	id := graphHost + "/" + kind + "/" + apitypes.GUID(kind+tree.Text(body, "appId")+tree.Text(body, "userPrincipalName"))
	for c.store.get(id) != nil {
		id = path.Dir(id) + "/" + apitypes.GUID(id)
	}
	for _, link := range directoryLinks {
		urls, _ := body[link+"@odata.bind"].([]any)
		for _, url := range urls {
			c.addLink(id+"/"+link, url)
		}
		delete(body, link+"@odata.bind")
	}
	c.write(id, body)
	return reply(http.StatusCreated, c.view(id))
}

// directoryObject returns the object of any kind that has an id, or nil.
func (c *call) directoryObject(name string) map[string]any {
	for _, kind := range directoryKinds {
		if found := c.store.get(graphHost + "/" + kind + "/" + name); found != nil {
			return found
		}
	}
	return nil
}

// addLink takes a URL that ends in "/ID" or in "('ID')".
func (c *call) addLink(list string, url any) {
	text, _ := url.(string)
	text = strings.TrimSuffix(text, "')")
	c.store.put(list+"/"+text[strings.LastIndexAny(text, "/'")+1:], map[string]any{})
}

func (c *call) directoryLink(list, name string) backend.Response {
	switch c.Method {
	case http.MethodPost:
		c.addLink(list, tree.Object(c.body)["@odata.id"])
	case http.MethodDelete:
		c.store.remove(list + "/" + name)
	default:
		items := []any{}
		for _, link := range c.store.members(list) {
			if found := c.directoryObject(path.Base(link.id)); found != nil && passes(found, c.URL.Query().Get("$filter")) {
				items = append(items, found)
			}
		}
		return reply(http.StatusOK, map[string]any{"value": items})
	}
	return empty(http.StatusNoContent)
}
