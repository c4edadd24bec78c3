package google

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/google/discovery"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// revision is raised when a change to this package's Go code changes answers, so that stored runs are made again.
const revision = "1"

var env = []string{
	"GOOGLE_OAUTH_ACCESS_TOKEN=simulated", "GOOGLE_PROJECT=my-project-name", "GOOGLE_REGION=us-central1", "GOOGLE_ZONE=us-central1-a",
}

// Service gives each run an empty cloud.
type Service struct{}

// Open implements backend.Service.
func (Service) Open(_ context.Context, _ backend.Machine, sc scenario.Scenario) (backend.Backend, error) {
	book, err := Rules()
	if err != nil {
		return nil, err
	}
	return backend.OpenCloud(New(book), env, sc)
}

// Fresh implements backend.Service. While the operator's rules cannot be read, no run is fresh.
func (Service) Fresh(run record.Run) bool {
	book, err := Rules()
	today := genericRule(book)
	return err == nil && run.Evidence == record.Simulated &&
		!slices.ContainsFunc(run.Rules(), func(used record.Rule) bool { return used.Name == today.Name && used != today })
}

// genericRule stands for the core. Its digest covers the table and every rule.
func genericRule(book rulebook.Book) record.Rule {
	all := []string{revision, discovery.Digest()}
	for _, rule := range book {
		all = append(all, rule.Digest)
	}
	return record.Rule{Name: "generic google", Digest: backend.Digest([]byte(strings.Join(all, " "))), Source: "Google's published API"}
}

// Change edits or deletes the object with an id from the state, as somebody in the console would. No rule applies.
func (s *Simulator) Change(stateID string, change scenario.CloudChange) error {
	ids := slices.DeleteFunc(tree.Keys(s.objects), func(id string) bool { return s.objects[id] == nil || !strings.HasSuffix(id, "/"+stateID) })
	if len(ids) != 1 {
		return fmt.Errorf("%s is no object of its own in the simulated cloud (its id is %q); change the resource that holds it",
			change.Address, stateID)
	}
	if change.Delete {
		s.remove(ids[0])
		return nil
	}
	text, err := json.Marshal(s.objects[ids[0]])
	if err == nil {
		text, err = backend.SetPaths(text, change.Set)
	}
	if err != nil {
		return fmt.Errorf("changing %s: %w", change.Address, err)
	}
	s.objects[ids[0]] = tree.CloneObject(tree.Decode(text))
	return nil
}
