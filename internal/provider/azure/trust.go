package azure

import (
	_ "embed" // the table of trust
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
)

//go:embed trust.tsv
var trustTable string

// Trust says how far a run can be trusted: for each of Azure's types that make up a resource, whether it was seen in real traffic,
// and its score there. It is "" for a run that wrote nothing to the simulated Azure.
func Trust(run record.Run, resourceType string) string {
	var sentences []string
	for _, written := range writtenTypes(run, resourceType) {
		sentences = append(sentences, trustIn(written))
	}
	return strings.Join(sentences, " ")
}

func trustIn(azureType string) string {
	var taught, objects, whole, fields, right int
	_, row, _ := strings.Cut(trustTable, "\n"+strings.ToLower(azureType)+"\t")
	_, _ = fmt.Sscan(row, &taught, &objects, &whole, &fields, &right) // A type with no row has none of them.
	text := azureType + " was learned from " + english.Plural(taught, "recording", "") + " of the real Azure"
	switch {
	case taught+objects == 0:
		return azureType + " was never seen in real traffic."
	case objects == 0:
		return text + ", and has no score."
	case fields == 0:
		return fmt.Sprintf("%s; in others, %d of %d objects are wholly right.", text, whole, objects)
	}
	return fmt.Sprintf("%s; in others, %d%% of the fields that Azure adds or changes are right, and %d of %d objects wholly.",
		text, 100*right/fields, whole, objects)
}

// writtenTypes returns the types of what a run wrote at or below a resource's id. If there is none, as after a failed
// creation, it returns that of the last write.
func writtenTypes(run record.Run, resourceType string) (types []string) {
	var ids, last []string
	for _, step := range run.Steps {
		state, _ := step.ReadState() // A state that cannot be read has no ids.
		for _, resource := range state.Resources {
			for _, instance := range resource.Instances {
				if id := gjson.GetBytes(instance.Attributes, "id").Str; resource.Type == resourceType && id != "" {
					ids = append(ids, strings.ToLower(id)+"/")
				}
			}
		}
		for _, e := range step.Traffic {
			u, err := url.Parse(e.URL)
			if err != nil || u.Hostname() != managementHost || e.Method != http.MethodPut && e.Method != http.MethodPatch {
				continue
			}
			last = []string{typeOf(pathOf(u))}
			below := func(id string) bool { return strings.HasPrefix(strings.ToLower(pathOf(u))+"/", id) }
			if slices.ContainsFunc(ids, below) && !slices.Contains(types, last[0]) {
				types = append(types, last[0])
			}
		}
	}
	if types == nil {
		return last
	}
	return types[:min(len(types), 3)]
}
