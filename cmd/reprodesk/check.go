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
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/web/api"
)

func init() { register(newCheckCommand) }

type checkFlags struct {
	binary, against, engine, junit string
	fixes                          []string
	asJSON                         bool
	desk                           deskFlags
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check {DIR... | --server URL} --provider-binary FILE",
		Short: "Compare a local build of a provider with its last release, on many scenarios",
		Long: "Runs every scenario in or below the folders on the local build and on the last release. It exits 1 on a\n" +
			"failure that the release does not have, or on a scenario named with --fixes that is still affected.\n" +
			"Known bugs do not fail it. With --server the scenarios come from a desk, for the issues and resources that\n" +
			"a pull request names, and the results show on those issues.",
		Example: "  reprodesk check scenarios --provider-binary ./terraform-provider-random --fixes 396 --junit report.xml\n" +
			"  reprodesk check --server https://desk.example.com --pull-request \"$GITHUB_EVENT_PATH\" --provider-binary ./provider",
		RunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) == 0) == (f.desk.server == "") || f.binary == "" {
				return errors.New("check takes folders of scenarios and --provider-binary, or --server in place of the folders; see `reprodesk check --help`")
			}
			report, err := f.run(cmd, args)
			if err != nil {
				return err
			}
			return errors.Join(report.deliver(cmd.OutOrStdout(), f.asJSON, f.junit), f.desk.publish(cmd, report))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.binary, "provider-binary", "", "the local build of the provider")
	flags.StringVar(&f.against, "against", "", "the release to compare with (default: the newest)")
	flags.StringSliceVar(&f.fixes, "fixes", nil, "what the build is meant to fix: folder names, or the issue numbers in which they end")
	flags.StringVar(&f.engine, "engine", string(record.Tofu), "tofu or terraform")
	flags.StringVar(&f.junit, "junit", "", "a file to write a JUnit report to")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	f.desk.add(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, roots []string) (checkReport, error) {
	found, err := findScenarios(roots)
	if f.desk.server != "" {
		found, err = f.fetchScenarios(cmd)
	}
	if err != nil || len(found) == 0 {
		return checkReport{Provider: f.desk.provider, Results: []checkResult{}}, err
	}
	report := checkReport{Provider: found[0].Provider}
	if report.Against, err = f.release(cmd, report.Provider); err != nil {
		return report, err
	}
	r, err := openReproducer(cmd)
	if err != nil {
		return report, err
	}
	opts := reproduce.Options{Engine: record.Engine(f.engine), ProviderBinary: f.binary, Versions: reproduce.Selection{List: []string{report.Against}}}
	for i, s := range found {
		cmd.PrintErrf("[%d/%d] %s\n", i+1, len(found), printable(s.dir))
		started := time.Now()
		res, err := r.Scenario(cmd.Context(), s.Scenario, opts)
		if errors.Is(err, reproduce.ErrBadInput) {
			report.Results = append(report.Results, checkResult{Name: s.dir, Change: fix.NotCompared, Reason: err.Error(), issue: s.issue})
			continue
		} else if err != nil {
			return report, fmt.Errorf("%s: %w", s.dir, err)
		}
		release, local := trialOn(res, report.Against), trialOn(res, toolchain.LocalVersion)
		result := checkResult{Name: s.dir, Release: release.Cell.Kind, Local: local.Cell.Kind, run: local.Run, duration: time.Since(started), issue: s.issue}
		result.Change, result.Reason = fix.Compare(release, local, slices.ContainsFunc(f.fixes, s.isNamed))
		report.Results = append(report.Results, result)
	}
	for _, name := range f.fixes {
		if !slices.ContainsFunc(found, func(s savedScenario) bool { return s.isNamed(name) }) {
			report.Results = append(report.Results, checkResult{Name: name, Change: fix.NotCompared, Reason: "It is named as fixed, and no scenario has that name."})
		}
	}
	return report, nil
}

// release returns the version to compare with, once both builds are known to exist.
func (f *checkFlags) release(cmd *cobra.Command, provider string) (string, error) {
	tc, err := openToolchain(cmd)
	if err != nil {
		return "", err
	}
	local, err := tc.File(provider, f.binary)
	if err != nil {
		return "", err
	}
	local.Release()
	against := f.against
	if against == "" {
		versions, err := tc.Versions(cmd.Context(), record.Engine(f.engine), provider)
		if err != nil {
			return "", err
		}
		for _, v := range versions {
			if against == "" || !version.IsPrerelease(v) {
				against = v
			}
		}
	}
	released, err := tc.Provider(cmd.Context(), record.Engine(f.engine), provider, against)
	if err != nil {
		return "", fmt.Errorf("%w; choose the release with --against", err)
	}
	released.Release()
	return released.Version, nil
}

func trialOn(res reproduce.Result, release string) fix.Trial {
	var t fix.Trial
	t.Cell, _ = res.Versions.Cell(release)
	t.Cell.Kind = cmp.Or(t.Cell.Kind, verdict.Untestable)
	for _, judged := range res.Runs {
		if judged.Run.Provider.Version == release {
			t.Run = judged.Run
		}
	}
	return t
}

type savedScenario struct {
	scenario.Scenario
	dir string
	// issue is set for one from a desk, and number if that is an issue of the repository under check.
	issue  *api.IssueScenario
	number string
}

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
			sc, err := reproduce.Load(dir, "")
			if err != nil {
				return err
			}
			if found = append(found, savedScenario{Scenario: sc, dir: dir}); sc.Provider != found[0].Provider {
				return fmt.Errorf("%s is about %s and %s about %s: one build can be checked against one provider's scenarios", found[0].dir, found[0].Provider, dir, sc.Provider)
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
