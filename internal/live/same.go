package live

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// sameReproduction returns an error if the files that ran differ too much from the scenario's to count as evidence. A real account needs
// other names and its own provider settings, so values may differ, except those that the symptom names.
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
	if places := hcledit.Differences(wanted, ran); len(places) > 0 {
		return fmt.Errorf("its configuration differs from the scenario's at %.200s: edit the scenario instead, and export that", places[0])
	}
	return nil
}

// outline lists every resource's arguments and nested blocks. It includes the values only of those that the symptom names.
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
