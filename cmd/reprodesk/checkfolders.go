package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk"
)

// savedScenario is one that `check` runs, from a folder or from a desk.
type savedScenario struct {
	conclude.Case
	dir string
	// issue is set for one from a desk, and number if that is an issue of the repository under check.
	issue  *desk.IssueScenario
	number string
}

func (s savedScenario) provider() string { return s.Candidate.Scenario.Provider }

// isNamed takes "396" and "#396" for a folder such as issue-396.
func (s savedScenario) isNamed(name string) bool {
	name = strings.TrimPrefix(strings.TrimSpace(name), "#")
	if s.issue != nil {
		return name != "" && name == s.number
	}
	full, _ := filepath.Abs(s.dir) // Without a working folder, the name as given still matches.
	base := filepath.Base(full)
	number := base[len(strings.TrimRight(base, "0123456789")):]
	return name != "" && (name == base || name == number || filepath.Clean(name) == s.dir)
}

// findScenarios loads every folder with a scenario.json, in or below the roots.
func findScenarios(roots []string) ([]savedScenario, error) {
	var found []savedScenario
	for _, root := range roots {
		before := len(found)
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			dir := filepath.Join(root, name)
			if err != nil || !entry.IsDir() {
				return err
			}
			if _, err := os.Stat(filepath.Join(dir, "scenario.json")); errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			c, _, err := bundle.Load(dir, "")
			if err != nil {
				return err
			}
			found = append(found, savedScenario{Case: c, dir: dir})
			if first, last := found[0], found[len(found)-1]; first.provider() != last.provider() {
				return fmt.Errorf("%s is about %s and %s about %s: one build can be checked against one provider's scenarios",
					first.dir, first.provider(), dir, last.provider())
			}
			return fs.SkipDir
		})
		if err != nil {
			return nil, fmt.Errorf("reading the folder %s: %w", root, err)
		}
		if len(found) == before {
			return nil, fmt.Errorf("%s holds no scenario.json: make one with `reprodesk reproduce --out`, or unzip an issue's download", root)
		}
	}
	slices.SortFunc(found, func(a, b savedScenario) int { return cmp.Compare(a.dir, b.dir) })
	return slices.CompactFunc(found, func(a, b savedScenario) bool { return a.dir == b.dir }), nil
}
