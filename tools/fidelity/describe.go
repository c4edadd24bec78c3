package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// specification is what is read of one OpenAPI 2 file.
type specification struct {
	Info  struct{ Version string }
	Paths map[string]struct {
		Put struct{ Parameters []schema }
	}
	Definitions, Parameters map[string]schema
}

// schema is a type, or a parameter with a type.
type schema struct {
	Ref           string `json:"$ref"`
	AllOf         []schema
	Properties    map[string]schema
	Items, Schema *schema
	ReadOnly      bool
	Default       any
	Enum          []any
	Secret        bool     `json:"x-ms-secret"`
	Mutability    []string `json:"x-ms-mutability"`
}

// description gathers one resource type's facts, as HCL by path.
type description struct {
	version, file  string
	body           schema
	adds, rewrites map[string]string
	fixed          []string
}

// library reads each file once. One that cannot be read describes nothing.
type library map[string]*specification

func (l library) open(file string) *specification {
	if l[file] == nil {
		l[file] = &specification{}
		data, _ := os.ReadFile(file)
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), l[file])
	}
	return l[file]
}

// resolve follows a reference, and returns its target with the file that holds it.
func (l library) resolve(file, ref string) (string, schema) {
	other, pointer, _ := strings.Cut(ref, "#")
	if other != "" {
		file = filepath.Join(filepath.Dir(file), other)
	}
	if name, isParameter := strings.CutPrefix(pointer, "/parameters/"); isParameter {
		return file, l.open(file).Parameters[name]
	}
	return file, l.open(file).Definitions[strings.TrimPrefix(pointer, "/definitions/")]
}

var (
	stableFile = regexp.MustCompile(`/resource-manager/.*/stable/[^/]+/[^/]+\.json$`)
	parameter  = regexp.MustCompile(`\{[^}]*\}`)
	plainName  = regexp.MustCompile(`^\w+$`)
)

// describe returns, by namespace, a rule for each type from its newest stable description.
func describe(folder string) (map[string]string, error) {
	l, types := library{}, map[string]*description{}
	err := filepath.WalkDir(folder, func(file string, _ fs.DirEntry, err error) error {
		if stableFile.MatchString(filepath.ToSlash(file)) {
			l.collect(file, types)
		}
		return err
	})
	if err == nil && len(types) == 0 {
		err = fmt.Errorf("%s describes no resource: give a checkout of Azure/azure-rest-api-specs", folder)
	}
	namespaces := map[string]string{}
	for _, pattern := range slices.Sorted(maps.Keys(types)) {
		d := types[pattern]
		d.read(l, d.file, d.body, "", nil)
		if namespace, _, _ := strings.Cut(pattern, "/"); len(d.adds)+len(d.rewrites)+len(d.fixed) > 0 {
			namespaces[namespace] += d.rule(pattern)
		}
	}
	return namespaces, err
}

// collect notes the body of each PUT in a file, unless a later version of it is known.
func (l library) collect(file string, types map[string]*description) {
	spec := l.open(file)
	for _, path := range slices.Sorted(maps.Keys(spec.Paths)) {
		namespace, segments := apitypes.Split(parameter.ReplaceAllString(path, "*"))
		pattern := namespace + "/" + strings.Join(segments, "/")
		older := types[pattern] == nil || types[pattern].version < spec.Info.Version
		if !older || !learn.Counts(pattern) || len(segments)%2 == 1 || strings.Contains(namespace, "*") {
			continue
		}
		for _, p := range spec.Paths[path].Put.Parameters {
			holder := file
			if p.Ref != "" {
				holder, p = l.resolve(file, p.Ref)
			}
			if p.Schema != nil {
				types[pattern] = &description{spec.Info.Version, holder, *p.Schema, map[string]string{}, map[string]string{}, nil}
			}
		}
	}
}

// maxDepth reaches properties.list[].properties.object.field.
const maxDepth = 5

// read gathers the facts about the value at a path. outer holds the references that led there.
func (d *description) read(l library, file string, s schema, path string, outer []string) {
	if s.ReadOnly || strings.Count(path, ".") > maxDepth || slices.Contains(outer, s.Ref) {
		return
	}
	d.note(s, strings.TrimPrefix(path, "."))
	if s.Ref != "" {
		holder, target := l.resolve(file, s.Ref)
		d.read(l, holder, target, path, append(slices.Clip(outer), s.Ref))
	}
	for _, base := range s.AllOf {
		d.read(l, file, base, path, outer)
	}
	if s.Items != nil {
		d.read(l, file, *s.Items, path+"[]", outer)
	}
	// Deep inside, a whole resource stands for a reference to one.
	if !strings.HasSuffix(path, "[]") && strings.Contains(path, ".properties.") && s.Properties["etag"].ReadOnly {
		return
	}
	for name, field := range s.Properties {
		if plainName.MatchString(name) {
			d.read(l, file, field, path+"."+name, outer)
		}
	}
}

func (d *description) note(s schema, path string) {
	if path == "" || strings.HasSuffix(path, "[]") || path == "location" || strings.HasPrefix(path, "identity.") {
		return
	}
	limited := len(s.Mutability) > 0
	switch {
	// Azure returns many a field that is described as unreadable, so only a secret counts.
	case s.Secret || limited && !slices.Contains(s.Mutability, "read") && learn.IsSecret(path):
		d.rewrites[path] = `"hidden"`
	case len(s.Enum) > 0 && d.rewrites[path] == "":
		d.rewrites[path] = tree.JSON(s.Enum)
	}
	if limited && slices.Contains(s.Mutability, "create") && !slices.Contains(s.Mutability, "update") && !strings.Contains(path, "[]") {
		d.fixed = append(d.fixed, path)
	}
	// Azure returns only about half of the declared defaults. The numbers, free texts and deep ones are the least reliable.
	_, isFlag := s.Default.(bool)
	if (isFlag || len(s.Enum) > 0 && s.Default != nil) && strings.Count(path, ".") == 1 && !strings.HasSuffix(path, "createMode") {
		d.adds[path] = tree.JSON(s.Default)
	}
}

func (d *description) rule(pattern string) string {
	text := fmt.Sprintf("rule \"described %s\" {\nsource = \"Azure's API specification, version %s\"\non = %[1]q\n", pattern, d.version)
	for _, effect := range []struct {
		name    string
		entries map[string]string
	}{{"adds", d.adds}, {"rewrites", d.rewrites}} {
		var lines string
		for _, path := range slices.Sorted(maps.Keys(effect.entries)) {
			lines += fmt.Sprintf("%q = %s\n", path, effect.entries[path])
		}
		if lines != "" {
			text += effect.name + " = {\n" + lines + "}\n"
		}
	}
	if slices.Sort(d.fixed); len(d.fixed) > 0 {
		text += "fixed = " + tree.JSON(slices.Compact(d.fixed)) + "\n"
	}
	return string(hclwrite.Format([]byte(text + "}\n\n")))
}
