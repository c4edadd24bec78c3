package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Fault is a diagnostic with the block and the argument that it is about.
type Fault struct {
	record.Diagnostic
	// Block is an address, and Path a dotted path in it. Either may be empty.
	Block, Path string
}

var (
	mention = regexp.MustCompile(`[a-z][a-z0-9_]*(?:\.\w+|\[\d+\])*`)
	indexes = regexp.MustCompile(`\.\d+\b|\[\d+\]`)
	// quoted finds one-word names, which count only after a quote, a bracket or a comma, or after "expected" or "Attribute" at the start.
	quoted = regexp.MustCompile("(?:[\"`'\\[,]|^expected |^Attribute )([a-z]+)\\b")
)

// Locate finds the block and argument that a diagnostic is about in the files that ran. It undoes a variant's renames.
func Locate(d record.Diagnostic, files map[string]string, renames []scenario.Rename) Fault {
	f := Fault{Diagnostic: d, Block: scenario.BlockAddress(d.Address)}
	file, err := hcledit.Parse(files[d.File])
	if err != nil {
		return f
	}
	p, found := file.At(d.Line)
	if !found {
		return f
	}
	f.Block, f.Path = p.Top.Address(), p.Path
	if p.Top.Name == "locals" {
		f.Block, f.Path = "local."+p.Path, ""
	}
	// A provider's error often points at the whole block, and names the argument only in its text.
	if p.Node.IsBlock() && !strings.HasPrefix(d.Summary, "Unsupported") {
		inside := p.Top.Inside()
		for _, name := range f.mentions() {
			if i := slices.IndexFunc(inside, func(q hcledit.Place) bool { return q.Path == name || q.Path == join(p.Path, name) }); i >= 0 {
				f.Path = inside[i].Path
				break
			}
		}
	}
	for _, r := range renames {
		if r.Resource == p.Top.Type() && r.From != "" && r.To == f.Path {
			f.Path = r.From
		}
	}
	return f
}

func (f Fault) text() string {
	return strings.TrimRight(strings.Join(strings.Fields(f.Summary+": "+f.Detail), " "), ":.")
}

// mentions returns the words of the diagnostic that may be paths, in order.
func (f Fault) mentions() []string {
	var setOff, names []string
	for _, text := range []string{f.Summary, f.Detail} {
		for _, m := range quoted.FindAllStringSubmatch(text, -1) {
			setOff = append(setOff, m[1])
		}
	}
	for _, name := range mention.FindAllString(f.text(), 200) {
		if strings.ContainsAny(name, "_.") || slices.Contains(setOff, name) {
			names = append(names, indexes.ReplaceAllString(name, ""))
		}
	}
	return names
}
