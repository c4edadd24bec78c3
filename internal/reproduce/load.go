package reproduce

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// maxScenarioBytes is what a scenario at all of its limits takes as JSON, with room for variants.
const maxScenarioBytes = 4 * scenario.MaxSteps * scenario.MaxStepBytes

// Load reads the scenario that Save wrote, with any edits to it or to its steps'
// files. A folder of .tf files with no scenario.json is one step that is applied,
// and judged for a perpetual diff. provider may be empty.
func Load(dir, provider string) (scenario.Scenario, error) {
	sc, err := load(dir, provider)
	if err == nil {
		err = sc.Validate()
	}
	if err != nil {
		return scenario.Scenario{}, badInput("%s: %w", dir, err)
	}
	return sc, nil
}

func load(dir, provider string) (scenario.Scenario, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return scenario.Scenario{}, errors.New("no such folder")
	} else if err == nil && !info.IsDir() {
		return scenario.Scenario{}, fmt.Errorf("this is a file: give the folder that holds %s or the .tf files", scenarioFile)
	}
	folder := os.DirFS(dir)
	data, err := readFile(folder, scenarioFile, maxScenarioBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if earlier, found := readSaved(folder); found && earlier.Scenario == nil {
			return scenario.Scenario{}, fmt.Errorf("this result has no scenario: its outcome was %s", earlier.Outcome)
		}
		return loadPlain(folder, provider)
	} else if err != nil {
		return scenario.Scenario{}, err
	}
	text, err := thread.Decode(data)
	if err != nil {
		return scenario.Scenario{}, fmt.Errorf("%s: %w", scenarioFile, err)
	}
	sc, err := scenario.Parse([]byte(text))
	if err != nil {
		return sc, fmt.Errorf("%s: %w", scenarioFile, err)
	}
	if earlier, found := readSaved(folder); found && earlier.Scenario != nil {
		err = takeEdits(folder, &sc, earlier)
	}
	return sc, err
}

// takeEdits brings the edits to a step's plain files into the scenario.
func takeEdits(folder fs.FS, sc *scenario.Scenario, earlier saved) error {
	for i, was := range earlier.Scenario.Steps {
		sub, _ := fs.Sub(folder, stepFolder(i))
		plain, err := readStep(sub)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", stepFolder(i), err)
		}
		// What a run by hand left in the folder is no edit.
		maps.DeleteFunc(plain.Files, func(name, _ string) bool {
			_, written := earlier.Written[path.Join(stepFolder(i), name)]
			return name == scenario.VersionsFile || (!written && !scenario.IsConfig(name))
		})
		same := func(v scenario.Variant) bool {
			return maps.EqualFunc(v.Files, plain.Files, func(a, b string) bool { return unixText(a) == unixText(b) })
		}
		switch {
		case same(scenario.Variant{Files: was.Files}) || slices.ContainsFunc(was.Variants, same):
		case len(sc.Steps) != len(earlier.Scenario.Steps) || (!maps.Equal(sc.Steps[i].Files, was.Files) && !same(scenario.Variant{Files: sc.Steps[i].Files})):
			return fmt.Errorf("both %s and the files in %s were edited: undo one, or delete that folder", scenarioFile, stepFolder(i))
		default:
			sc.Steps[i].Files, sc.Steps[i].Variants = plain.Files, nil
		}
	}
	return nil
}

func unixText(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func readFile(folder fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return fs.ReadFile(folder, name)
}

// readStep reads a folder as a step's files, without what the engine keeps there.
func readStep(folder fs.FS) (scenario.Step, error) {
	step := scenario.Step{Action: scenario.Apply, Files: map[string]string{}}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), ".") || strings.Contains(name, ".tfstate") || entry.IsDir():
			return nil
		case len(step.Files)+len(step.Links) >= scenario.MaxFiles:
			return fmt.Errorf("the folder has more than %d files", scenario.MaxFiles)
		case entry.Type() == fs.ModeSymlink:
			if step.Links == nil {
				step.Links = map[string]string{}
			}
			step.Links[name], err = fs.ReadLink(folder, name)
			return err
		}
		data, err := readFile(folder, name, scenario.MaxStepBytes)
		if err != nil {
			return err
		}
		if ext := path.Ext(name); ext == ".tf" || ext == ".tfvars" {
			text, err := thread.Decode(data)
			if step.Files[name] = unixText(text); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		} else if utf8.Valid(data) { // a scenario holds text alone
			step.Files[name] = string(data)
		}
		return nil
	})
	return step, err
}

// Earlier returns what a saved result knew of versions: the reported one, and those worth trying first.
func Earlier(dir string) (reported string, hints []string) {
	earlier, _ := readSaved(os.DirFS(dir))
	if earlier.ReportedVersion != nil {
		reported = *earlier.ReportedVersion
	}
	if bad := earlier.Versions.Measured(verdict.Affected); len(bad) > 0 {
		hints = append(hints, bad[len(bad)-1], bad[0])
	}
	for _, v := range []*string{earlier.FixedIn, earlier.IntroducedAfter} {
		if v != nil {
			hints = append(hints, *v)
		}
	}
	return reported, hints
}
