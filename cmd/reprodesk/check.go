package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/version"
)

func init() { register(newCheckCommand) }

type checkFlags struct {
	binary, against, junit string
	engine                 record.Engine
	fixes                  []string
	asJSON                 bool
	desk                   deskFlags
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check {DIR... | --server URL} --provider-binary FILE",
		Short: "Compare a local build of a provider with its last release, on many scenarios",
		Long: "Check runs every scenario in or below the folders on the local build and on the last release. It exits 1 on a\n" +
			"failure that the release does not have, or on a scenario named with --fixes that is not shown to be fixed.\n" +
			"Known bugs do not fail it. With --server the scenarios come from a desk, for the issues and resources that\n" +
			"a pull request names, and the results show on those issues.",
		Example: "  reprodesk check scenarios --provider-binary ./terraform-provider-random --fixes 396 --junit report.xml\n" +
			"  reprodesk check --server https://desk.example.com --pull-request \"$GITHUB_EVENT_PATH\" --provider-binary ./provider",
		RunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) == 0) == (f.desk.server == "") || f.binary == "" {
				return errors.New("check takes folders of scenarios and --provider-binary, or --server " +
					"in place of the folders; see `reprodesk check --help`")
			}
			report, err := f.run(cmd, args)
			if err != nil {
				return err
			}
			return errors.Join(report.deliver(cmd.OutOrStdout(), f.asJSON, f.junit), f.desk.publish(cmd, report))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.binary, "provider-binary", "", "the `file` of the provider's local build")
	flags.StringVar(&f.against, "against", "", "the `version` to compare with (default: the newest)")
	flags.StringSliceVar(&f.fixes, "fixes", nil, "what the build is meant to fix: folders' `names`, or the issue numbers in which they end")
	addEngineFlag(cmd, &f.engine)
	flags.StringVar(&f.junit, "junit", "", "a `file` to write a JUnit report to")
	addJSONFlag(cmd, &f.asJSON)
	f.desk.add(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, roots []string) (checkReport, error) {
	asked := slices.Clone(f.fixes) // A pull request adds the issues that it closes, which the desk need not have reproduced.
	found, err := f.scenarios(cmd, roots)
	report := checkReport{Provider: f.desk.provider, Results: withoutScenario(asked, found)}
	if err != nil || len(found) == 0 {
		return report, err
	}
	report.Provider = found[0].provider()
	if report.Against, err = f.release(cmd, report.Provider); err != nil {
		return report, err
	}
	job, err := openCommits(cmd, report.Provider, lab.Options{Engine: f.engine, ProviderBinary: f.binary})
	if err != nil {
		return report, err
	}
	for i, s := range found {
		cmd.PrintErrf("[%d/%d] %s\n", i+1, len(found), printable(s.dir))
		started, bug := time.Now(), commits.Bug{Name: s.dir, Named: slices.ContainsFunc(f.fixes, s.isNamed), Case: s.Case}
		c, err := job.Check(cmd.Context(), bug, report.Against, toolchain.LocalVersion)
		if err != nil {
			return report, fmt.Errorf("%s: %w", s.dir, err)
		}
		report.Results = append(report.Results, checkResult{
			Name: s.dir, Change: c.Change, Reason: c.Reason, Release: c.Base.Cell.Kind, Local: c.Verdict, Sent: c.Sent,
			named: c.Named, run: c.Head.Run, duration: time.Since(started), issue: s.issue,
		})
	}
	return report, nil
}

// withoutScenario returns a failed result for each name in --fixes that no scenario has.
func withoutScenario(fixes []string, found []savedScenario) []checkResult {
	const reason = "It is named as fixed, and no scenario has that name."
	results := []checkResult{}
	for _, name := range fixes {
		if !slices.ContainsFunc(found, func(s savedScenario) bool { return s.isNamed(name) }) {
			results = append(results, checkResult{Name: name, Change: fix.NotCompared, Reason: reason, named: true})
		}
	}
	return results
}

func (f *checkFlags) scenarios(cmd *cobra.Command, roots []string) ([]savedScenario, error) {
	if f.desk.server != "" {
		return f.fetchScenarios(cmd)
	}
	return findScenarios(roots)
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
		versions, err := tc.Versions(cmd.Context(), f.engine, provider)
		if err != nil {
			return "", err
		}
		for _, v := range versions {
			if against == "" || !version.IsPrerelease(v) {
				against = v
			}
		}
	}
	released, err := tc.Provider(cmd.Context(), f.engine, provider, against)
	if err != nil {
		return "", fmt.Errorf("%w; choose the release with --against", err)
	}
	released.Release()
	return released.Version, nil
}
