package probe

import (
	"cmp"
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// changes is what the source, the documentation and the schema say has changed in a resource since an earlier release.
// It decides only what is probed first, and with which values.
type changes struct {
	// weight is above zero for an argument that both releases have, and that may behave differently.
	weight map[string]float64
	// values holds, for each argument, those that only one release's documentation lists.
	values map[string][]string
	// tests are the acceptance tests' configurations whose resource the earlier release's tests do not have.
	tests []*hcledit.Node
}

// How much each sign of a change counts for an argument. A hunk's weight is shared among the arguments that it names.
const (
	describedOtherwise = 3
	inChangedLine      = 4
	nearChangedLine    = 1
	inHelper           = 0.4
	// identifies is for a name or a parent, which much code mentions and no update touches.
	identifies = 0.1
)

// changesSince compares the prober's release with that of an earlier prober of the same resource.
func (p *prober) changesSince(ctx context.Context, earlier *prober) changes {
	c := changes{weight: map[string]float64{}, values: map[string][]string{}}
	var shared []argument
	for _, a := range p.arguments {
		was, had := earlier.argument(a.path)
		if !had {
			continue
		}
		shared = append(shared, a)
		if a.doc != was.doc || !reflect.DeepEqual(a.Attribute, was.Attribute) {
			c.weight[a.path] += describedOtherwise
		}
		now, before := p.documentedValues(a), earlier.documentedValues(was)
		c.values[a.path] = slices.DeleteFunc(slices.Concat(now, before), func(v string) bool {
			return slices.Contains(now, v) && slices.Contains(before, v)
		})
	}
	own, helpers := p.Source(p.Report.Provider).Changes(ctx, scenario.ResourceType(p.address), earlier.release, p.release)
	c.weighHunks(own, shared, 1)
	c.weighHunks(helpers, shared, inHelper)
	for _, a := range shared {
		if a.Required() && a.forcesNew() {
			c.weight[a.path] *= identifies
		}
	}
	seen := map[string]bool{}
	for i, test := range slices.Concat(earlier.tests, p.tests) {
		text := p.subject(test).String()
		if i >= len(earlier.tests) && !seen[text] {
			c.tests = append(c.tests, test)
		}
		seen[text] = true
	}
	return c
}

func (c changes) weighHunks(hunks []string, arguments []argument, factor float64) {
	for _, hunk := range hunks {
		signs := map[string]float64{}
		for line := range strings.Lines(hunk) {
			sign, words := float64(nearChangedLine), namesInCode(line)
			if line[0] == '+' || line[0] == '-' {
				sign = inChangedLine
			}
			for _, a := range arguments {
				if slices.Contains(words, strings.ReplaceAll(a.name(), "_", "")) {
					signs[a.path] = max(signs[a.path], sign)
				}
			}
		}
		for path, sign := range signs {
			c.weight[path] += factor * sign / float64(len(signs))
		}
	}
}

// goName matches a quoted name, a part of a quoted path, or an identifier of several words. One bare word is too often something else.
var goName = regexp.MustCompile(`["\d.]([a-z][a-z0-9_]*)["]|"([a-z][a-z0-9_]*)\.|\b([A-Za-z][a-z0-9]*[A-Z]\w*)`)

// namesInCode returns the names in a line of Go in lower case and with no underscores, so that "subnet_id" meets SubnetID.
func namesInCode(line string) (names []string) {
	for _, m := range goName.FindAllStringSubmatch(line, -1) {
		names = append(names, strings.ToLower(strings.ReplaceAll(m[1]+m[2]+m[3], "_", "")))
	}
	return names
}

// rank puts the arguments that are likeliest to have changed first.
func (c changes) rank(arguments []argument) {
	slices.SortStableFunc(arguments, func(a, b argument) int { return cmp.Compare(c.weight[b.path], c.weight[a.path]) })
}
