package runner

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// importAll imports the step's targets. One that the state already holds is
// forgotten first, so that a scenario can import what it has just created.
func (s *stepRun) importAll() error {
	state, err := s.state()
	if err != nil {
		return err
	}
	known := instances(state)
	for _, target := range s.step.Imports {
		id, err := resolveID(target.ID, known)
		if err != nil {
			return stopf("the id to import %s with: %v", target.Address, err)
		}
		if strings.ContainsRune(target.Address+id, 0) {
			return stopf("the address or id to import %q with holds a NUL byte", target.Address)
		}
		if known[target.Address] != nil {
			res, err := s.engine("state", "rm", "-no-color", "-backup=-", "--", target.Address)
			if err != nil {
				return err
			}
			if res.Code != 0 {
				return stopf("%s could not be removed from the state: %s", target.Address, tfoutput.FirstError(res.text()))
			}
		}
		started := time.Now()
		// Terraform's import has no -json, so its diagnostics are read from the text.
		res, err := s.engine("import", "-no-color", "--", target.Address, id)
		command := s.command(record.PhaseImport, res, "import", tfoutput.Printable(shellescape.QuoteCommand([]string{target.Address, id})))
		command.Duration = time.Since(started)
		if err := s.keep(command, err); err != nil {
			return err
		}
	}
	return nil
}

// instances returns the attributes of each instance in a state file, by address.
func instances(state []byte) map[string]json.RawMessage {
	file, _ := record.Step{State: state}.ReadState() // A state that cannot be read is treated as empty.
	known := map[string]json.RawMessage{}
	for _, resource := range file.Resources {
		address := strings.TrimPrefix(resource.Module+"."+resource.Address(), ".")
		for _, instance := range resource.Instances {
			switch key := instance.Key.(type) {
			case string:
				known[fmt.Sprintf("%s[%q]", address, key)] = instance.Attributes
			case json.Number:
				known[fmt.Sprintf("%s[%s]", address, key)] = instance.Attributes
			default:
				known[address] = instance.Attributes
			}
		}
	}
	return known
}

var reference = regexp.MustCompile(`\$\{[^{}]*\}`)

// maxID is far above any real id, and below what a command line can carry.
const maxID = 64 << 10

// resolveID replaces each ${type.name.attribute} in an id with its value in the
// state. Only references are read: this runs outside the sandbox.
func resolveID(id string, known map[string]json.RawMessage) (resolved string, err error) {
	size := len(id)
	resolved = reference.ReplaceAllStringFunc(id, func(match string) (value string) {
		if err == nil && size <= maxID {
			value, err = lookUp(strings.TrimSpace(match[2:len(match)-1]), known)
			size += len(value)
		}
		return value
	})
	if err == nil && size > maxID {
		err = fmt.Errorf("it is longer than %d bytes", maxID)
	}
	return resolved, err
}

// pathPart is one step into an object: .name, [0] or ["key"].
var pathPart = regexp.MustCompile(`\.([\w-]+)|\[(\d+)\]|\["([^"\\]*)"\]`)

// lookUp returns a number as it is written, so that none loses digits.
func lookUp(ref string, known map[string]json.RawMessage) (string, error) {
	for address, attributes := range known {
		rest, ok := strings.CutPrefix(ref, address)
		if !ok || !strings.HasPrefix(rest, ".") || pathPart.ReplaceAllString(rest, "") != "" {
			continue
		}
		value := gjson.ParseBytes(attributes)
		for _, part := range pathPart.FindAllStringSubmatch(rest, -1) {
			value = value.Get(gjson.Escape(part[1] + part[2] + part[3]))
		}
		if value.Type == gjson.String {
			return value.Str, nil
		}
		if value.Type == gjson.Number {
			return value.Raw, nil
		}
	}
	return "", fmt.Errorf("the state has no string or number at %s", ref)
}
