// Package rulebook is the language in which a simulated cloud's services are described: HCL files of defaults,
// computed fields, implicit children, canned answers and refusals. docs/simulators.md describes the format.
package rulebook

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Book is a set of rules, in the order in which they apply.
type Book []*Rule

// Extend returns the built-in rules with those of an operator's folder. An operator's rule replaces the built-in one of the same name.
func (l *Language) Extend(builtin Book, folder string) (Book, error) {
	own, err := l.Read(os.DirFS(folder), ".", folder)
	if err != nil {
		return nil, err
	}
	book := slices.DeleteFunc(slices.Clone(builtin), func(r *Rule) bool { return own.Named(r.Name) != nil })
	return append(book, own...), nil
}

// Read returns the rules of a folder's files. label names the folder in errors.
func (l *Language) Read(files fs.FS, folder, label string) (Book, error) {
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, fmt.Errorf("reading the rules in %s: %w", label, err)
	}
	var book Book
	for _, entry := range entries {
		// Editors and macOS leave hidden copies beside the real files.
		if !strings.EqualFold(path.Ext(entry.Name()), ".hcl") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name := path.Join(label, entry.Name())
		source, err := fs.ReadFile(files, path.Join(folder, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("reading the rules in %s: %w", name, err)
		}
		rules, err := l.Parse(name, source)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			if book.Named(rule.Name) != nil {
				return nil, fmt.Errorf("%s: there is already a rule named %q; rename one", name, rule.Name)
			}
			book = append(book, rule)
		}
	}
	return book, nil
}

// Named returns the rule of that name, or nil.
func (b Book) Named(name string) *Rule {
	for _, rule := range b {
		if rule.Name == name {
			return rule
		}
		if strings.HasPrefix(name, rule.Name+"/") && rule.Packed().Named(name) != nil {
			return rule.Packed().Named(name)
		}
	}
	return nil
}

// On returns the rules about a subject: a namespace and the path after it, or a
// host and its path. An empty method asks for rules about objects.
func (b Book) On(method, subject string) Book {
	segments := strings.Split(strings.ToLower(subject), "/")
	var found Book
	for _, rule := range b {
		switch {
		case rule.Method != method || !slices.ContainsFunc(rule.patterns, func(p []string) bool { return match(p, segments) }):
		case rule.packed != nil:
			found = append(found, rule.packed().On(method, subject)...)
		default:
			found = append(found, rule)
		}
	}
	return found
}

// About returns every rule that can apply within a namespace or on a host.
func (b Book) About(service string) Book {
	var found Book
	for _, rule := range b {
		if slices.ContainsFunc(rule.patterns, func(p []string) bool { return p[0] == "**" || match(p[:1], []string{service}) }) {
			found = append(found, rule)
		}
	}
	return found
}

// Matches reports whether a subject fits a pattern, in any letter case.
func Matches(pattern, subject string) bool {
	return match(strings.Split(strings.ToLower(pattern), "/"), strings.Split(strings.ToLower(subject), "/"))
}

func match(pattern, segments []string) bool {
	for i, want := range pattern {
		if want == "**" {
			return true
		}
		if i == len(segments) {
			return false
		}
		if want == segments[i] || want == "*" {
			continue
		}
		if !strings.ContainsAny(want, `*?[\`) {
			return false
		}
		if ok, _ := path.Match(want, segments[i]); !ok { // Parse has checked the pattern
			return false
		}
	}
	return len(pattern) == len(segments)
}
