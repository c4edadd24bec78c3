// Runbench measures the speed of reproduction beside a plain loop of init, apply
// and plan, on the same engine, sandbox and simulator. Given folders that
// `reprodesk reproduce --out` wrote, it checks instead that the speed-ups change
// no verdict on their scenarios.
//
//	go run ./tools/runbench [-only random|azurerm|upgrade|reduce] [-rounds N]
//	go run ./tools/runbench DIR...
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"text/tabwriter"

	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

func main() {
	only := flag.String("only", "", "measure only random, azurerm, upgrade or reduce")
	rounds := flag.Int("rounds", 1, "measure each piece this many times, and report the median")
	flag.Parse()
	if err := run(*only, max(*rounds, 1), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "runbench:", err)
		os.Exit(1)
	}
}

// bench holds what all measurements share.
type bench struct {
	toolchain  *toolchain.Toolchain
	runner     *runner.Runner
	reproducer *reproduce.Reproducer
	rounds     int
	table      *tabwriter.Writer
}

func run(only string, rounds int, folders []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	config, err := toolchain.ConfigFromEnv()
	if err != nil {
		return err
	}
	config.Sources = []string{toolchain.Conda}
	config.Progress = func(line string) { fmt.Fprintln(os.Stderr, line) }
	b := &bench{rounds: rounds, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	defer b.table.Flush()
	if b.toolchain, err = toolchain.New(config); err != nil {
		return err
	}
	if b.runner, err = runner.New(ctx, b.toolchain); err != nil {
		return err
	}
	b.reproducer = reproduce.New(b.runner)
	if len(folders) > 0 {
		return b.compare(ctx, folders)
	}
	load, _ := os.ReadFile("/proc/loadavg") // The line is then shorter.
	fmt.Printf("%d cores, load %.4s at the start\n", runtime.NumCPU(), load)
	fmt.Fprintln(b.table, "work\twall s\tCPU s\tresult")
	measured := false
	for _, part := range []struct {
		name    string
		measure func(context.Context) error
	}{{"random", b.random}, {"azurerm", b.azurerm}, {"upgrade", b.upgrade}, {"reduce", b.reduce}} {
		if only == "" || only == part.name {
			measured = true
			if err := part.measure(ctx); err != nil {
				return fmt.Errorf("measuring %s: %w", part.name, err)
			}
		}
	}
	if !measured {
		return fmt.Errorf("-only is %q, and must be random, azurerm, upgrade or reduce", only)
	}
	return nil
}
