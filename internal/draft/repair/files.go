package repair

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// sshPublicKey is a valid public key whose private key was thrown away.
const sshPublicKey = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDm8lFncUmhsTMZSw9Ot4q1kgS+v+ohGkPZRqgyJzCgfwOO04LM1CdYEiBgU8" +
	"kO3QnYJ1Q2M/wcARz09E9yLWOsGDL0+rYDTwtxGqp4ix6mi7KG9J6ExjA8aRN1Vaw7SqPAY4n3A3pXH7sywCAZS2u0W7iPzLFZNS6SMk53lPRR2QtsXPS" +
	"79T1ipehtjFSGwAlU0rZdxHQsd2Ga0/kW5TJSawMhcabseuCK6FpfRPx7SA3NcKE9v3G3u0LcrbW4D2uOSAcU6bI8Jh0hI6lP0JZPZlTQV7n1RbAWeRJn" +
	"cDSWzvQJPInr4JgxFrfXfj8nf5VOhV37LmfHtL8EKQqjAtyN"

// contents gives the stand-in content for a missing file, by its name. The first match wins.
var contents = []struct {
	name    *regexp.Regexp
	content string
}{
	{regexp.MustCompile(`\.pub$|authorized_keys`), sshPublicKey + "\n"},
	{regexp.MustCompile(`\.json(\.|$)`), "{}\n"},
	{regexp.MustCompile(`\.ya?ml(\.|$)`), "example: true\n"},
	{regexp.MustCompile(`\.xml(\.|$)`), "<example/>\n"},
	{regexp.MustCompile(`\.sh(\.|$)`), "#!/bin/sh\ntrue\n"},
	{regexp.MustCompile(``), "example\n"},
}

var (
	readsFile = regexp.MustCompile(`^(file|filebase64|file(base64)?(md5|sha\d+)|templatefile)$`)
	// These match the arguments that hold a path: a folder that is read, a file that is read, and a file that is written.
	folderIn = regexp.MustCompile(`^(source_dir|working_dir|source_folder)$`)
	fileIn   = regexp.MustCompile(`^(source_file|source_path|source|file_path|filename)$`)
	fileOut  = regexp.MustCompile(`^(output_path|filename|destination_dir)$`)
	// missingPath matches an error about a missing file. If that is the symptom, adding the file would hide it.
	missingPath = regexp.MustCompile(`(?i)missing (file|directory)|no such file|does not exist|cannot find the (file|path)`)
)

// constantPath evaluates a path, with the module's folder as ".".
func constantPath(file *hcledit.Node, expr string) (string, bool) {
	expr = hcledit.Rewrite(file.Inline(expr), func(ref hcledit.Ref) string {
		if ref.Root() == "path" {
			return `"."`
		}
		return ""
	})
	if found := hcledit.Calls(expr); len(found) > 0 && len(found[0].Args) == 1 &&
		slices.Contains([]string{"pathexpand", "abspath"}, found[0].Name) {
		expr = strings.Replace(expr, found[0].Name, "", 1)
	}
	return hcledit.StringOf(expr)
}

// inside returns a path within the scenario's folder for a name, and whether the name had to be changed to get there.
func inside(name string) (string, bool) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if name == "." || (scenario.CheckPath(name) == nil && !strings.ContainsAny(name, "~:")) {
		return name, false
	}
	if base := path.Base(name); scenario.CheckPath(base) == nil {
		return base, true
	}
	return "example", true
}

// addFiles makes the files and folders that the configuration reads, and moves paths into the scenario's folder.
func (w *Work) addFiles() {
	var written []string
	for _, file := range w.steps {
		for _, p := range file.Places() {
			if p.Top.Name == "resource" && fileOut.MatchString(p.Path) && !w.inCloud(p.Top.Type()) || p.Path == "output_path" {
				written = append(written, w.move(file, p))
			}
		}
	}
	for _, file := range w.steps {
		for _, p := range file.Places() {
			w.addRead(file, p)
			isFolder := folderIn.MatchString(p.Path)
			if p.Top.Type() == "" || p.Node.IsBlock() || (!isFolder && !fileIn.MatchString(p.Path)) ||
				w.inCloud(p.Top.Type()) && !strings.Contains(p.Node.Expr, ".") {
				continue
			}
			name := w.move(file, p)
			made := slices.ContainsFunc(written, func(out string) bool { return out == name || strings.HasPrefix(out, name+"/") })
			switch {
			case name == "" || name == "." || made || w.has(name) || missingPath.MatchString(w.sc.Symptom.Signature):
			case isFolder:
				w.standInFile(p.Top.Address(), name+"/example.txt")
			default:
				w.standInFile(p.Top.Address(), name)
			}
		}
	}
}

