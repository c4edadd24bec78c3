package aws

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// call is a request in AWS's own terms.
type call struct {
	service string
	// A JSON service names the operation in target, a query service in action,
	// and a REST service only by method and path.
	target, action, rest string
}

var credentialScope = regexp.MustCompile(`Credential=[^/]*/[^/]*/[^/]*/([\w-]+)/`)

func callOf(request backend.Request) call {
	c := call{service: request.URL.Hostname(), rest: request.Method + " " + request.URL.RequestURI()}
	if m := credentialScope.FindStringSubmatch(request.Header.Get("Authorization")); m != nil {
		c.service = m[1]
	}
	target := request.Header.Get("X-Amz-Target")
	c.target = target[strings.LastIndex(target, ".")+1:]
	if strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		form, _ := url.ParseQuery(string(request.Body)) // A form that is partly malformed may still name the action.
		c.action = form.Get("Action")
	}
	return c
}

func (c call) String() string {
	return fmt.Sprintf("%.60s %.160s", c.service, cmp.Or(c.target, c.action, c.rest))
}

// errorForms holds the services that speak XML in a form of their own.
var errorForms = map[string]string{
	"s3":         "<Error>%s</Error>",
	"ec2":        "<Response><Errors><Error>%s</Error></Errors></Response>",
	"route53":    queryError,
	"cloudfront": queryError,
}

const queryError = "<ErrorResponse><Error>%s</Error></ErrorResponse>"

// Refuse words an error in the protocol of the request's service.
func (*Simulator) Refuse(request backend.Request, refusal scenario.Refusal) backend.Response {
	c := callOf(request)
	form := errorForms[c.service]
	if form == "" && c.action != "" {
		form = queryError
	}
	if form == "" {
		response := backend.JSON(refusal.Status, map[string]string{"__type": refusal.Code, "message": refusal.Message})
		response.Header.Set("X-Amzn-Errortype", refusal.Code)
		return response
	}
	fields := "<Code>" + html.EscapeString(refusal.Code) + "</Code><Message>" + html.EscapeString(refusal.Message) + "</Message>"
	return backend.Response{Status: refusal.Status, Header: http.Header{"Content-Type": {"text/xml"}}, Body: fmt.Appendf(nil, form, fields)}
}

// A provider counts as stuck once it has repeated a request more than patientTimes over patientFor, or more
// than maxTimes. moto finishes its work after a few reads at most, but providers confirm a state many
// times, and retry some errors for two minutes. A stuck one would go on for hours.
const (
	patientFor   = 150 * time.Second
	patientTimes = 12
	maxTimes     = 200
)

// waits counts how often one command has made each request.
type waits map[[sha256.Size]byte]wait

type wait struct {
	since time.Time
	times int
}

func (w *waits) count(request backend.Request, now time.Time) (repeated, stuck bool) {
	if *w == nil {
		*w = waits{}
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", request.Method, request.URL, request.Body))
	seen := (*w)[key]
	if seen.times++; seen.times == 1 {
		seen.since = now
	}
	(*w)[key] = seen
	repeated = seen.times > patientTimes
	return repeated, seen.times > maxTimes || (repeated && now.Sub(seen.since) > patientFor)
}
