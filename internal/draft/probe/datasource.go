package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// withDataSource returns a copy of a configuration in which the data source of the same name reads the resource, or nil.
func (p *prober) withDataSource(file *hcledit.Node) *hcledit.Node {
	if p.data == nil {
		return nil
	}
	data := &hcledit.Node{Name: "data", Labels: slices.Clone(p.subject(file).Labels)}
	for _, name := range slices.Sorted(maps.Keys(p.data.Attributes)) {
		if _, shared := p.argument(name); p.data.Attributes[name].Required && shared {
			data.Set(name, p.address+"."+name)
		} else if p.data.Attributes[name].Required {
			data.Set(name, p.address+".id")
		}
	}
	for _, name := range []string{"arn", "name"} {
		if len(data.Body) == 0 && hcledit.Lookup(p.data, name).Settable() {
			data.Set(name, p.address+"."+name)
		}
	}
	if len(data.Body) == 0 {
		data.Set("id", p.address+".id")
	}
	data.Set("depends_on", "["+p.address+"]")
	file = file.Clone()
	file.Body = append(file.Body, data)
	return file
}

// suspectDataSource suspects that the data source leaves empty what the resource has read from the same object.
func (p *prober) suspectDataSource(t trial) []suspicion {
	if len(p.planned(t.Run, record.PhaseReplan).Paths) > 0 {
		return nil
	}
	path := strings.ReplaceAll(t.path, ".", "[0].")
	empty := func(address string) string {
		return fmt.Sprintf(`contains(["null", "\"\"", "[]", "{}", "0", "false"], jsonencode(try(%s.%s, null)))`, address, path)
	}
	top, _, _ := strings.Cut(t.path, ".")
	if field := hcledit.Lookup(p.data, top); field.Attribute == nil && field.Block == nil {
		return nil
	}
	symptom := scenario.Symptom{Kind: scenario.WrongValue, Attributes: []string{t.path}}
	symptom.Assertion = empty(p.address) + " || !" + empty("data."+p.address)
	return []suspicion{{symptom: symptom, tells: "gives an empty value, though the resource has one", certain: true}}
}
