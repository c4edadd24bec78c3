package azure

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

const (
	vaultSuffix = ".vault.azure.net"
	vaultType   = "Microsoft.KeyVault/vaults"
	// vaultData joins a vault's id to the path of a secret, key or certificate, which gives the id under which that is stored.
	vaultData = "/dataPlane/"
	// vaultTime is apitypes.Time in seconds.
	vaultTime = 1704067200
)

// vault is one request to a vault's data plane. Access policies are not enforced.
type vault struct {
	*call
	id, url string
}

func (c *call) keyVault(host string) backend.Response {
	v := vault{call: c, id: c.store.named(vaultType, strings.TrimSuffix(host, vaultSuffix)), url: "https://" + host + "/"}
	segments := append(split(c.URL.Path), "", "", "")
	kind, name, rest := segments[0], segments[1], segments[2]
	switch {
	case c.Header.Get("Authorization") == "":
		// Clients learn from this refusal where to log in.
		response := refuse(http.StatusUnauthorized, "Unauthorized", "Request is missing a Bearer or PoP token.")
		response.Header.Set("WWW-Authenticate",
			fmt.Sprintf(`Bearer authorization="https://login.microsoftonline.com/%s", resource="https://vault.azure.net"`, rules.Tenant))
		return response
	case v.id == "":
		return refuse(http.StatusNotFound, "VaultNotFound", "The vault %s does not exist.", host)
	case kind == "storage", kind == "certificates" && (name == "contacts" || name == "issuers"):
		return v.document(split(c.URL.Path))
	case strings.HasPrefix(kind, "deleted"):
		return v.deleted(strings.TrimPrefix(kind, "deleted"), name, rest)
	case kind != "secrets" && kind != "keys" && kind != "certificates":
		return gap("Key Vault's /%s is not simulated", kind)
	case name == "":
		return v.listing(v.store.members(v.id + vaultData + kind))
	case c.Method == http.MethodPut && rest == "", c.Method == http.MethodPost && (rest == "create" || rest == "import"):
		return v.create(kind, name)
	}
	return v.existing(kind, name, rest)
}

func (v vault) at(kind, name string) string { return v.id + vaultData + kind + "/" + name }

func vaultNotFound(kind, name string) backend.Response {
	what := cmp.Or(strings.TrimSuffix(kind, "s"), "item")
	return refuse(http.StatusNotFound, strings.ToUpper(what[:1])+what[1:]+"NotFound",
		"A %s with (name/id) %s was not found in this key vault.", what, name)
}

// create makes a new version. Only the newest is kept, and a request for any version gets that one.
func (v vault) create(kind, name string) backend.Response {
	version := strings.ReplaceAll(apitypes.GUID(v.at(kind, name)+tree.Text(v.store.get(v.at(kind, name)), "id")), "-", "")
	urlOf := func(kind string) string { return v.url + kind + "/" + name + "/" + version }
	body := tree.CloneObject(v.body)
	body["id"] = urlOf(kind)
	body["attributes"] = tree.MergePatch(map[string]any{
		"enabled": true, "created": vaultTime, "updated": vaultTime, "recoveryLevel": "Recoverable+Purgeable",
	}, tree.CloneObject(body["attributes"]))
	var err error
	switch kind {
	case "keys":
		body["key"], err = publicKey(body, urlOf(kind))
	case "certificates":
		err = v.issue(body, name, urlOf)
	}
	if err != nil {
		return gap("%v", err)
	}
	v.store.put(v.at(kind, name), body)
	if kind == "certificates" && path.Base(v.path) == "create" {
		return backend.JSON(http.StatusAccepted, v.pending(name))
	}
	return backend.JSON(http.StatusOK, body)
}

func (v vault) pending(name string) map[string]any {
	url := v.url + "certificates/" + name
	return map[string]any{"id": url + "/pending", "status": "completed", "target": url, "issuer": map[string]any{"name": "Self"}}
}

func (v vault) existing(kind, name, rest string) backend.Response {
	id := v.at(kind, name)
	stored := v.store.get(id)
	switch {
	case stored == nil:
		return vaultNotFound(kind, name)
	case rest == "versions":
		return v.listing([]*object{{body: stored}})
	case rest == "pending":
		return backend.JSON(http.StatusOK, v.pending(name))
	case rest == "rotationpolicy":
		if v.Method == http.MethodPut {
			v.store.put(id+"/rotationpolicy", tree.CloneObject(v.body))
		}
		return reply(http.StatusOK, tree.CloneObject(v.store.get(id+"/rotationpolicy")))
	case v.Method == http.MethodPost:
		return gap("Key Vault's operation %s is not simulated", path.Base(v.path))
	case v.Method == http.MethodDelete:
		v.store.remove(id)
		v.store.put(v.at("deleted"+kind, name), stored)
	case v.Method == http.MethodPatch:
		stored = updatedInVault(tree.CloneObject(stored), tree.CloneObject(v.body), rest)
		v.store.put(id, stored)
	}
	if rest == "policy" {
		return reply(http.StatusOK, stored["policy"])
	}
	return backend.JSON(http.StatusOK, stored)
}

func updatedInVault(stored, changes map[string]any, part string) map[string]any {
	if part == "policy" {
		changes = map[string]any{"policy": changes}
	}
	if changes["tags"] != nil {
		delete(stored, "tags")
	}
	if operations := changes["key_ops"]; operations != nil {
		changes["key"] = map[string]any{"key_ops": operations}
	}
	return tree.MergePatch(stored, changes)
}

// deleted serves what is soft-deleted: it can be read, recovered or purged.
func (v vault) deleted(kind, name, rest string) backend.Response {
	id := v.at("deleted"+kind, name)
	stored := v.store.get(id)
	switch {
	case stored == nil:
		return vaultNotFound(kind, name)
	case v.Method == http.MethodDelete:
		v.store.remove(id)
		return empty(http.StatusNoContent)
	case rest == "recover":
		v.store.remove(id)
		v.store.put(v.at(kind, name), stored)
	}
	return backend.JSON(http.StatusOK, stored)
}

func (v vault) listing(objects []*object) backend.Response {
	items := []any{}
	for _, o := range objects {
		id := tree.Text(o.body, "id")
		if path.Base(v.path) != "versions" {
			id = id[:max(0, strings.LastIndex(id, "/"))]
		}
		items = append(items, tree.Clone(map[string]any{"id": id, "kid": id, "attributes": o.body["attributes"], "tags": o.body["tags"]}))
	}
	return backend.JSON(http.StatusOK, map[string]any{"value": items})
}

// document serves contacts, issuers and managed storage accounts, which have no versions.
func (v vault) document(segments []string) backend.Response {
	if sent := tree.Object(v.body); sent != nil {
		sent["id"] = v.url + strings.Join(segments, "/")
	}
	return v.documents()
}
