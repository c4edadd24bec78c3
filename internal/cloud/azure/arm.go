package azure

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/cloud"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/rules"
)

const operationsPath = "/subscriptions/" + Subscription + "/providers/Microsoft.Resources/locations/simulated/operationStatuses/"

func (c *call) resourceManager() cloud.Response {
	if number, ok := strings.CutPrefix(c.path, operationsPath); ok {
		return c.operationStatus(number)
	}
	if c.path == "/" {
		return notFound(c.path)
	}
	checked := c.path
	if c.Method == http.MethodPost && strings.EqualFold(path.Base(c.path), "validate") {
		checked = path.Dir(c.path) // what is validated need not exist yet
	}
	if missing := c.missingAncestor(checked); missing != "" {
		if c.Method == http.MethodDelete {
			return c.succeed(false, nil)
		}
		return notFound(missing)
	}
	switch c.Method {
	case http.MethodGet, http.MethodHead:
		return c.read()
	case http.MethodPut:
		return c.put(cloneObject(c.body))
	case http.MethodPatch:
		return c.patch()
	case http.MethodDelete:
		c.store.remove(c.path)
		return c.succeed(false, nil)
	case http.MethodPost:
		return c.action()
	}
	return gap("Resource Manager has no method %s", c.Method)
}

// missingAncestor returns the outermost parent that somebody must create first, or "".
func (c *call) missingAncestor(id string) (missing string) {
	if !managed(id) {
		return ""
	}
	for id = parentOf(id); id != "" && c.store.get(id) == nil; id = parentOf(id) {
		creatable := apitypes.Find(http.MethodPut, id) != nil && apitypes.Find(http.MethodDelete, id) != nil
		if scope, _, own := cut(id); len(own) == 2 && isGroup(scope) && !strings.EqualFold(own[0], "locations") {
			creatable = true
		}
		if creatable && c.flag(id, rules.Exists) != true {
			missing = id
		}
	}
	return missing
}

func notFound(id string) cloud.Response {
	if isGroup(id) {
		return refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", path.Base(id))
	}
	return refuse(http.StatusNotFound, "ResourceNotFound", "The Resource '%s/%s' was not found.", typeOf(id), path.Base(id))
}

// succeed answers with a status that this API version's clients accept, and
// that makes them wait least. Older clients heed Retry-After only on a 201 or
// 202, and else sleep ten seconds before they poll.
func (c *call) succeed(created bool, answer any) cloud.Response {
	var accepts apitypes.Variant
	op := apitypes.Find(c.Method, c.path)
	if op != nil {
		accepts = op.Accepts(c.URL.Query().Get("api-version"))
	}
	write := c.Method == http.MethodPut || c.Method == http.MethodPatch
	order := []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}
	switch {
	case strings.Contains(c.Header.Get("User-Agent"), "go-autorest"):
		// This SDK never waits after a 200, and may use an API version that the table lacks.
	case write && accepts.LongRunning:
		order = []int{http.StatusCreated, http.StatusAccepted, http.StatusOK, http.StatusNoContent}
	case created:
		order[0], order[1] = order[1], order[0]
	}
	status := http.StatusOK
	if i := slices.IndexFunc(order, func(code int) bool { return slices.Contains(accepts.Codes, code) }); i >= 0 {
		status = order[i]
	}
	response := reply(status, answer)
	if managed(c.path) && c.Method != http.MethodGet && (op == nil || accepts.LongRunning || status == http.StatusAccepted) {
		c.finishOperation(response.Header, answer)
	}
	return response
}

func reply(status int, answer any) cloud.Response {
	if status == http.StatusNoContent {
		return empty(status)
	}
	if answer == nil {
		// Some clients decode whatever they get, and fail on an empty body.
		answer = map[string]any{}
	}
	return cloud.JSON(status, answer)
}

// finishOperation points a client at a long-running operation that is already over.
func (c *call) finishOperation(header http.Header, answer any) {
	result := map[string]any{}
	if c.Method == http.MethodPost {
		result = cloneObject(answer)
	}
	result["status"] = "Succeeded"
	c.results = append(c.results, result)
	url := fmt.Sprintf("https://%s%s%d?api-version=%s", managementHost, operationsPath, len(c.results), c.URL.Query().Get("api-version"))
	header.Set("Azure-AsyncOperation", url)
	header.Set("Location", url)
	header.Set("Retry-After", "0")
}

func (c *call) operationStatus(number string) cloud.Response {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(c.results) {
		return notFound(c.path)
	}
	response := cloud.JSON(http.StatusOK, c.results[n-1])
	response.Header.Set("Retry-After", "0")
	return response
}
