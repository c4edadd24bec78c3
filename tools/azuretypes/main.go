// Command azuretypes writes the table of package apitypes from two Go modules.
// HashiCorp's SDK is current and has the exact status codes; Microsoft's is
// older and says which fields are read-only.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
)

const (
	microsoftSDK = "github.com/Azure/azure-sdk-for-go@v68.0.0+incompatible"
	hashicorpSDK = "github.com/hashicorp/go-azure-sdk/resource-manager@v0.20260811.1225050"
)

// call is one method of one SDK client.
type call struct {
	method, path, version string
	codes                 []int
	long, paged           bool
	answer                *shape
	// sent is the body of a PUT, where its type tells what is writable.
	sent *shape
}

// entry gathers the calls of one operation.
type entry struct {
	namespace string
	operation apitypes.Operation
	byVersion map[string]call
	answer    *shape
	sent      *shape
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate OUTPUT.json.gz")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(output string) error {
	entries := map[string]*entry{}
	for _, sdk := range []struct {
		module string
		read   func(root string, add func(call)) error
	}{{microsoftSDK, readMicrosoft}, {hashicorpSDK, readHashiCorp}} {
		root, err := download(sdk.module)
		if err != nil {
			return err
		}
		if err := sdk.read(root, func(c call) { add(entries, c) }); err != nil {
			return fmt.Errorf("reading %s: %w", sdk.module, err)
		}
	}
	for key, put := range entries {
		if get := entries[strings.TrimSuffix(key, "PUT")+"GET"]; get != nil {
			markWritable(get.answer, put.sent)
		}
	}
	habits := countHabits(entries)
	table := map[string][]apitypes.Operation{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		e := entries[key]
		table[e.namespace] = append(table[e.namespace], e.finish(habits))
	}
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is valid
	if err := json.NewEncoder(zipped).Encode(table); err != nil {
		return err
	}
	if err := zipped.Close(); err != nil {
		return err
	}
	log.Printf("%d operations in %d namespaces, %d bytes", len(entries), len(table), out.Len())
	return os.WriteFile(output, out.Bytes(), 0o644)
}

func download(module string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // outside our module, whose go.sum is to stay as it is
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w: %s", module, err, text)
	}
	var info struct{ Dir string }
	err = json.Unmarshal(text, &info)
	return info.Dir, err
}

func add(entries map[string]*entry, c call) {
	namespace, segments := apitypes.Split(c.path)
	if c.method == "" || len(segments) == 0 || len(c.codes) == 0 || segments[0] == "*" ||
		slices.Contains(segments[:len(segments)-1], "providers") {
		return
	}
	path := strings.Join(segments, "/")
	key := namespace + " " + path + " " + c.method
	e := entries[key]
	if e == nil {
		e = &entry{namespace: namespace, operation: apitypes.Operation{Method: c.method, Path: path}, byVersion: map[string]call{}}
		entries[key] = e
	}
	if c.method == "GET" || c.method == "POST" {
		e.answer = merge(e.answer, c.answer)
		e.operation.Answer = answerForm(c)
	}
	e.sent = merge(e.sent, c.sent)
	c.answer, c.sent = nil, nil
	e.byVersion[c.version] = c
}

func answerForm(c call) string {
	switch {
	case c.paged:
		return "list"
	case c.answer == nil:
		return ""
	case c.answer.kind == text && c.method == http.MethodPost:
		return "text"
	case c.answer.kind == list:
		return "array"
	case c.answer.fields["value"] != nil && c.answer.fields["value"].kind == list && c.answer.fields["properties"] == nil:
		return "list"
	}
	return ""
}

func (e *entry) finish(habits habits) apitypes.Operation {
	op := e.operation
	for _, version := range slices.Sorted(maps.Keys(e.byVersion)) {
		c := e.byVersion[version]
		slices.Sort(c.codes)
		i := slices.IndexFunc(op.Variants, func(v *apitypes.Variant) bool {
			return v.LongRunning == c.long && slices.Equal(v.Codes, c.codes)
		})
		if i < 0 {
			i = len(op.Variants)
			op.Variants = append(op.Variants, &apitypes.Variant{Codes: c.codes, LongRunning: c.long})
		}
		op.Variants[i].Versions = append(op.Variants[i].Versions, version)
	}
	if e.answer != nil && op.Answer == "" {
		op.Fields = habits.template(e.answer, op.Method == http.MethodPost, op.Method == http.MethodPost, 0)
	}
	return op
}
