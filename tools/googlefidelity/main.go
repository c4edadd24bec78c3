// Command googlefidelity measures the simulated Google Cloud against the files named _http.log below a folder, as
// Config Connector keeps them. docs/google.md has the method.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/google"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
)

// result is the score of the objects that the simulator could make and read. lost counts the others.
type result struct {
	learn.Score
	lost int
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name one folder; see docs/google.md")
	}
	book, err := google.Rules()
	if err != nil {
		log.Fatal(err)
	}
	var r result
	files := 0
	err = filepath.WalkDir(os.Args[1], func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "_http.log" {
			return err
		}
		text, err := os.ReadFile(name)
		files++
		r.replay(book, parse(string(text)))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d logs; %d objects could not be made or read; %s\n", files, r.lost, r.Score)
}

// replay sends a log's successful requests to an empty cloud, and scores the first read of each object that was created.
func (r *result) replay(book rulebook.Book, traffic []record.Exchange) {
	cloud, created := google.New(book), map[string]map[string]any{}
	for _, e := range traffic {
		u, err := url.Parse(e.URL)
		// The provider never asks for enumerations as numbers.
		if err != nil || e.Status >= http.StatusMultipleChoices || strings.Contains(e.URL, "enum-encoding") {
			continue
		}
		answer := cloud.Answer(backend.Request{Method: e.Method, URL: u, Header: http.Header{}, Body: []byte(e.Request)})
		if e.Method == http.MethodPost {
			created[u.Path] = tree.Object(tree.Decode([]byte(e.Request)))
		}
		collection := path.Dir(u.Path)
		sent, actual := created[collection], tree.Object(tree.Decode([]byte(e.Response)))
		if e.Method != http.MethodGet || sent == nil || actual == nil {
			continue
		}
		delete(created, collection)
		if answer.Status != http.StatusOK {
			r.lost++
			continue
		}
		r.Add(azure.Sample{Sent: unwrapped(sent, actual), Real: actual, Answer: tree.Object(tree.Decode(answer.Body))})
	}
}

// unwrapped returns the object in a request, which some APIs put into a field beside its name.
func unwrapped(sent, actual map[string]any) map[string]any {
	inner := sent
	for _, name := range tree.Keys(sent) {
		if actual[name] != nil {
			return sent
		}
		if object := tree.Object(sent[name]); object != nil {
			inner = object
		}
	}
	return inner
}
