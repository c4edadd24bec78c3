// Package bundle writes a case as a folder, and reads it back.
package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// The files of a saved result, beside a folder for each step and the recorded output.
const (
	scenarioFile = "scenario.json"
	resultFile   = "result.json"
)

// saved is the content of resultFile.
type saved struct {
	Summary
	// Case is absent from the folders of the first release.
	Case *savedCase `json:"case,omitempty"`
	// Written holds the SHA-256 of each file that Save wrote, or "" for a link or a
	// folder. It tells a person's edits from our own output.
	Written map[string]string `json:"written"`
}

// savedCase is what a later run needs besides the summary, so that it concludes as this one did.
type savedCase struct {
	Report report.Report   `json:"report"`
	Claims []claim.Claim   `json:"claims,omitempty"`
	Search conclude.Search `json:"search"`
	// Shown is set once this very scenario has shown the bug.
	Shown bool `json:"shown,omitempty"`
}

func newSaved(c conclude.Case, written map[string]string) saved {
	s := saved{Summary: Summarize(c), Written: written}
	s.Case = &savedCase{Report: c.Report, Claims: c.Claims, Search: c.Search, Shown: c.ShownBefore || s.Outcome == verdict.Reproduced}
	return s
}

// Result returns the result.json that must lie beside a scenario.json for `run` to know its report and caveats.
func Result(c conclude.Case) string { return prose.JSON(newSaved(c, map[string]string{}), "  ") }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func stepFolder(index int) string { return fmt.Sprint("step-", index+1) }

// CheckFolder reports why Save would refuse dir. It takes a folder that is new,
// empty, or an earlier result that nobody has edited.
func CheckFolder(dir string) error {
	_, err := replaceable(dir)
	return err
}

// replaceable returns what an earlier Save wrote in dir.
func replaceable(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(entries) == 0) {
		return nil, nil
	} else if err != nil {
		return nil, lab.BadInput("cannot write the result: %w", err)
	}
	folder := os.DirFS(dir)
	earlier, found := readSaved(folder)
	if !found {
		return nil, lab.BadInput("%s is not empty and holds no earlier result: choose another folder", dir)
	}
	for name, sum := range earlier.Written {
		if data, err := fs.ReadFile(folder, name); sum != "" && err == nil && digest(data) != sum {
			return nil, lab.BadInput("%s in %s has been edited, and would be overwritten: choose another folder", name, dir)
		}
	}
	return append(slices.Sorted(maps.Keys(earlier.Written)), resultFile), nil
}

func readSaved(folder fs.FS) (saved, bool) {
	var s saved
	data, _ := readFile(folder, resultFile, 4*maxScenarioBytes)
	text, _ := thread.Decode(data) // What cannot be read is no JSON either.
	return s, json.Unmarshal([]byte(text), &s) == nil && s.Written != nil
}

// Save writes a case as a folder: the scenario, plain files for each step, the recorded output and a README.
func Save(dir string, c conclude.Case) error {
	old, err := replaceable(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	defer func() { _ = root.Close() }()
	for _, name := range slices.Backward(old) {
		// A folder that holds somebody's other files stays.
		for ; name != "." && root.Remove(name) == nil; name = path.Dir(name) {
			continue
		}
	}

	w := writer{root: root, written: map[string]string{}}
	res := Summarize(c)
	w.file("README.md", readme(res))
	if sc := res.Scenario; sc != nil {
		w.json(scenarioFile, sc)
		for i, step := range sc.Steps {
			w.step(stepFolder(i), *sc, step, step.Version(shownVersion(res)))
		}
	}
	for _, judged := range c.Runs {
		if judged.Run.Attempt <= 1 {
			w.output(judged)
		}
	}
	w.json(resultFile, newSaved(c, maps.Clone(w.written)))
	if w.err != nil {
		return fmt.Errorf("writing the result to %s: %w", dir, w.err)
	}
	return nil
}

// shownVersion is the version that the plain files pin: the reported one if it is affected, else the newest affected.
func shownVersion(res Summary) string {
	bad := slices.DeleteFunc(res.Versions.Measured(verdict.Affected), func(v string) bool { return v == toolchain.LocalVersion })
	if len(bad) == 0 || slices.Contains(bad, OrEmpty(res.ReportedVersion)) {
		return OrEmpty(res.ReportedVersion)
	}
	return bad[len(bad)-1]
}

// writer keeps its first error, and does nothing after it.
type writer struct {
	root    *os.Root
	written map[string]string
	err     error
}

func (w *writer) do(name, sum string, write func() error) {
	if w.err == nil {
		w.err = w.root.MkdirAll(path.Dir(name), 0o750)
	}
	if w.err == nil {
		w.err, w.written[name] = write(), sum
	}
}

func (w *writer) file(name, content string) {
	w.do(name, digest([]byte(content)), func() error {
		file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.WriteString(content)
		return errors.Join(err, file.Close())
	})
}

func (w *writer) json(name string, value any) { w.file(name, prose.JSON(value, "  ")) }

func (w *writer) step(folder string, sc scenario.Scenario, step scenario.Step, release string) {
	w.file(path.Join(folder, scenario.VersionsFile), sc.VersionsTF(release))
	for name, content := range step.VariantFor(release).Files {
		w.file(path.Join(folder, name), content)
	}
	for _, name := range step.Folders {
		w.do(path.Join(folder, name), "", func() error { return w.root.MkdirAll(path.Join(folder, name), 0o750) })
	}
	for name, target := range step.Links {
		w.do(path.Join(folder, name), "", func() error { return w.root.Symlink(target, path.Join(folder, name)) })
	}
}

func (w *writer) output(judged verdict.Judged) {
	folder := path.Join("output", judged.Run.Provider.Version)
	for i, step := range judged.Run.Steps {
		w.file(path.Join(folder, stepFolder(i)+".txt"), Transcript(step))
		if len(step.Traffic) > 0 {
			w.json(path.Join(folder, stepFolder(i)+"-traffic.json"), step.Traffic)
		}
	}
}

// Transcript returns a step's commands with their output, as a terminal would show them.
func Transcript(step record.Step) string {
	var out strings.Builder
	for _, c := range step.Commands {
		fmt.Fprintf(&out, "$ %s\n%s\n\n", c.Line, strings.TrimSpace(c.Output))
		if c.Panic != "" && !strings.Contains(c.Output, strings.TrimSpace(c.Panic)) {
			fmt.Fprintf(&out, "%s\n\n", strings.TrimSpace(c.Panic))
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}
