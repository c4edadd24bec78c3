package main

import (
	"regexp"
	"slices"
	"strings"
)

type kind int

const (
	unknown kind = iota // a dictionary, free JSON, or a type that differs between versions
	object
	list
	text
	moment
	number
	boolean
)

// shape is the type of a JSON value. A list has its element's fields.
type shape struct {
	kind   kind
	fields map[string]*shape
	values []string // of an enumeration
	// marked is set where the source tells read-only fields from others.
	marked, readOnly bool
}

// merge joins two versions of a type. The later one's word on read-only holds.
func merge(into, from *shape) *shape {
	if from == nil {
		return into
	}
	if into == nil {
		return from
	}
	if into.kind != from.kind {
		if (into.kind != text && into.kind != moment) || (from.kind != text && from.kind != moment) {
			return &shape{marked: true}
		}
		into.kind = moment
	}
	if from.marked {
		into.marked, into.readOnly = true, from.readOnly
	}
	if from.values != nil {
		into.values = from.values
	}
	for name, field := range from.fields {
		if into.fields == nil {
			into.fields = map[string]*shape{}
		}
		into.fields[name] = merge(into.fields[name], field)
	}
	return into
}

// markWritable corrects an answer's type by what a client may send. Where the two
// are different types, the answer's calls every field read-only.
func markWritable(answer, sent *shape) {
	if answer == nil || sent == nil {
		return
	}
	for name, field := range sent.fields {
		if own := answer.fields[name]; own != nil && !field.readOnly {
			own.marked, own.readOnly = true, false
			markWritable(own, field)
		}
	}
}

// declarations are a generated package's types, read line by line: both SDKs
// are machine-written and regular, and far too large to type-check.
type declarations struct {
	structs map[string][]field
	enums   map[string][]string
	marked  bool
	// load reads the file that declares a type, where each has its own.
	load func(name string)
}

type field struct {
	name, goType   string
	readOnly, date bool
}

var constant = regexp.MustCompile(`^\t\w+\s+(\w+) = "(.*)"$`)

func newDeclarations(marked bool) *declarations {
	return &declarations{structs: map[string][]field{}, enums: map[string][]string{}, marked: marked}
}

func (d *declarations) scan(source string) {
	current, readOnly := "", false
	for line := range strings.SplitSeq(source, "\n") {
		switch {
		case strings.HasPrefix(line, "type ") && strings.HasSuffix(line, " struct {"):
			current = strings.Fields(line)[1]
			d.structs[current] = nil
		case line == "}":
			current = ""
		case strings.HasPrefix(line, "\t//"):
			readOnly = readOnly || strings.Contains(line, "READ-ONLY")
		case current != "":
			before, tag, _ := strings.Cut(line, "`json:\"")
			name, _, _ := strings.Cut(strings.ReplaceAll(tag, `"`, ","), ",")
			if words := strings.Fields(before); len(words) > 0 && name != "" && name != "-" {
				d.structs[current] = append(d.structs[current], field{name: name, goType: words[len(words)-1], readOnly: readOnly})
			}
			readOnly = false
		case strings.Contains(line, "dates.ParseAsFormat(o."):
			d.markDate(line)
		case strings.Contains(line, ` = "`):
			readOnly = false
			if m := constant.FindStringSubmatch(line); m != nil {
				d.enums[m[1]] = append(d.enums[m[1]], m[2])
			}
		default:
			readOnly = false
		}
	}
}

// markDate notes a field that HashiCorp's SDK keeps as text and parses on request.
func (d *declarations) markDate(line string) {
	_, rest, _ := strings.Cut(line, "(o.")
	name, _, _ := strings.Cut(rest, ",")
	for _, fields := range d.structs {
		for i := range fields {
			fields[i].date = fields[i].date || strings.EqualFold(fields[i].name, name)
		}
	}
}

// maxDepth reaches properties.list[].properties.object.field.
const maxDepth = 5

func (d *declarations) shape(goType string, outer []string) *shape {
	name := strings.TrimPrefix(goType, "*")
	if element, ok := strings.CutPrefix(name, "[]"); ok && element != "byte" {
		return &shape{kind: list, fields: d.shape(element, outer).fields}
	}
	switch name {
	case "string", "uuid.UUID":
		return &shape{kind: text}
	case "date.Time":
		return &shape{kind: moment}
	case "int32", "int64", "float64":
		return &shape{kind: number}
	case "bool":
		return &shape{kind: boolean}
	}
	if values, ok := d.enums[name]; ok {
		return &shape{kind: text, values: values}
	}
	if _, ok := d.structs[name]; !ok && d.load != nil {
		d.load(name)
	}
	// A discriminated type is an interface, and its shared fields are in a struct beside it.
	for _, candidate := range []string{name, strings.TrimPrefix(name, "Basic"), "Base" + name + "Impl"} {
		if fields, ok := d.structs[candidate]; ok {
			return d.object(candidate, fields, outer)
		}
	}
	return &shape{}
}

func (d *declarations) object(name string, fields []field, outer []string) *shape {
	s := &shape{kind: object, fields: map[string]*shape{}}
	if len(outer) >= maxDepth || slices.Contains(outer, name) {
		return s
	}
	// Deep inside, an object with an id is a reference to another resource.
	reference := len(outer) > 2 && slices.ContainsFunc(fields, func(f field) bool { return f.name == "id" })
	for _, f := range fields {
		if reference && f.name != "id" && f.name != "name" {
			continue
		}
		inner := d.shape(f.goType, append(slices.Clip(outer), name))
		inner.marked, inner.readOnly = d.marked, f.readOnly
		if f.date && inner.kind == text {
			inner.kind = moment
		}
		s.fields[f.name] = inner
	}
	return s
}
