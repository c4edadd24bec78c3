package azure

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Change edits or deletes the object with an id from the state, as somebody in
// the portal would. No rule applies: the object becomes just what is asked.
func (s *Simulator) Change(id string, change scenario.CloudChange) error {
	if u, err := url.Parse(id); err == nil && u.Host != "" {
		id = s.dataPlaneID(u)
	}
	body := s.store.get(id)
	if body == nil {
		return fmt.Errorf("%s is no object of its own in the simulated cloud (its id is %q); change the resource that holds it",
			change.Address, id)
	}
	if change.Delete {
		s.store.remove(id)
		return nil
	}
	text, err := json.Marshal(body)
	if err == nil {
		text, err = backend.SetPaths(text, change.Set)
	}
	if err != nil {
		return fmt.Errorf("changing %s: %w", change.Address, err)
	}
	s.store.put(id, tree.CloneObject(tree.Decode(text)))
	return nil
}

// dataPlaneID returns where the object with a URL for its id is stored.
func (s *Simulator) dataPlaneID(u *url.URL) string {
	host, segments := strings.ToLower(u.Hostname()), split(u.Path)
	name, rest, _ := strings.Cut(host, ".")
	switch {
	case strings.HasSuffix(host, vaultSuffix) && len(segments) >= 2:
		return s.store.named(vaultType, name) + vaultData + segments[0] + "/" + segments[1]
	case strings.HasSuffix(host, storageSuffix) && len(segments) >= 1:
		holder := s.store.named(accountType, name) + holders[strings.TrimSuffix(rest, storageSuffix)] + "/" + segments[0]
		return itemID(holder, segments[1:])
	}
	return pathOf(u)
}
