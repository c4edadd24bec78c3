// Package probe finds bugs by running. It starts from a configuration that is known to work, tries the
// shapes that provider bugs have on one argument, and looks at what the provider plans and sends.
package probe

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// prober tries the arguments of one resource on one version.
type prober struct {
	*lab.Bench
	release string
	// address is that of the resource under test in every configuration.
	address   string
	arguments []argument
	// data is the schema of the data source of the same name, or nil.
	data *tfjson.SchemaBlock
	// docs and tests are the configurations of the provider's documentation and of its acceptance tests.
	docs, tests []*hcledit.Node
	// own is the reporter's configuration, unless that was tried and does not run.
	own *hcledit.Node
	// until is the count of the bench's runs at which the budget is spent.
	until int

	mu sync.Mutex
	// working is the first configuration that ran through. Later arguments start from it.
	working *hcledit.Node
	tried   []string
}

// argument is a settable argument or nested block of the resource.
type argument struct {
	path string
	hcledit.Field
	// doc is what the documentation or the schema says of it.
	doc string
}

func (a argument) name() string { return a.path[strings.LastIndex(a.path, ".")+1:] }

func (a argument) forcesNew() bool { return strings.Contains(a.doc, "forces a new") }

func newProber(ctx context.Context, b *lab.Bench, address, release string, schemas *tfjson.ProviderSchema, budget int) *prober {
	p := &prober{Bench: b, release: release, address: address, until: b.Spent() + budget}
	source, resourceType := b.Source(b.Report.Provider), scenario.ResourceType(address)
	page := b.Page(ctx, b.Report.Provider, resourceType, release)
	p.arguments = argumentsOf(schemas.ResourceSchemas[resourceType].Block, "", page)
	if data := schemas.DataSourceSchemas[resourceType]; data != nil {
		p.data = data.Block
	}
	p.docs = focusAll(lab.Examples(page, resourceType), address)
	for _, file := range source.Tests(ctx, resourceType, release) {
		p.tests = append(p.tests, focusAll(testConfigs(file, resourceType), address)...)
	}
	return p
}

func focusAll(configs []string, address string) (examples []*hcledit.Node) {
	for _, config := range configs {
		if example := focus(config, address); example != nil {
			examples = append(examples, example)
		}
	}
	return examples
}

// maxDepth bounds the nesting that is probed. Some schemas hold themselves, many levels deep.
const maxDepth = 5

func argumentsOf(schema *tfjson.SchemaBlock, prefix, page string) (all []argument) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(schema.Attributes)), slices.Sorted(maps.Keys(schema.NestedBlocks))) {
		a := argument{path: prefix + name, Field: hcledit.Lookup(schema, name)}
		if !a.Settable() || a.path == "id" || a.path == "timeouts" || a.path == "tags_all" {
			continue
		}
		if a.doc = docLine(page, a.path); a.Attribute != nil {
			a.doc += " " + a.Attribute.Description
		}
		if all = append(all, a); a.Block != nil && strings.Count(a.path, ".") < maxDepth-1 {
			all = append(all, argumentsOf(a.Block.Block, a.path+".", page)...)
		}
	}
	return all
}

// docLine returns the entry of an argument on its resource's page. A nested one is looked for below its block's heading.
func docLine(page, path string) string {
	names := strings.Split(path, ".")
	if len(names) > 1 {
		if at := strings.LastIndex(page, "`"+names[len(names)-2]+"` block supports"); at >= 0 {
			page = page[at:]
		}
	}
	_, rest, _ := strings.Cut(page, " `"+names[len(names)-1]+"` - ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// focus keeps of a configuration its first resource of the address's type, under that address, and what that needs. It may return nil.
func focus(config, address string) *hcledit.Node {
	file, err := hcledit.Parse(config)
	if err != nil {
		return nil
	}
	resourceType, label, _ := strings.Cut(address, ".")
	subject := cmp.Or(file.Find(address), file.Find(resourceType+".test"))
	for _, top := range file.OfType(resourceType) {
		if subject == nil && top.Name == "resource" {
			subject = top
		}
	}
	if subject == nil || subject.Child("count") != nil || subject.Child("for_each") != nil {
		return nil
	}
	needed := file.Needs(subject.Address())
	unneeded := map[string]bool{}
	for _, other := range file.Addresses() {
		unneeded[other] = !needed[other]
	}
	file.Drop(unneeded)
	subject.Labels[1] = label
	subject.Delete("lifecycle")
	return file
}

func (p *prober) spent() bool { return p.Spent() >= p.until }

func (p *prober) subject(file *hcledit.Node) *hcledit.Node { return file.Find(p.address) }

func (p *prober) argument(path string) (argument, bool) {
	if i := slices.IndexFunc(p.arguments, func(a argument) bool { return a.path == path }); i >= 0 {
		return p.arguments[i], true
	}
	return argument{}, false
}

func (p *prober) note(what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.tried, what) {
		p.tried = append(p.tried, what)
	}
}
