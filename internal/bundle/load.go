package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// maxScenarioBytes is what a scenario at all of its limits takes as JSON, with room for variants.
const maxScenarioBytes = 4 * scenario.MaxSteps * scenario.MaxStepBytes

// Load reads the case that Save wrote, with any edits to its scenario or to its steps' files, and returns the
// versions that are worth trying first. A folder of .tf files with no scenario.json is one step that is applied,
// and judged for a perpetual diff. provider may be empty.
func Load(dir, provider string) (c conclude.Case, hints []string, err error) {
	sc, err := load(dir, provider)
	if err == nil {
		sc.Provider = cmp.Or(provider, sc.Provider)
		err = sc.Validate()
	}
	if err != nil {
		return c, nil, lab.BadInput("%s: %w", dir, err)
	}
	earlier, found := readSaved(os.DirFS(dir))
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if !found && exists(resultFile) && exists(scenarioFile) {
		return c, nil, lab.BadInput("%s: %s is damaged, and it holds the scenario's caveats: restore it, or delete it", dir, resultFile)
	}
	if !found || earlier.Scenario == nil {
		return reproduce.Given(sc), nil, nil
	}
	if bad := earlier.Versions.Measured(verdict.Affected); len(bad) > 0 {
		hints = []string{bad[len(bad)-1], bad[0], OrEmpty(earlier.FixedIn), OrEmpty(earlier.IntroducedAfter)}
	}
	if c = earlier.asCase(); sc.Hash() != c.Candidate.Scenario.Hash() {
		c = c.Edit(sc)
	}
	return c, hints, nil
}

// asCase returns the case with no verdicts, ready to be measured again.
func (s saved) asCase() conclude.Case {
	candidate := &scenario.Candidate{Scenario: *s.Scenario, Caveats: s.Caveats, Assumptions: s.Assumptions, Unreduced: s.Unreduced,
		Minimal: s.Minimal}
	if s.Case != nil && s.Origin != nil {
		candidate.Origin = *s.Origin
		return conclude.Case{Report: s.Case.Report, Claims: s.Case.Claims, Candidate: candidate, Search: s.Case.Search, ShownBefore: s.Case.Shown}
	}
	// The first release saved no caveats. Where it withheld every verdict, it had a grave one.
	c := reproduce.Given(*s.Scenario)
	c.Report.ReportedVersion, c.Candidate, c.ShownBefore = OrEmpty(s.ReportedVersion), candidate, s.Outcome == verdict.Reproduced
	candidate.Origin.By = scenario.ByReporter
	candidate.Caveats.Add(scenario.Unrecorded, "An earlier release made this scenario, and did not record its doubts.")
	if !c.ShownBefore && len(s.Versions.Measured(verdict.NotAffected)) == 0 {
		candidate.Caveats.Add(scenario.Guessed, "That release took no clean run of it for a verdict.")
	}
	return c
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
	if earlier, found := readSaved(folder); found && earlier.Scenario != nil && len(earlier.Written) > 0 {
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
		case len(sc.Steps) != len(earlier.Scenario.Steps) || (!maps.Equal(sc.Steps[i].Files, was.Files) &&
			!same(scenario.Variant{Files: sc.Steps[i].Files})):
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
