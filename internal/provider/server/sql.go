package server

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

// maxMessage bounds one message of either side. From a longer one on, the connection is passed on unrecorded.
const maxMessage = 1 << 20

// recordSQL returns the readers of a Postgres connection's two directions. Together they record each statement with its rows or its error.
func (r *running) recordSQL(asked, answered io.Reader) (readAsked, readAnswered func()) {
	// There is an entry for each turn, which the server ends by saying that it is ready. One that runs nothing is empty.
	turns := make(chan string, 1024)
	readAsked = func() {
		defer close(turns)
		readStatements(asked, func(statement string) {
			select {
			case turns <- statement:
			case <-r.ctx.Done():
			}
		})
	}
	return readAsked, func() {
		readResults(answered, func(response backend.Response) { r.recordStatement(<-turns, response) })
	}
}

func readStatements(from io.Reader, turn func(statement string)) {
	client := pgproto3.NewBackend(from, io.Discard)
	client.SetMaxBodyLen(maxMessage)
	message, err := client.ReceiveStartupMessage()
	parsed, bound := "", ""
	for ; err == nil; message, err = client.Receive() {
		switch message := message.(type) {
		case *pgproto3.StartupMessage:
			turn("")
		case *pgproto3.Query:
			turn(message.String)
		case *pgproto3.Parse:
			parsed = message.Query
		case *pgproto3.Bind:
			bound = parsed + "\n-- " + row(message.Parameters)
		case *pgproto3.Sync:
			turn(bound)
			bound = ""
		}
	}
}

func readResults(from io.Reader, turn func(backend.Response)) {
	server := pgproto3.NewFrontend(from, io.Discard)
	server.SetMaxBodyLen(maxMessage)
	response := backend.Response{Status: http.StatusOK}
	for message, err := server.Receive(); err == nil; message, err = server.Receive() {
		switch message := message.(type) {
		case *pgproto3.DataRow:
			if len(response.Body) < maxMessage {
				response.Body = append(response.Body, row(message.Values)+"\n"...)
			}
		case *pgproto3.ErrorResponse:
			response = backend.Response{Status: http.StatusBadRequest, Body: []byte(message.Message)}
		case *pgproto3.ReadyForQuery:
			turn(response)
			response = backend.Response{Status: http.StatusOK}
		}
	}
}

func row(values [][]byte) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = strings.ToValidUTF8(strings.ReplaceAll(string(value), "\x00", ""), "")
	}
	return strings.Join(texts, " | ")
}

// recordStatement records a query as a GET and any other statement as a POST, each named by its first words.
func (r *running) recordStatement(statement string, response backend.Response) {
	words := strings.Fields(statement)
	if len(words) == 0 {
		return
	}
	target := &url.URL{Scheme: provider.Postgres, Host: "127.0.0.1", Path: "/" + strings.Join(words[:min(len(words), 2)], "_")}
	request := backend.Request{Method: http.MethodPost, URL: target, Body: []byte(strings.TrimSpace(statement))}
	if slices.Contains([]string{"select", "show", "with"}, strings.ToLower(words[0])) {
		request.Method, target.Path = http.MethodGet, "/"+words[0]
	}
	r.record(string(request.Body), request, response)
}
