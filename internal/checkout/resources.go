package checkout

import (
	"context"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

const (
	// mostPerFile is the number of types past which a file is a list of them, such as a service's registration, and no type's code.
	mostPerFile = 3
	// mostSharing is the number of types past which a change to code that they share points to none of them.
	mostSharing = 12
)

// Layout says where the code of a provider's resource types lies. It is read from names and imports, so it is a
// guess: it decides what is tried first, and never a verdict. Some of its types may be data sources, or no types at all.
type Layout struct {
	// types holds the resource types that each Go file implements.
	types map[string][]string
	// folders holds, for each resource type, the folders of its files and of the packages that those import.
	folders map[string]map[string]bool
}

// Compiled reports whether a change to a file can change the provider's binary, leaving aside embedded files.
func Compiled(file string) bool {
	return path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go") || file == "go.mod"
}

// Layout reads the layout at a ref.
func (r Repository) Layout(ctx context.Context, ref, provider string) (Layout, error) {
	l := Layout{types: map[string][]string{}, folders: map[string]map[string]bool{}}
	manifest, _ := r.ReadFile(ctx, ref, "go.mod") // Without one, no import is followed.
	prefix := strings.TrimSuffix(scenario.ProviderName(provider), "-beta") + "_"
	quoted := regexp.MustCompile(`(?:"` + regexp.QuoteMeta(prefix) + `|ProviderTypeName \+ "_)([a-z0-9_]+)"`)
	own := func(name string) bool {
		return Compiled(name) && name != "go.mod" && !strings.HasPrefix(name, "vendor/")
	}
	err := r.Walk(ctx, ref, ".", own, func(name string, content []byte) error {
		types := typesIn(name, content, prefix, quoted)
		if l.types[name] = types; len(types) == 0 || len(types) > mostPerFile {
			return nil
		}
		folders := importedFolders(name, content, modfile.ModulePath(manifest))
		for _, resourceType := range types {
			if l.folders[resourceType] == nil {
				l.folders[resourceType] = map[string]bool{}
			}
			maps.Copy(l.folders[resourceType], folders)
		}
		return nil
	})
	return l, err
}

// typesIn returns the types that a file quotes. If it is named like resource_password.go or batch_account_resource.go, that type is first.
func typesIn(name string, content []byte, prefix string, quoted *regexp.Regexp) (types []string) {
	for _, m := range quoted.FindAllSubmatch(content, -1) {
		if resourceType := prefix + string(m[1]); !slices.Contains(types, resourceType) && len(types) <= mostPerFile {
			types = append(types, resourceType)
		}
	}
	base := strings.TrimSuffix(path.Base(name), ".go")
	bare := strings.TrimSuffix(strings.TrimPrefix(base, "resource_"), "_resource")
	if named := prefix + strings.TrimPrefix(bare, prefix); bare != base {
		others := slices.DeleteFunc(types, func(other string) bool { return other == named })
		return append([]string{named}, others[:min(len(others), mostPerFile-1)]...)
	}
	return types
}

func importedFolders(name string, content []byte, module string) map[string]bool {
	folders := map[string]bool{path.Dir(name): true}
	file, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly) // A broken file still gives what could be read.
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		if inside, ok := strings.CutPrefix(imported, module+"/"); ok {
			folders[inside] = true
		} else {
			folders["vendor/"+imported] = true
		}
	}
	return folders
}

// Implements reports whether a file is a resource type's own code.
func (l Layout) Implements(file, resourceType string) bool {
	return len(l.types[file]) <= mostPerFile && slices.Contains(l.types[file], resourceType)
}

// Serves reports whether a file is a resource type's own code, or a helper beside it or in a package that it imports.
func (l Layout) Serves(file, resourceType string) bool {
	return l.Implements(file, resourceType) || Compiled(file) && len(l.types[file]) == 0 && l.folders[resourceType][path.Dir(file)]
}

// Touched returns the resource types that changed files bear on: first those whose own code changed, in the order of the
// files, then those whose helpers did. shared counts the changed files that serve too many types to point to any.
func (l Layout) Touched(files []string) (types []string, shared int) {
	var helped []string
	all := slices.Sorted(maps.Keys(l.folders))
	for _, file := range slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !Compiled(file) }) {
		served := slices.DeleteFunc(slices.Clone(all), func(resourceType string) bool { return !l.Serves(file, resourceType) })
		switch {
		case len(served) == 0 || len(served) > mostSharing:
			shared++
		case len(l.types[file]) > 0:
			types = append(types, l.types[file]...)
		default:
			helped = append(helped, served...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(types, helped...), func(resourceType string) bool {
		again := seen[resourceType]
		seen[resourceType] = true
		return again
	}), shared
}
