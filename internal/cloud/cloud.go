// Package cloud stands between a sandboxed provider and a simulated cloud. Its
// proxy ends TLS with a certificate authority made for one run, hands each
// request to the simulator, records it, and forwards nothing.
//
// To add a cloud, implement Simulator and wrap it with NewProxy.
package cloud

import (
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Simulator is one run's own cloud. The proxy makes one call to it at a time.
type Simulator interface {
	// Answer serves a request.
	Answer(Request) Response
	// Refuse words an error as this cloud would, in a way that is not retried.
	Refuse(Request, scenario.Refusal) Response
}

// Request is what a provider asked.
type Request struct {
	Method string
	// URL is absolute.
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Response is a simulator's answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Rules are those that shaped the answer.
	Rules []record.Rule
	// Gap says why the simulator does not know the answer. It makes the run untestable.
	Gap string
}

// JSON returns a response with a JSON body.
func JSON(status int, body any) Response {
	text, err := json.Marshal(body)
	if err != nil {
		return Response{Status: http.StatusBadRequest, Header: http.Header{}, Gap: "the answer is not JSON: " + err.Error()}
	}
	return Response{Status: status, Header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}, Body: text}
}
