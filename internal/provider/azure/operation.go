package azure

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

const operationsPath = "/subscriptions/" + Subscription + "/providers/Microsoft.Resources/locations/simulated/operationStatuses/"

// succeed answers with a status that this API version's clients accept, and
// that makes them wait least. Older clients heed Retry-After only on a 201 or
// 202, and else sleep ten seconds before they poll.
func (c *call) succeed(created bool, answer any) backend.Response {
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

func reply(status int, answer any) backend.Response {
	if status == http.StatusNoContent {
		return empty(status)
	}
	if answer == nil {
		// Some clients decode whatever they get, and fail on an empty body.
		answer = map[string]any{}
	}
	return backend.JSON(status, answer)
}

// finishOperation points a client at a long-running operation that is already over.
func (c *call) finishOperation(header http.Header, answer any) {
	result := map[string]any{}
	if c.Method == http.MethodPost {
		result = tree.CloneObject(answer)
	}
	result["status"] = "Succeeded"
	c.results = append(c.results, result)
	url := fmt.Sprintf("https://%s%s%d?api-version=%s", managementHost, operationsPath, len(c.results), c.URL.Query().Get("api-version"))
	header.Set("Azure-AsyncOperation", url)
	header.Set("Location", url)
	header.Set("Retry-After", "0")
}

func (c *call) operationStatus(number string) backend.Response {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(c.results) {
		return notFound(c.path)
	}
	response := backend.JSON(http.StatusOK, c.results[n-1])
	response.Header.Set("Retry-After", "0")
	return response
}
