// Package aws simulates Amazon Web Services with moto. It passes a provider's
// requests on to one run's own moto server, and marks as a gap what moto lacks,
// fails at, loses, makes up or never finishes.
package aws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// revision is raised when this package would answer or mark a request otherwise.
const revision = "2"

// Rule names a release of moto as the source of answers.
func Rule(motoVersion string) record.Rule {
	return record.Rule{
		Name: "moto " + motoVersion, Digest: backend.Digest([]byte(motoVersion + " " + revision)),
		Source: "https://github.com/getmoto/moto",
	}
}

const (
	maxResponse = 8 << 20
	// answerWithin allows for moto loading a big service on a loaded machine.
	answerWithin = 5 * time.Minute
)

// Simulator is a backend.Simulator in front of a moto server.
type Simulator struct {
	transport *http.Transport
	rule      record.Rule
	waits     waits
	polled    atomic.Bool
}

// New returns a simulator whose every connection is made by dial, whatever host
// a request names. moto tells the service and the region from that name.
func New(motoVersion string, dial func() (net.Conn, error)) *Simulator {
	return &Simulator{rule: Rule(motoVersion), transport: &http.Transport{
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return dial() },
		DisableKeepAlives: true, DisableCompression: true,
	}}
}

// BeginCommand forgets what the command before was waiting for.
func (s *Simulator) BeginCommand() {
	s.waits = waits{}
	s.polled.Store(false)
}

// Polled reports whether the command keeps repeating a request. Some of moto's states
// change with the time of day, so the provider must then wait in real time.
func (s *Simulator) Polled() bool { return s.polled.Load() }

// Answer serves a request.
func (s *Simulator) Answer(request backend.Request) backend.Response {
	c := callOf(request)
	// Headers are not recorded, and JSON services name the operation in one.
	request.URL.Fragment = c.target
	repeated, stuck := s.waits.count(request, time.Now())
	if repeated {
		s.polled.Store(true)
	}
	if stuck {
		return s.gap(request, fmt.Sprintf("the provider keeps repeating %s, waiting for a state that moto never reaches", c))
	}
	response, err := s.ask(request)
	if err != nil {
		return s.gap(request, fmt.Sprintf("moto gave no answer to %s: %v", c, err))
	}
	if lack := lacking(response); lack != "" {
		return s.gap(request, fmt.Sprintf("moto %s %s", lack, c))
	}
	response.Rules = []record.Rule{s.rule}
	return response
}

func (s *Simulator) ask(request backend.Request) (backend.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), answerWithin)
	defer cancel()
	target := *request.URL
	target.Scheme = "http"
	// moto's own control pages are no part of AWS.
	if strings.HasPrefix(strings.TrimLeft(target.Path, "/"), "moto-api") {
		return backend.Response{}, errors.New("that is its control interface")
	}
	forward, err := http.NewRequestWithContext(ctx, request.Method, target.String(), bytes.NewReader(request.Body))
	if err != nil {
		return backend.Response{}, err
	}
	for name, values := range request.Header {
		if name != "Expect" && name != "Accept-Encoding" {
			forward.Header[name] = values
		}
	}
	answer, err := s.transport.RoundTrip(forward)
	if err != nil {
		return backend.Response{}, err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxResponse+1))
	if len(body) > maxResponse {
		err = fmt.Errorf("the answer is larger than %d MB", maxResponse>>20)
	}
	// moto closes each connection. Passing that on would cost the provider a TLS handshake for each request.
	answer.Header.Del("Connection")
	return backend.Response{Status: answer.StatusCode, Header: answer.Header, Body: body}, err
}

// lacking says how an answer is moto's own failing rather than one that AWS
// might give, or returns "". Left alone, a 500 would be retried for minutes and
// a 404 page read as a deleted object.
func lacking(response backend.Response) string {
	if response.Status < http.StatusBadRequest {
		return ""
	}
	body := strings.ToLower(string(response.Body))
	page := strings.HasPrefix(body, "<!doctype html") && !strings.Contains(body, "<error")
	switch {
	case strings.Contains(body, "not yet implemented"), strings.Contains(body, "not been implemented"),
		strings.Contains(body, "not implemented"), response.Status == http.StatusNotImplemented,
		page && response.Status < http.StatusInternalServerError:
		return "does not implement"
	case response.Status >= http.StatusInternalServerError:
		return "does not implement, or fails at,"
	}
	return ""
}

func (s *Simulator) gap(request backend.Request, reason string) backend.Response {
	response := s.Refuse(request, scenario.Refusal{Status: http.StatusBadRequest, Code: "NotSimulated", Message: reason})
	response.Gap, response.Rules = reason, []record.Rule{s.rule}
	return response
}
