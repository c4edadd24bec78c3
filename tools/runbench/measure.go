package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
)

// cost is what a piece of work took. CPU counts all processes, in the sandboxes too.
type cost struct{ wall, cpu time.Duration }

func cpuSoFar() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		if syscall.Getrusage(who, &used) == nil {
			total += time.Duration(used.Utime.Nano() + used.Stime.Nano())
		}
	}
	return total
}

// median measures work that tells its own wall time.
func (b *bench) median(work func() (time.Duration, error)) (cost, error) {
	costs := make([]cost, b.rounds)
	for i := range costs {
		before := cpuSoFar()
		wall, err := work()
		if err != nil {
			return cost{}, err
		}
		costs[i] = cost{wall, cpuSoFar() - before}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2], nil
}

// whole measures work from its start to its end.
func (b *bench) whole(work func() error) (cost, error) {
	return b.median(func() (time.Duration, error) {
		started := time.Now()
		err := work()
		return time.Since(started), err
	})
}

// loop measures the plain loop on one build after another. Its wall time leaves out
// the sandbox, which a person's script would not have.
func (b *bench) loop(ctx context.Context, req runner.Request, versions ...string) (cost, error) {
	return b.median(func() (total time.Duration, err error) {
		for _, req.Version = range versions {
			took, err := b.runner.TimePlainLoop(ctx, req)
			if err != nil {
				return 0, fmt.Errorf("the plain loop on %s: %w", req.Version, err)
			}
			total += took
		}
		return total, nil
	})
}

func (b *bench) row(work string, c cost, result string, args ...any) {
	fmt.Fprintf(b.table, "%s\t%.2f\t%.2f\t%s\n", work, c.wall.Seconds(), c.cpu.Seconds(), fmt.Sprintf(result, args...))
}

func speedup(plain, ours cost) float64 { return plain.wall.Seconds() / ours.wall.Seconds() }

// counter is a lab.Memory that remembers nothing, and so is asked once for each run.
type counter struct{ runs atomic.Int64 }

func (c *counter) Recall(context.Context, record.Run) (record.Run, bool, error) {
	c.runs.Add(1)
	return record.Run{}, false, nil
}
