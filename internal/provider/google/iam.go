package google

import (
	"net/http"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// iam serves the policy that any object has. Every caller has every permission.
func (c *call) iam() (backend.Response, bool) {
	cut := strings.LastIndexAny(c.id, ":/")
	id, verb := c.id[:cut]+"/iam policy", c.id[cut+1:]
	switch {
	case verb == "testIamPermissions":
		return backend.JSON(http.StatusOK, c.body), true
	case verb == "setIamPolicy" || verb == "iam" && c.Method == http.MethodPut:
		policy := tree.CloneObject(c.body)
		if c.body["policy"] != nil {
			policy = tree.CloneObject(c.body["policy"])
		}
		bindings, _ := policy["bindings"].([]any)
		policy["bindings"] = slices.DeleteFunc(bindings, func(binding any) bool { return tree.IsZero(tree.At(binding, "members")) })
		c.objects[id] = policy
	case verb != "getIamPolicy" && (verb != "iam" || c.Method != http.MethodGet):
		return backend.Response{}, false
	}
	policy := tree.CloneObject(c.objects[id])
	if policy["etag"] = "BwYAAAAAAAA="; tree.IsZero(policy["bindings"]) {
		delete(policy, "bindings")
	}
	return backend.JSON(http.StatusOK, policy), true
}
