// Package learn holds the simulated Azure to recordings of the real one. It reads them, scores the simulator's
// answers, and writes rules for what it gets wrong.
package learn

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const management = "https://management.azure.com"

// ErrNoTraffic is the error for a file in none of the known formats.
var ErrNoTraffic = errors.New("it has no requests: give a TF_LOG=DEBUG log of azurerm, a VCR cassette, a HAR file, " +
	"a recording of an Azure SDK's tests, or an example from Azure's API specifications")

// Recording is one file of traffic, replayed.
type Recording struct {
	// Source is what a learned rule says that it was seen in.
	Source  string
	Samples []azure.Sample
	Replies []azure.Reply
}

// Replay sends a recording's requests to a simulator with these rules.
func Replay(book rulebook.Book, source string, traffic []record.Exchange) Recording {
	samples, replies := azure.Replay(book, traffic)
	return Recording{Source: source, Samples: samples, Replies: replies}
}

// Scored returns the writes that Azure took, of the types that count.
func (r Recording) Scored() []azure.Sample {
	return slices.DeleteFunc(slices.Clone(r.Samples), func(s azure.Sample) bool { return s.Refused != 0 || !Counts(s.Type) })
}

// Read returns the traffic in a file of any of the formats that ErrNoTraffic names.
func Read(data []byte) (traffic []record.Exchange, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	switch {
	case json.Valid(data):
		traffic = fromJSON(gjson.ParseBytes(data))
	case bytes.Contains(data[:min(len(data), 100)], []byte("interactions:")):
		traffic, err = fromCassette(data)
	default:
		traffic = tfoutput.Traffic(thread.Clean(string(data))) // A log may hold a binary body, and is still read.
	}
	if err == nil && len(traffic) == 0 {
		err = ErrNoTraffic
	}
	return traffic, err
}

// layouts say where each format of JSON keeps its exchanges, and the five parts of one.
var layouts = []struct{ list, method, url, request, status, response string }{
	{"Entries", "RequestMethod", "RequestUri", "RequestBody", "StatusCode", "ResponseBody"},
	{"log.entries", "request.method", "request.url", "request.postData.text", "response.status", "response.content.text"},
}

func fromJSON(file gjson.Result) (traffic []record.Exchange) {
	for _, l := range layouts {
		for _, entry := range file.Get(l.list).Array() {
			address := entry.Get(l.url).String()
			if strings.HasPrefix(address, "/") {
				address = management + address
			}
			traffic = append(traffic, record.Exchange{
				Method: entry.Get(l.method).String(), URL: address, Request: entry.Get(l.request).String(),
				Status: int(entry.Get(l.status).Int()), Response: entry.Get(l.response).String(),
			})
		}
	}
	return append(traffic, fromExample(file)...)
}

// fromExample reads an example of a PUT. It names neither method nor path, so the answer's id stands for the path.
func fromExample(file gjson.Result) []record.Exchange {
	answer := cmp.Or(file.Get("responses.200.body").Raw, file.Get("responses.201.body").Raw)
	parameters := file.Get("parameters.@values").Array()
	body := slices.IndexFunc(parameters, gjson.Result.IsObject)
	id := gjson.Get(answer, "id").Str
	if body < 0 || !strings.HasPrefix(id, "/") || !file.Get("responses.201").Exists() {
		return nil
	}
	address := management + id + "?api-version=" + file.Get("parameters.api-version").Str
	return []record.Exchange{{Method: http.MethodPut, URL: address, Request: parameters[body].Raw, Status: http.StatusOK, Response: answer}}
}

// fromCassette reads the cassettes of VCR.py and go-vcr, which differ in how they write a body and a status.
func fromCassette(data []byte) (traffic []record.Exchange, err error) {
	var cassette struct {
		Interactions []struct {
			Request struct {
				Method, URI, URL string
				Body             any
			}
			Response struct {
				Code         int
				Status, Body any
			}
		}
	}
	if err := yaml.Unmarshal(data, &cassette); err != nil {
		return nil, fmt.Errorf("reading it as a cassette: %w", err)
	}
	for _, i := range cassette.Interactions {
		request, _ := i.Request.Body.(string)
		response, _ := inside(i.Response.Body, "string").(string)
		status, _ := inside(i.Response.Status, "code").(int)
		traffic = append(traffic, record.Exchange{
			Method: i.Request.Method, URL: cmp.Or(i.Request.URI, i.Request.URL), Request: request,
			Status: cmp.Or(i.Response.Code, status), Response: response,
		})
	}
	return traffic, nil
}

// inside returns an object's field, or the value itself if it is no object.
func inside(value any, name string) any {
	if fields, isObject := value.(map[string]any); isObject {
		return fields[name]
	}
	return value
}
