package azure

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
)

// Sample is one recorded write, with what Azure and the simulator each made of it.
type Sample struct {
	ID, APIVersion string
	// Type is in lower case, such as microsoft.network/virtualnetworks/subnets.
	Type string
	// Sent is the object as the client has asked for it, with patches merged. Before is the same before this write, or nil.
	Sent, Before map[string]any
	// Earlier merges all that the client sent before this write. Azure may have kept any of it.
	Earlier map[string]any
	// Real is the first read after the write had finished, or else the write's own answer. In a refusal it is the error.
	Real map[string]any
	// Refused is the status with which Azure refused the write, or 0.
	Refused int
	// Answer is the simulator's read, or nil if it did not take the write. Scope is what `adds` and `rewrites` saw.
	Answer map[string]any
	Scope  rulebook.Scope
	// Decided holds the paths that each written rule has decided.
	Decided map[string][]string
	// Inline holds the children that the object lists within itself, by the list's name.
	Inline map[string][]Sample
}

// Reply is a recorded request other than a write, which a written rule answered.
type Reply struct {
	Rule         string
	Real, Answer backend.Response
}

type replay struct {
	*Simulator
	samples []Sample
	replies []Reply
	// These are keyed by ids in lower case. waiting holds the writes that have not been read yet.
	sent, earlier map[string]map[string]any
	waiting       map[string]Sample
	decided       map[string]map[string][]string
}

// Replay sends one recording's requests to Resource Manager to an empty tenant.
func Replay(book rulebook.Book, traffic []record.Exchange) ([]Sample, []Reply) {
	r := &replay{
		Simulator: New(book), sent: map[string]map[string]any{}, waiting: map[string]Sample{}, decided: map[string]map[string][]string{},
		earlier: map[string]map[string]any{},
	}
	r.watch = func(rule *rulebook.Rule, id, path string) {
		if paths := r.decided[strings.ToLower(id)]; paths != nil && !slices.Contains(paths[rule.Name], path) {
			paths[rule.Name] = append(paths[rule.Name], path)
		}
	}
	for _, e := range traffic {
		if u, err := url.Parse(e.URL); err == nil && managed(pathOf(u)) {
			r.play(backend.Request{Method: e.Method, URL: u, Header: http.Header{}, Body: []byte(e.Request)}, e)
		}
	}
	for _, key := range tree.Keys(r.waiting) {
		r.finish(key)
	}
	return r.samples, r.replies
}

func (r *replay) play(request backend.Request, e record.Exchange) {
	key, succeeded := strings.ToLower(pathOf(request.URL)), e.Status < http.StatusMultipleChoices
	_, written := r.sent[key]
	switch {
	case e.Method == http.MethodPut || e.Method == http.MethodPatch && written:
		r.write(key, request, e)
	case e.Method == http.MethodDelete && succeeded:
		r.finish(key)
		delete(r.sent, key)
		r.Answer(request)
	case e.Method == http.MethodGet && written:
		if s, waits := r.waiting[key]; waits && succeeded && settled(e.Response) != nil {
			r.waiting[key] = r.begin(request).sample(s, settled(e.Response))
			r.finish(key)
		}
	case e.Method == http.MethodGet || e.Method == http.MethodPost:
		if succeeded {
			r.ask(request, e)
		}
	}
}

func (r *replay) write(key string, request backend.Request, e record.Exchange) {
	c := r.begin(request)
	if tree.Object(c.body) == nil || isCollection(c.path) {
		return
	}
	s := Sample{ID: c.path, Type: strings.ToLower(typeOf(c.path)), Sent: tree.CloneObject(c.body), Before: r.sent[key]}
	if s.APIVersion = request.URL.Query().Get("api-version"); e.Method == http.MethodPatch {
		s.Sent = patched(tree.CloneObject(s.Before), tree.Object(c.body))
	}
	if e.Status >= http.StatusMultipleChoices {
		s.Refused, s.Real = e.Status, tree.CloneObject(tree.Decode([]byte(e.Response)))
		r.samples = append(r.samples, s)
		return
	}
	r.finish(key)
	// A recording seldom shows how its resource group, or another parent, came to be.
	for missing := c.missingAncestor(c.path); missing != "" && c.broken == nil; missing = c.missingAncestor(c.path) {
		c.write(missing, map[string]any{"location": cmp.Or(tree.Text(c.body, "location"), tree.Text(settled(e.Response), "location"))})
	}
	s.Decided, s.Earlier = map[string][]string{}, r.earlier[key]
	r.earlier[key] = tree.MergePatch(tree.CloneObject(s.Earlier), s.Sent)
	r.sent[key], r.decided[key] = s.Sent, s.Decided
	if r.Answer(request).Status < http.StatusMultipleChoices {
		s.Answer = map[string]any{}
	}
	r.waiting[key] = c.sample(s, settled(e.Response))
}

// sample completes a sample with Azure's read, which may be nil, and the simulator's at the same moment.
func (c *call) sample(s Sample, actual map[string]any) Sample {
	if s.Real = actual; actual == nil || s.Answer == nil || c.store.get(s.ID) == nil {
		return s
	}
	s.APIVersion, s.Scope, s.Answer = c.URL.Query().Get("api-version"), c.scope(s.ID, c.gather(s.ID)), c.view(s.ID)
	s.Inline = map[string][]Sample{}
	for list, value := range tree.Object(actual["properties"]) {
		items, _ := value.([]any)
		sent, _ := tree.Object(s.Sent["properties"])[list].([]any)
		for _, item := range items {
			id := s.ID + "/" + list + "/" + tree.Text(item, "name")
			i := slices.IndexFunc(sent, func(one any) bool { return tree.Text(one, "name") == tree.Text(item, "name") })
			if i >= 0 && c.store.get(id) != nil {
				child := Sample{ID: id, Type: strings.ToLower(typeOf(id)), Sent: tree.Object(sent[i]), Answer: map[string]any{}}
				s.Inline[list] = append(s.Inline[list], c.sample(child, tree.Object(item)))
			}
		}
	}
	return s
}

func (r *replay) finish(key string) {
	if s := r.waiting[key]; s.Real != nil {
		r.samples = append(r.samples, s)
	}
	delete(r.waiting, key)
}

// ask sends a request that is no write, and keeps both answers if a written rule for that very request gave the simulator's.
func (r *replay) ask(request backend.Request, e record.Exchange) {
	about := r.book.On(e.Method, subject(pathOf(request.URL)))
	if e.Method == http.MethodGet && len(about) == 0 {
		return
	}
	answer := r.Answer(request)
	for _, rule := range about {
		if slices.Contains(answer.Rules, rule.Rule) && e.Status == http.StatusOK {
			r.replies = append(r.replies, Reply{rule.Name, backend.Response{Status: e.Status, Body: []byte(e.Response)}, answer})
		}
	}
}

// settled returns the object in an answer, unless Azure is still at work on it.
func settled(answer string) map[string]any {
	object := tree.CloneObject(tree.Decode([]byte(answer)))
	state := tree.Text(object, "properties.provisioningState")
	if object["id"] == nil || state != "" && !strings.EqualFold(state, "Succeeded") {
		return nil
	}
	return object
}
