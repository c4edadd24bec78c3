package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

var (
	//go:embed testdata/random.tf
	randomConfig string
	//go:embed testdata/azurerm.tf
	azureConfig string
	//go:embed testdata/fifteen-blocks.md
	bigReport []byte
)

const (
	// The builds on which the work of random.tf and fifteen-blocks.md goes wrong, and right again.
	badRandom, goodRandom = "3.5.0", "3.5.1"
	newestAzure           = "4.74.0"
)

var laterRandom = []string{"3.6.0", "3.6.1", "3.6.2", "3.6.3", "3.7.1", "3.7.2"}

func applying(provider string, configs ...string) runner.Request {
	sc := scenario.Scenario{Format: scenario.Format, Provider: provider, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff}}
	for _, config := range configs {
		sc.Steps = append(sc.Steps, scenario.Step{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: config}})
	}
	return runner.Request{Scenario: sc}
}

// usable puts a provider's builds on disk and in the page cache, and returns those that the engine can load.
func (b *bench) usable(ctx context.Context, req runner.Request) ([]string, error) {
	listed, err := b.toolchain.Versions(ctx, record.Tofu, req.Scenario.Provider)
	var versions []string
	for _, req.Version = range listed {
		run, err := b.runner.Run(ctx, req)
		if err != nil && !errors.Is(err, toolchain.ErrNoBuild) {
			return nil, err
		}
		if err == nil && run.Stopped == "" {
			versions = append(versions, req.Version)
		}
	}
	return versions, err
}

func (b *bench) random(ctx context.Context) error {
	req := applying("hashicorp/random", randomConfig)
	pasted, err := thread.Parse(bigReport)
	if err != nil {
		return err
	}
	req.Scenario.Symptom = scenario.Symptom{Kind: scenario.Error, Signature: report.Read(pasted, "").Symptom.Signature}
	versions, err := b.usable(ctx, req)
	if err != nil {
		return err
	}
	plain, err := b.loop(ctx, req, versions...)
	if err != nil {
		return err
	}
	b.row(fmt.Sprintf("random, %d builds: plain loop", len(versions)), plain, "")

	var runs *counter
	measure := func(selection lab.Selection) (cost, error) {
		return b.whole(func() error {
			runs = &counter{}
			res, err := b.reproducer.Advance(ctx, reproduce.Given(req.Scenario),
				lab.Options{Versions: selection, Hints: []string{badRandom}, Memory: runs})
			return expectFix(res, err)
		})
	}
	sweep, err := measure(lab.Selection{List: versions})
	if err != nil {
		return err
	}
	b.row("  all builds", sweep, "%.1f times the speed, in %d runs", speedup(plain, sweep), runs.runs.Load())
	search, err := measure(lab.Selection{Floor: versions[0]})
	if err != nil {
		return err
	}
	b.row("  first bad and first good", search, "%.1f times the speed, in %d runs", speedup(plain, search), runs.runs.Load())
	return nil
}

func (b *bench) azurerm(ctx context.Context) error {
	req := applying("hashicorp/azurerm", azureConfig, strings.Replace(azureConfig, `"first"`, `"second"`, 1))
	req.Version = newestAzure
	if _, err := b.runner.Validate(ctx, req); err != nil { // This brings the build into the page cache.
		return err
	}
	plain, err := b.loop(ctx, req, req.Version)
	if err != nil {
		return err
	}
	b.row("azurerm "+req.Version+", two steps: plain loop", plain, "")
	ours, err := b.whole(func() error {
		run, err := b.runner.Run(ctx, req)
		if v := verdict.Judge(req.Scenario, run); err == nil && v.Kind != verdict.NotAffected {
			return fmt.Errorf("the run should be clean, and is %s: %s", v.Kind, v.Reason)
		}
		return err
	})
	if err != nil {
		return err
	}
	b.row("  one run", ours, "%.1f times the speed", speedup(plain, ours))
	return nil
}

// upgrade measures what a checkpoint saves, where the first step is the same on every build.
func (b *bench) upgrade(ctx context.Context) error {
	req := applying("hashicorp/random", randomConfig, randomConfig)
	req.Scenario.Steps[0].ProviderVersion, req.Scenario.Steps[1].Action = goodRandom, scenario.Plan
	sweep := func(reuse bool) (cost, error) {
		return b.whole(func() (err error) {
			if req.Checkpoints = nil; reuse {
				req.Checkpoints = &runner.Checkpoints{}
			}
			for _, req.Version = range laterRandom {
				if _, err = b.runner.Run(ctx, req); err != nil {
					break
				}
			}
			return err
		})
	}
	if _, err := sweep(true); err != nil { // This brings the builds into the page cache.
		return err
	}
	afresh, err := sweep(false)
	if err != nil {
		return err
	}
	reused, err := sweep(true)
	b.row(fmt.Sprintf("an upgrade to each of %d builds: afresh", len(laterRandom)), afresh, "")
	b.row("  with the first step reused", reused, "%.1f times the speed", speedup(afresh, reused))
	return err
}

func (b *bench) reduce(ctx context.Context) error {
	pasted, err := thread.Parse(bigReport)
	if err != nil {
		return err
	}
	var (
		runs *counter
		res  conclude.Case
	)
	took, err := b.whole(func() error {
		runs = &counter{}
		res, err = b.reproducer.Advance(ctx, reproduce.Open(pasted, "", ""),
			lab.Options{Versions: lab.Selection{List: []string{badRandom, goodRandom}}, Memory: runs})
		return expectFix(res, err)
	})
	if err != nil {
		return err
	}
	left := strings.Count(res.Candidate.Scenario.Steps[0].Files[scenario.MainFile], `resource "`)
	b.row("a report of 15 blocks, whole job", took, "%d runs, down to %d block", runs.runs.Load(), left)
	return nil
}

// expectFix keeps a wrong answer from being timed as a quick one.
func expectFix(res conclude.Case, err error) error {
	if found := res.Verdicts.Boundaries(); err == nil && (found.FixedAfter != badRandom || found.FixedIn != goodRandom) {
		return fmt.Errorf("the bug is fixed in %s, and the job says: %s", goodRandom, conclude.Conclude(res).Reason)
	}
	return err
}
