// Package azure simulates Azure for the azurerm provider: the login, a generic
// Resource Manager, the data planes of storage and Key Vault, and a small part
// of Microsoft Graph.
//
// The core knows no service. What the published API says is in package apitypes,
// and what a service does beyond that is in package rules.
package azure

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const managementHost = "management.azure.com"

// Simulator is one empty Azure tenant. It is not safe for concurrent use.
type Simulator struct {
	book  rulebook.Book
	store store
	// results are the answers of long-running operations, which are all finished.
	results []map[string]any
	// watch, if set, is told each path of an object that a written rule decides.
	watch func(rule *rulebook.Rule, id, path string)
}

// New returns an empty tenant whose services follow the rules.
func New(book rulebook.Book) *Simulator {
	return &Simulator{book: book, store: store{objects: map[string]*object{}}}
}

// Clone returns a copy of the whole tenant. Neither sees what later happens to the other.
func (s *Simulator) Clone() *Simulator {
	return &Simulator{book: s.book, store: s.store.clone(), results: slices.Clone(s.results)}
}

// call is one request on its way through the simulator.
type call struct {
	*Simulator
	backend.Request
	// path names an object or a collection: a Resource Manager id, or a data
	// plane's host and path.
	path   string
	body   any
	leaned []record.Rule
	// broken is the first failure of a rule, which makes the answer a gap.
	broken error
}

func (s *Simulator) begin(request backend.Request) *call {
	return &call{Simulator: s, Request: request, path: pathOf(request.URL), body: tree.Decode(request.Body)}
}

// Answer implements backend.Simulator.
func (s *Simulator) Answer(request backend.Request) backend.Response {
	c := s.begin(request)
	service := serviceRule(s.book, c.path)
	if c.body == nil && len(request.Body) > 0 {
		c.body = string(request.Body)
	}
	if alias, ok := c.flag(c.path, rulebook.Alias).(string); ok {
		c.path = alias
	}
	response := c.route()
	if c.broken != nil {
		response = gap("%v", c.broken)
	}
	response.Rules = append([]record.Rule{service}, c.leaned...)
	return response
}

func (c *call) route() backend.Response {
	if response, ok := c.byRule(); ok {
		return response
	}
	switch host := strings.ToLower(c.URL.Hostname()); {
	case host == managementHost:
		return c.resourceManager()
	case host == "login.microsoftonline.com":
		return c.login()
	case host == graphHost:
		return c.graph()
	case strings.HasSuffix(host, storageSuffix):
		return c.storage(host)
	case strings.HasSuffix(host, vaultSuffix):
		return c.keyVault(host)
	case c.flag(c.path, rulebook.Documents) == true:
		return c.documents()
	default:
		return gap("%s is not simulated", host)
	}
}

// Refuse implements backend.Simulator.
func (s *Simulator) Refuse(request backend.Request, refusal scenario.Refusal) backend.Response {
	if strings.HasSuffix(request.URL.Hostname(), storageSuffix) {
		return storageError(refusal.Status, refusal.Code, refusal.Message)
	}
	return refuse(refusal.Status, refusal.Code, "%s", refusal.Message)
}

func refuse(status int, code, format string, args ...any) backend.Response {
	response := backend.JSON(status, map[string]any{"error": map[string]any{"code": code, "message": fmt.Sprintf(format, args...)}})
	// Clients retry some statuses. Without this header they wait up to a minute each time.
	response.Header.Set("Retry-After", "0")
	return response
}

// gap admits that the simulator does not know. It is a 400, which is not retried.
func gap(format string, args ...any) backend.Response {
	response := refuse(http.StatusBadRequest, "NotSimulated", format, args...)
	response.Gap = fmt.Sprintf(format, args...)
	return response
}

func empty(status int) backend.Response {
	return backend.Response{Status: status, Header: http.Header{}}
}

// touch notes that a rule has decided a path of an object.
func (c *call) touch(rule *rulebook.Rule, id, path string) {
	if c.lean(rule); c.watch != nil {
		c.watch(rule, id, path)
	}
}

func (c *call) lean(rule *rulebook.Rule) {
	if !slices.Contains(c.leaned, rule.Rule) {
		c.leaned = append(c.leaned, rule.Rule)
	}
}
