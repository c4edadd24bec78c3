package api

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/prose"
)

// Description returns what the OpenAPI document is made from. Do not change it.
func Description() *huma.OpenAPI { return description() }

// description is set in init, because it describes the routes, and one of them serves it.
var description func() *huma.OpenAPI

func init() {
	description = sync.OnceValue(func() *huma.OpenAPI {
		var s Server
		s.routes(humaecho.NewV4(echo.New(), humaConfig()))
		return s.huma.OpenAPI()
	})
}

// Document returns the OpenAPI document.
func Document() []byte {
	var tree map[string]any
	plain, _ := json.Marshal(Description()) // It can always be written as JSON.
	_ = json.Unmarshal(plain, &tree)
	// A generated client must not refuse a field that a later release adds.
	for _, schema := range tree["components"].(map[string]any)["schemas"].(map[string]any) {
		delete(schema.(map[string]any), "additionalProperties")
	}
	return []byte(prose.JSON(tree, " "))
}

const introduction = "Reprodesk turns bug reports on Terraform providers into measured reproductions. " +
	"Reading what is public needs no token, and every write needs one. No operation sets a verdict: the sandbox's runs give them. " +
	"Later releases add operations, fields and values, so pass over what you do not know."

func humaConfig() huma.Config {
	registry := huma.NewMapRegistry("#/components/schemas/", schemaName)
	describeValues(registry)
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Reprodesk", Version: "1", Description: introduction},
			Servers: []*huma.Server{{URL: Prefix}},
			Tags:    tags,
			Components: &huma.Components{Schemas: registry, SecuritySchemes: map[string]*huma.SecurityScheme{
				"token": {Type: "http", Scheme: "bearer", Description: "Made at /tokens, or with `reprodesk token create`."},
			}},
		},
		Formats:                      map[string]huma.Format{echo.MIMEApplicationJSON: jsonFormat, "json": jsonFormat},
		DefaultFormat:                echo.MIMEApplicationJSON,
		RejectUnknownQueryParameters: true,
		Transformers:                 []huma.Transformer{tidy},
	}
}

var tags = []*huma.Tag{
	{Name: "Issues", Description: "Find issues, follow their changes, and read what is known of each."},
	{Name: "Scenarios", Description: "What is run, and what the runs left behind."},
	{Name: "Proposals", Description: "Bots propose, and the sandbox decides."},
	{Name: "Triage", Description: "What a maintainer does to an issue."},
	{Name: "Checks", Description: "What a provider's CI says of a commit."},
	{Name: "Investigations", Description: "Probes, release checks, blame and pull requests, which the desk compiles and runs."},
	{Name: "Providers", Description: "All of a provider's bugs across its releases."},
	{Name: "Repositories", Description: "What the desk follows on GitHub."},
	{Name: "Desk", Description: "The desk as a whole."},
}

// describe completes an operation with its tag, its scope and its guard.
func (g group) describe(o operation) huma.Operation {
	o.Tags, o.Security, o.Middlewares = []string{g.tag}, []map[string][]string{{}, {"token": {}}}, huma.Middlewares{g.guard}
	if g.scope != "" {
		o.Security = []map[string][]string{{"token": {string(g.scope)}}}
	} else if o.Method != http.MethodGet {
		panic("the write " + o.OperationID + " has no scope")
	}
	if o.Method == http.MethodPost {
		o.Parameters = []*huma.Param{{
			Name: idempotencyKey, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(maxKey)},
			Description: "Makes a repeat of this request, within a day, give the first answer and do nothing.",
		}}
	}
	return o.Operation
}

// Operations returns every operation, in the order of their paths.
func Operations() (all []*huma.Operation) {
	for _, path := range slices.Sorted(maps.Keys(Description().Paths)) {
		item := Description().Paths[path]
		all = append(all, item.Get, item.Post, item.Put, item.Delete)
	}
	return slices.DeleteFunc(all, func(o *huma.Operation) bool { return o == nil })
}

// ScopeOf returns the scope that an operation needs, or "".
func ScopeOf(o *huma.Operation) string { return strings.Join(o.Security[0]["token"], "") }
