package backend

import (
	"net/http"
	"sync"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
)

// A provider that reads one URL this often and this long, with no write between, waits for what a bare server never does.
const (
	patientReads = 8
	patience     = 90 * time.Second
)

// Log records the traffic of a real server, within the limits of one run. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	recorder recorder
	// quietSince is when the present command began, or last wrote.
	quietSince time.Time
}

// Admit returns the limit that a request runs into, or "".
func (l *Log) Admit(request Request) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if request.Method != http.MethodGet || l.quietSince.IsZero() {
		l.quietSince = time.Now()
	}
	if l.recorder.repeats[request.URL.String()] >= patientReads && time.Since(l.quietSince) > patience {
		return "the provider keeps waiting for something that this server never does by itself"
	}
	return l.recorder.admit(request)
}

// Add records an exchange.
func (l *Log) Add(request Request, response Response) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recorder.add(request, response)
}

// Traffic returns the exchanges since the last call.
func (l *Log) Traffic() []record.Exchange {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.quietSince = time.Time{}
	return l.recorder.take()
}
