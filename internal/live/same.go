package live

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// sameReproduction reports why the files that ran are no evidence about the
// scenario's. A real account needs other names and its own provider settings, so
// values may differ, but for those that the symptom names.
func sameReproduction(want, got map[string]string, symptom scenario.Symptom) error {
	for name := range got {
		if name != scenario.VersionsFile && scenario.CheckPath(name) != nil {
			return fmt.Errorf("it has a file, %q, that a scenario cannot have", name)
		}
	}
	wanted, err := outline(want, symptom)
	if err != nil {
		return err
	}
	ran, err := outline(got, symptom)
	if err != nil {
		// The parser's words may quote a secret.
		return errors.New("its configuration does not parse")
	}
	places := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(ran))
	slices.Sort(places)
	for _, place := range places {
		if !slices.Equal(wanted[place], ran[place]) {
			return fmt.Errorf("its configuration differs from the scenario's at %.200s: edit the scenario instead, and export that", place)
		}
	}
	return nil
}

// outline lists every block and argument, with the value where it matters.
func outline(files map[string]string, symptom scenario.Symptom) (map[string][]string, error) {
	config, err := hcledit.ParseFiles(files)
	if err != nil {
		return nil, err
	}
	places := map[string][]string{}
	for _, top := range config.Body {
		if top.Type() == "" {
			continue
		}
		places[top.Address()] = []string{""}
		for _, p := range top.Inside() {
			value := ""
			if top.Type() == symptom.ResourceType() && symptom.Names(p.Path) {
				value = strings.Join(strings.Fields(config.Inline(p.Node.Expr)), "")
			}
			place := top.Address() + "." + p.Path
			places[place] = append(places[place], value)
		}
	}
	return places, nil
}