// move rewrites an argument's path so that it lies in the scenario's folder, and returns it. It returns "" if the path is not constant.
func (w *Work) move(file *hcledit.Node, p hcledit.Place) string {
	was, constant := constantPath(file, p.Node.Expr)
	if !constant || was == "" || strings.Contains(was, "://") {
		return ""
	}
	name, moved := inside(was)
	if moved {
		p.Node.Expr = hcledit.Quote(name)
		w.assume(p.Top.Address(), "Moved %s into the scenario's folder, as %s.", path.Clean(was), name)
	}
	return name
}

// readsMissingFile reports whether an argument's value comes from a file that the scenario lacks.
func (w *Work) readsMissingFile(file *hcledit.Node, p hcledit.Place) bool {
	return slices.ContainsFunc(hcledit.Calls(p.Node.Expr), func(call *hclsyntax.FunctionCallExpr) bool {
		if !readsFile.MatchString(call.Name) || len(call.Args) == 0 {
			return false
		}
		name, _ := constantPath(file, hcledit.Source(p.Node.Expr, call.Args[0]))
		return !w.has(path.Clean(name))
	})
}

// addRead makes the files that an expression's functions read.
func (w *Work) addRead(file *hcledit.Node, p hcledit.Place) {
	for _, call := range slices.Backward(hcledit.Calls(p.Node.Expr)) {
		if !readsFile.MatchString(call.Name) || len(call.Args) == 0 {
			continue
		}
		was, constant := constantPath(file, hcledit.Source(p.Node.Expr, call.Args[0]))
		if !constant {
			continue
		}
		name, moved := inside(was)
		if r := call.Args[0].Range(); moved {
			p.Node.Expr = p.Node.Expr[:r.Start.Byte] + hcledit.Quote(name) + p.Node.Expr[r.End.Byte:]
		}
		if strings.Contains(p.Path, "public_key") && !w.has(name) {
			w.addFile(name, sshPublicKey+"\n")
			w.assume(p.Top.Address(), "Made %s with a stand-in key, since the report does not show %s.", name, was)
		}
		if !w.has(name) {
			w.standInFile(p.Top.Address(), name)
			w.guessed[spot{p.Top.Address(), p.Path}] = 1
		}
	}
}

func (w *Work) standInFile(user, name string) {
	for _, c := range contents {
		if c.name.MatchString(name) {
			if w.addFile(name, c.content) {
				w.assume(user, "Made the file %s with stand-in content, since the report does not show it.", name)
			}
			return
		}
	}
}

// has reports whether some step has a file, a link or a folder of that name.
func (w *Work) has(name string) bool {
	for _, step := range w.sc.Steps {
		for _, names := range []map[string]string{step.Files, step.Links} {
			for other := range names {
				if other == name || strings.HasPrefix(other, name+"/") {
					return true
				}
			}
		}
		if slices.Contains(step.Folders, name) {
			return true
		}
	}
	return false
}

func (w *Work) addFile(name, content string) bool {
	return !w.has(name) && !scenario.IsConfig(name) && w.changeSteps(func(step *scenario.Step) { step.Files[name] = content })
}

// changeSteps changes every step that has files, unless that makes the scenario invalid.
func (w *Work) changeSteps(change func(*scenario.Step)) bool {
	changed := w.sc.Clone()
	for i := range changed.Steps {
		if len(changed.Steps[i].Files) > 0 {
			change(&changed.Steps[i])
		}
	}
	if changed.Validate() != nil {
		return false
	}
	w.sc = changed
	return true
}
