package export

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"sh":     shellescape.Quote,
	"number": func(index int) int { return index + 1 },
	"line":   oneLine,
	"idExpr": idExpr,
	"change": describeChange,
}).ParseFS(templateFiles, "*.tmpl"))

// Folder returns the name of the zip's one top folder.
func Folder(opts Options) string {
	if opts.Issue > 0 {
		return fmt.Sprintf("issue-%d", opts.Issue)
	} else if opts.Report > 0 {
		return fmt.Sprintf("report-%d", opts.Report)
	}
	return "reproduction"
}

// Zip returns a folder of plain files for each step, scenario.json, a README and
// run.sh, which runs the steps and leaves the record that package live reads.
// The same input gives the same bytes.
func Zip(sc scenario.Scenario, opts Options) ([]byte, error) {
	plain, err := prepare(sc, &opts)
	if err != nil {
		return nil, err
	}
	source, err := json.MarshalIndent(sc, "", "  ")
	if err != nil {
		return nil, err
	}
	data := map[string]any{
		"Scenario": plain, "Hash": sc.Hash(), "Options": opts, "Symptom": describe(plain),
		"VersionsTF": sc.VersionsTF("@VERSION@"),
	}
	var readme, script strings.Builder
	errReadme := templates.ExecuteTemplate(&readme, "readme.tmpl", data)
	if err := errors.Join(errReadme, templates.ExecuteTemplate(&script, "run.sh.tmpl", data)); err != nil {
		return nil, err
	}

	var out bytes.Buffer
	a := archive{zip: zip.NewWriter(&out), top: Folder(opts)}
	a.add("README.md", 0o644, readme.String())
	a.add("run.sh", 0o755, script.String())
	a.add("scenario.json", 0o644, string(source)+"\n")
	if opts.Result != "" {
		a.add("result.json", 0o644, opts.Result)
	}
	for i, step := range plain.Steps {
		dir := fmt.Sprintf("step-%d/", i+1)
		a.add(dir+scenario.VersionsFile, 0o644, sc.VersionsTF(step.Version(opts.Version)))
		for _, name := range step.Folders {
			a.add(dir+name+"/", fs.ModeDir|0o755, "")
		}
		for _, name := range slices.Sorted(maps.Keys(step.Files)) {
			a.add(dir+name, 0o644, step.Files[name])
		}
		for _, name := range slices.Sorted(maps.Keys(step.Links)) {
			a.add(dir+name, fs.ModeSymlink|0o777, step.Links[name])
		}
	}
	if err := errors.Join(a.err, a.zip.Close()); err != nil {
		return nil, fmt.Errorf("writing the zip: %w", err)
	}
	return out.Bytes(), nil
}

// archive keeps the first error of many writes.
type archive struct {
	zip *zip.Writer
	top string
	err error
}

func (a *archive) add(name string, mode fs.FileMode, content string) {
	if a.err != nil {
		return
	}
	header := &zip.FileHeader{Name: a.top + "/" + name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(mode)
	w, err := a.zip.CreateHeader(header)
	if a.err = err; err == nil {
		_, a.err = w.Write([]byte(content))
	}
}

// idExpr returns an expression for an id that refers to the state, else "".
func idExpr(id string) string {
	if !idReference.MatchString(id) {
		return ""
	}
	parts := idParts(id, hcledit.Quote, func(address, attribute string) string { return address + "." + attribute })
	return `join("", [` + strings.Join(parts, ", ") + `])`
}

func describeChange(c *scenario.CloudChange) string {
	if c.Delete {
		return oneLine("delete the object of " + c.Address)
	}
	set, _ := json.Marshal(c.Set) // It came from JSON.
	return oneLine("in the object of " + c.Address + ", set " + string(set))
}
