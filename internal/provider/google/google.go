// Package google simulates Google Cloud for the google and google-beta providers.
//
// The core knows the conventions that Google's APIs share: creation, update masks, operations and IAM policies. What
// each API has is in package discovery, and what a service does beyond that is in the rules.
package google

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/google/discovery"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Simulator is an organisation in which every project exists and is empty. It is not safe for concurrent use.
type Simulator struct {
	book    rulebook.Book
	generic record.Rule
	// objects are by id: the service, and the path after the API's version. A stored body is never changed in place,
	// and that of a deleted object is nil.
	objects map[string]map[string]any
	// projects has the id of each project that was named, by its number.
	projects map[string]string
}

// New returns an empty cloud whose services follow the rules.
func New(book rulebook.Book) *Simulator {
	return &Simulator{book: book, generic: genericRule(book), objects: map[string]map[string]any{}, projects: map[string]string{}}
}

// Clone implements backend.Cloud.
func (s *Simulator) Clone() *Simulator {
	return &Simulator{book: s.book, generic: s.generic, objects: maps.Clone(s.objects), projects: maps.Clone(s.projects)}
}

// call is one request on its way through the simulator.
type call struct {
	*Simulator
	backend.Request
	service, version string
	api              *discovery.API
	// id is what the request's path names. method is nil if the API has no such request.
	id     string
	method *discovery.Method
	body   map[string]any
	leaned []record.Rule
	// broken is the first failure of a rule, which makes the answer a gap.
	broken error
}

var versioned = regexp.MustCompile(`^(?:/([^/]+))*?/(v\d\w*|beta)/(.+?)/?$`)

// Answer implements backend.Simulator.
func (s *Simulator) Answer(request backend.Request) backend.Response {
	c := &call{Simulator: s, Request: request, body: tree.Object(tree.Decode(request.Body))}
	response := gap("%s%s is not simulated", request.URL.Hostname(), request.URL.Path)
	host, isGoogle := strings.CutSuffix(request.URL.Hostname(), ".googleapis.com")
	if m := versioned.FindStringSubmatch(request.URL.EscapedPath()); m != nil && isGoogle {
		// A region stands before the service's name with a dash, or after it with a dot.
		host, _, _ = strings.Cut(host, ".")
		if c.service, c.version = host[strings.LastIndex(host, "-")+1:], m[2]; c.service == "www" {
			c.service = m[1]
		}
		c.api, c.id = discovery.Of(c.service, c.version), c.locate(c.service+"/"+m[3])
		c.method = c.find(c.Method, c.id)
		response = c.route()
	}
	if c.broken != nil {
		response = gap("%v", c.broken)
	}
	response.Rules = append([]record.Rule{s.generic}, c.leaned...)
	return response
}

// locate returns the id of a path, in which a project may be given by its number, or as "-".
func (c *call) locate(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment) // It comes from a parsed URL.
		segments[i] = strings.ReplaceAll(plain, "/", "%2F")
		if i > 0 && segments[i-1] == "projects" {
			project, verb, acts := strings.Cut(segments[i], ":")
			project = cmp.Or(c.projects[project], project)
			c.projects[number(project)], segments[i] = project, project
			if acts {
				segments[i] += ":" + verb
			}
		}
	}
	id := strings.Join(segments, "/")
	if alias, ok := c.flag(id, rulebook.Alias).(string); ok {
		return alias
	}
	return id
}

func (c *call) find(verb, id string) *discovery.Method { return c.api.Find(verb, relative(id)) }

// relative returns an id without its service.
func relative(id string) string {
	_, path, _ := strings.Cut(id, "/")
	return path
}

func (c *call) route() backend.Response {
	for _, special := range []func() (backend.Response, bool){c.byRule, c.iam, c.poll, c.media} {
		if response, ok := special(); ok {
			return response
		}
	}
	switch {
	case c.method == nil:
		return gap("Google's description of %s %s has no %s %s", c.service, c.version, c.Method, relative(c.id))
	case c.method.Creates():
		return c.create()
	case c.Method == http.MethodGet && c.method.Lists():
		return c.list()
	case c.Method == http.MethodGet:
		return c.read()
	case c.Method == http.MethodDelete:
		return c.delete()
	case c.Method == http.MethodPost || strings.HasPrefix(c.method.Name, "set"):
		return c.act()
	}
	return c.update()
}

// Refuse implements backend.Simulator.
func (s *Simulator) Refuse(_ backend.Request, refusal scenario.Refusal) backend.Response {
	return refuse(refusal.Status, refusal.Code, "%s", refusal.Message)
}

func refuse(status int, code, format string, args ...any) backend.Response {
	failure := map[string]any{"code": status, "status": code, "message": fmt.Sprintf(format, args...)}
	return backend.JSON(status, map[string]any{"error": failure})
}

func notFound(id string) backend.Response {
	return refuse(http.StatusNotFound, "NOT_FOUND", "The resource '%s' was not found", relative(id))
}

// gap admits that the simulator does not know. It is a 400, which is not retried.
func gap(format string, args ...any) backend.Response {
	response := refuse(http.StatusBadRequest, "NotSimulated", format, args...)
	response.Gap = fmt.Sprintf(format, args...)
	return response
}

func (c *call) lean(rule *rulebook.Rule) {
	if !slices.Contains(c.leaned, rule.Rule) {
		c.leaned = append(c.leaned, rule.Rule)
	}
}
