package backend

import (
	"bytes"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/record"
)

// The limits of one run. The simulator lives outside the sandbox, so these are
// all that bounds its memory.
const (
	maxBody      = 8 << 20
	maxBytes     = 64 << 20
	maxExchanges = 10_000
	// maxRecorded is how much of one body is kept.
	maxRecorded = 128 << 10
	// maxRepeats is how often one command may read one URL with no write between.
	// Providers confirm a state up to some 30 times; more means that they wait
	// for something that the simulator will never do.
	maxRepeats = 200
)

type recorder struct {
	exchanges    []record.Exchange
	count, bytes int
	repeats      map[string]int
	// overflowed is set once the last exchange has been recorded.
	overflowed bool
}

func (r *recorder) full() bool { return r.count >= maxExchanges || r.bytes >= maxBytes }

// admit returns the limit that a request runs into, or "".
func (r *recorder) admit(request Request) string {
	switch {
	case r.full():
		return fmt.Sprintf("the run made more than %d requests or %d MB of traffic", maxExchanges, maxBytes>>20)
	case len(request.Body) > maxBody:
		return fmt.Sprintf("the request is larger than %d MB", maxBody>>20)
	case request.Method != http.MethodGet:
		clear(r.repeats)
		return ""
	}
	if r.repeats == nil {
		r.repeats = map[string]int{}
	}
	r.repeats[request.URL.String()]++
	if r.repeats[request.URL.String()] > maxRepeats {
		return "the provider keeps waiting for a state that the simulator never reaches"
	}
	return ""
}

func (r *recorder) add(request Request, response Response) {
	if r.overflowed {
		return
	}
	r.overflowed = r.full()
	url := request.URL.String()
	r.count++
	r.bytes += len(url) + len(request.Body) + len(response.Body)
	r.exchanges = append(r.exchanges, record.Exchange{
		Method: request.Method, URL: url, Request: printable(request.Body),
		Status: response.Status, Response: printable(response.Body),
		Rules: response.Rules, Gap: response.Gap,
	})
}

func (r *recorder) take() []record.Exchange {
	exchanges := r.exchanges
	r.exchanges = nil
	clear(r.repeats)
	return exchanges
}

func printable(body []byte) string {
	if !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 {
		return fmt.Sprintf("(%d bytes that are not text)", len(body))
	}
	if len(body) > maxRecorded {
		return fmt.Sprintf("%s… (%d bytes in all)", bytes.ToValidUTF8(body[:maxRecorded], nil), len(body))
	}
	return string(body)
}
