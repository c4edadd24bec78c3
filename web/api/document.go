package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"
)

// Document returns the OpenAPI document. Do not change the bytes.
func Document() []byte { return document() }

// document is set in init: it describes the routes, of which one serves it.
var document func() []byte

func init() { document = sync.OnceValue(describeRoutes) }

func describeRoutes() []byte {
	var tree map[string]any
	var s Server
	s.routes(humaecho.NewV4(echo.New(), humaConfig()))
	plain, _ := json.Marshal(s.huma.OpenAPI()) // it holds only what JSON can
	_ = json.Unmarshal(plain, &tree)
	// A generated client must not refuse a field that a later release adds.
	for _, schema := range tree["components"].(map[string]any)["schemas"].(map[string]any) {
		delete(schema.(map[string]any), "additionalProperties")
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(tree)
	return out.Bytes()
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
	{Name: "Providers", Description: "All of a provider's bugs across its releases."},
	{Name: "Repositories", Description: "What the desk follows on GitHub."},
	{Name: "Desk", Description: "The desk as a whole."},
}

func (o operation) describe(tag string) huma.Operation {
	op := huma.Operation{
		OperationID: o.id, Method: o.method, Path: o.path, Tags: []string{tag}, Summary: o.summary, Description: o.about,
		DefaultStatus: o.status, MaxBodyBytes: cmp.Or(o.maxBody, defaultBody), BodyReadTimeout: 2 * time.Minute,
		Security: []map[string][]string{{}, {"token": {}}},
	}
	if o.scope != "" {
		op.Security = []map[string][]string{{"token": {string(o.scope)}}}
	}
	if o.method == http.MethodPost {
		op.Parameters = []*huma.Param{{
			Name: idempotencyKey, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(maxKey)},
			Description: "Makes a repeat of this request, within a day, give the first answer and do nothing.",
		}}
	}
	if o.file != "" {
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{
			o.file: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		}}}
	}
	return op
}
