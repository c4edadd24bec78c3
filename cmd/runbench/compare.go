package main

import (
	"context"
	"fmt"
	"os"

	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// compare reproduces each thread on its reported and its newest build, and
// judges the delivered scenario again with no speed-up.
func (b *bench) compare(ctx context.Context, files []string) error {
	plain := reproduce.New(b.toolchain, b.runner.Plain())
	compared, different := 0, 0
	for _, file := range files {
		res, err := b.reproduce(ctx, file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for _, cell := range res.Versions {
			if !cell.Measured || !ran(res, cell.Version) {
				continue
			}
			again, err := plain.Scenario(ctx, *res.Scenario, reproduce.Options{Versions: reproduce.Selection{List: []string{cell.Version}}})
			if err != nil {
				return fmt.Errorf("%s, on the plain path: %w", file, err)
			}
			other, _ := again.Versions.Cell(cell.Version)
			if compared++; other.Kind != cell.Kind {
				different++
			}
			fmt.Printf("%s %s: %s, plain: %s\n", file, cell.Version, cell.Kind, other.Kind)
		}
	}
	if different > 0 || compared == 0 {
		return fmt.Errorf("%d of %d verdicts differ on the plain path", different, compared)
	}
	fmt.Printf("All %d verdicts are the same on the plain path.\n", compared)
	return nil
}

func (b *bench) reproduce(ctx context.Context, file string) (reproduce.Result, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return reproduce.Result{}, err
	}
	report, err := thread.Parse(data)
	if err != nil {
		return reproduce.Result{}, err
	}
	return b.reproducer.Thread(ctx, report, reproduce.Options{Versions: reproduce.Selection{Ends: true}})
}

// ran reports whether a version's verdict is its run's, and was not withheld.
func ran(res reproduce.Result, version string) bool {
	for _, judged := range res.Runs {
		if judged.Run.Provider.Version == version {
			return verdict.Judge(*res.Scenario, judged.Run).Kind == judged.Verdict.Kind
		}
	}
	return false
}
