package reported

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// filler is the content of a file that the report only names.
const filler = "placeholder\n"

var folderArgument = regexp.MustCompile(`\w*(?:dir|directory|folder) *= *"(?:\$\{path\.\w+\}/|\./)?([\w][\w./-]*?)/?"`)

// tree returns the files, folders and links that the report shows, as a step holds them.
func (d *drafter) tree() (scenario.Step, []string) {
	tree := scenario.Step{Action: scenario.Apply, Files: map[string]string{}}
	var made []string
	for _, f := range d.files() {
		name := d.locate(f)
		grown := tree.Clone()
		placed := place(&grown, name, f)
		trial := scenario.Scenario{Format: scenario.Format, Provider: d.Provider, Symptom: d.Symptom, Steps: []scenario.Step{grown}}
		if !placed || trial.Validate() != nil {
			continue
		}
		if tree = grown; f.Content == "" {
			made = append(made, name)
		}
	}
	for name, target := range tree.Links {
		addTarget(&tree, path.Join(path.Dir(name), target))
	}
	if len(made) == 0 {
		return tree, nil
	}
	return tree, []string{fmt.Sprintf("The report lists `%s`. They were made, with made-up content, as was whatever a link points to.",
		strings.Join(made, "`, `"))}
}

// files returns the report's files, less those that it lists only to show what the provider wrote,
// and with those that it expects in an archive, or not, and does not list.
func (d *drafter) files() []report.File {
	all := slices.DeleteFunc(slices.Clone(d.Files), func(f report.File) bool {
		return f.Content == "" && slices.ContainsFunc(d.config().sites(""), func(s site) bool {
			writes := s.path == "output_path" || s.path == "filename" && !strings.HasPrefix(s.owner, "data.")
			return writes && strings.Contains(s.Expr, path.Base(f.Name)) && len(d.Disk.SeenModes) > 0
		})
	})
	names := slices.Concat(d.Disk.Wanted, d.Disk.Unwanted)
	if len(all) == 0 && len(names) > 0 {
		names = append(names, "example.txt") // An archive with nothing in it is refused.
	}
	for _, name := range names {
		known := slices.ContainsFunc(all, func(f report.File) bool { return strings.Contains("/"+f.Name+"/", "/"+path.Clean(name)+"/") })
		if m := folderArgument.FindStringSubmatch(string(d.config())); !known && m != nil {
			all = append(all, report.File{Name: path.Join(m[1], strings.TrimPrefix(name, m[1]+"/")), Folder: strings.HasSuffix(name, "/")})
		}
	}
	return all
}

// locate puts the entries of a listing into the folder that the configuration reads.
func (d *drafter) locate(f report.File) string {
	name := path.Clean(f.Name)
	m := folderArgument.FindStringSubmatch(string(d.config()))
	if !f.Listed || m == nil || slices.ContainsFunc(d.Files, func(other report.File) bool {
		return other.Listed && (strings.HasPrefix(m[1]+"/", path.Clean(other.Name)+"/") || scenario.IsConfig(other.Name))
	}) {
		return name
	}
	return path.Join(m[1], name)
}

func place(tree *scenario.Step, name string, f report.File) bool {
	switch {
	case scenario.IsConfig(name) || strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".log"):
		return false
	case f.Target != "":
		if tree.Links == nil {
			tree.Links = map[string]string{}
		}
		// A link must stay inside the scenario's folder.
		if tree.Links[name] = path.Clean(f.Target); path.IsAbs(f.Target) || !fs.ValidPath(path.Join(path.Dir(name), f.Target)) {
			tree.Links[name] = strings.Repeat("../", strings.Count(name, "/")) + "linked/" + path.Base(f.Target)
		}
	case f.Folder:
		tree.Folders = append(tree.Folders, name)
	case f.Content != "":
		tree.Files[name] = f.Content
	case tree.Files[name] == "":
		tree.Files[name] = filler
	}
	return true
}

// addTarget creates what a link points to: a file if the name has an extension, and otherwise a folder with one file in it.
func addTarget(tree *scenario.Step, target string) {
	for name := range tree.Files {
		if name == target || strings.HasPrefix(name, target+"/") || strings.HasPrefix(target, name+"/") {
			return
		}
	}
	if path.Ext(target) == "" || slices.Contains(tree.Folders, target) {
		target = path.Join(target, "file.txt")
	}
	if scenario.CheckPath(target) == nil && !scenario.IsConfig(target) && tree.Links[target] == "" && tree.Links[path.Dir(target)] == "" {
		tree.Files[target] = filler
	}
}
