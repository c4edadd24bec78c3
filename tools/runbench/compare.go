package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// compare runs the scenario of each saved result with every speed-up and with none.
func (b *bench) compare(ctx context.Context, folders []string) error {
	var compared, different atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, folder := range folders {
		group.Go(func() error {
			saved, err := readSummary(folder)
			if err != nil || saved.Scenario == nil {
				return err
			}
			req := runner.Request{Scenario: *saved.Scenario, Checkpoints: &runner.Checkpoints{}}
			for _, req.Version = range edges(saved.Versions) {
				same, err := b.sameOnPlainPath(ctx, folder, req)
				if err != nil {
					return fmt.Errorf("%s: %w", folder, err)
				}
				if compared.Add(1); !same {
					different.Add(1)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if different.Load() > 0 || compared.Load() == 0 {
		return fmt.Errorf("%d of %d verdicts differ on the plain path", different.Load(), compared.Load())
	}
	fmt.Printf("All %d verdicts are the same on the plain path.\n", compared.Load())
	return nil
}

func (b *bench) sameOnPlainPath(ctx context.Context, folder string, req runner.Request) (bool, error) {
	var labels []string
	for _, r := range []*runner.Runner{b.runner, b.runner.Plain()} {
		run, err := r.Run(ctx, req)
		if err != nil {
			return false, err
		}
		labels = append(labels, verdict.Cell{Verdict: verdict.Judge(req.Scenario, run), Measured: true}.Label())
	}
	fmt.Printf("%s %s: %s; plain: %s\n", folder, req.Version, labels[0], labels[1])
	return labels[0] == labels[1], nil
}

func readSummary(folder string) (saved bundle.Summary, err error) {
	data, err := os.ReadFile(filepath.Join(folder, "result.json"))
	if err != nil {
		return saved, fmt.Errorf("give folders that `reprodesk reproduce --out` wrote: %w", err)
	}
	return saved, json.Unmarshal(data, &saved)
}

// edges returns the newest measured version, and those on both sides of each change of verdict.
func edges(strip verdict.Strip) []string {
	strip = slices.DeleteFunc(strip, func(c verdict.Cell) bool { return !c.Measured })
	var versions []string
	for i, c := range strip {
		if i == len(strip)-1 || c.Kind != strip[i+1].Kind || i > 0 && c.Kind != strip[i-1].Kind {
			versions = append(versions, c.Version)
		}
	}
	return versions
}
