package probe

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// statedDefault matches a whole sentence, since one that goes on gives a condition.
var statedDefault = regexp.MustCompile("(?:^|[.?)] )(?:Defaults to|Default value is|The default(?: value)? is) " +
	"`([^`]+)`\\.?(?: [A-Z]|\\s*$)")

// suspectDefault holds that leaving an argument out does what its documentation says. It suspects only a value that the provider
// itself sends in its place: where it sends none, the default is the cloud's.
func (p *prober) suspectDefault(ctx context.Context, t trial) ([]suspicion, error) {
	a, _ := p.argument(t.path)
	m := statedDefault.FindStringSubmatch(a.doc)
	if t.shape != omit || m == nil || a.Attribute == nil || a.Attribute.Deprecated || !a.valueType().IsPrimitiveType() {
		return nil, nil
	}
	stated, inState := fit(hcledit.Quote(m[1]), a), strings.ReplaceAll(t.path, ".", ".0.")
	seen := p.stateValue(t.Run, inState)
	if stated == "" || seen == "" || strings.EqualFold(seen, stated) {
		return nil, nil
	}
	file, _ := hcledit.ParseFiles(t.sc.Steps[0].Files)
	control, err := p.Judge(ctx, t.base.with(p.setTo(file, t.path, stated)), t.release, 1)
	if err != nil || !control.Run.Through() || p.stateValue(control.Run, inState) != stated {
		return nil, err
	}
	sentOther := slices.ContainsFunc(record.SentDiff(control.Run.Steps[0], t.Run.Steps[0]), func(d record.Difference) bool {
		return slices.ContainsFunc(d.Fields, func(c record.FieldChange) bool { return c.Before != "" && c.After != "" })
	})
	if !sentOther {
		return nil, nil
	}
	s := suspicion{certain: true, byDefault: seen, symptom: scenario.Symptom{Kind: scenario.WrongValue, Attributes: t.paths()}}
	s.symptom.Assertion = fmt.Sprintf("%s%s == %s", p.address, traversal(inState), stated)
	s.tells = fmt.Sprintf("sends %s; the documentation of %s says that it defaults to %s", seen, t.release, stated)
	return []suspicion{s}, nil
}

// stateValue returns the JSON at a path of the resource after a run's first step, or "" for none.
func (p *prober) stateValue(run record.Run, path string) string {
	state, _ := run.Steps[0].ReadState()
	if instances := state.Instances(p.address); len(instances) == 1 {
		if value := gjson.GetBytes(instances[0].Attributes, path); value.Type != gjson.Null {
			return value.Raw
		}
	}
	return ""
}

// tellsOfDefault reports whether a sentence on the argument speaks of its default, or of the value that it got for one.
func (s story) tellsOfDefault(a argument, seen string) bool {
	return !s.Steps.Edited && slices.ContainsFunc(s.Prose, func(sentence string) bool {
		said := stems(sentence)
		return share(stems(a.name()), said) == 1 && (slices.Contains(said, "default") || share(stems(seen), said) == 1)
	})
}
