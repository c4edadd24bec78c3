// Command reportbench takes saved bug reports through the whole loop, each on its reported version or the nearest builds,
// and counts the outcomes. For a miss it prints the first thing that blocked it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

var (
	out   = flag.String("out", "", "a folder in which to save each report's case, so that a person can check it")
	limit = flag.Duration("limit", 5*time.Minute, "the time after which a report counts as a miss")
)

func main() {
	flag.Parse()
	if err := measure(context.Background(), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, files []string) error {
	config, err := toolchain.ConfigFromEnv()
	if err != nil {
		return err
	}
	tc, err := toolchain.New(config)
	if err != nil {
		return err
	}
	r, err := runner.New(ctx, tc)
	if err != nil {
		return err
	}
	reproduced, blockers := 0, map[string]int{}
	for _, file := range files {
		started := time.Now()
		c, err := advance(ctx, reproduce.New(r), file)
		end, blocked := conclude.Conclude(c), blocker(c, err)
		if blocked == "" {
			reproduced++
		} else {
			blockers[blocked]++
		}
		if err != nil {
			end.Reason = err.Error()
		}
		fmt.Printf("%s: %s, %s %v (%.0f s) %s\n    %.600s\n", filepath.Base(file), end.Outcome, end.Symptom.Kind, end.Symptom.Attributes,
			time.Since(started).Seconds(), blocked, end.Reason)
	}
	fmt.Printf("%d of %d reproduced. Blocked by: %v\n", reproduced, len(files), blockers)
	return nil
}

func advance(ctx context.Context, r *reproduce.Reproducer, file string) (conclude.Case, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return conclude.Case{}, err
	}
	t, err := thread.Parse(data)
	if err != nil {
		return conclude.Case{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	c, err := r.Advance(ctx, reproduce.Open(t, "", ""), lab.Options{Versions: lab.Selection{Ends: true}})
	if err == nil && *out != "" {
		err = bundle.Save(filepath.Join(*out, filepath.Base(file)), c)
	}
	return c, err
}

// blocker names the first stage that a report did not get past, or is "" for one that was reproduced.
func blocker(c conclude.Case, err error) string {
	ranThrough := len(c.Search.Tried) > 0
	for _, judged := range c.Runs {
		ranThrough = ranThrough || judged.Run.Through()
	}
	switch outcome := conclude.Conclude(c).Outcome; {
	case err != nil:
		return "an error or the time limit"
	case outcome == verdict.Reproduced:
		return ""
	case outcome == verdict.NotABugReport:
		return "read as no bug report"
	case c.Report.Symptom.Kind == "":
		return "no symptom read"
	case c.Candidate == nil:
		return "no candidate"
	case !ranThrough:
		return "no candidate runs"
	case outcome == verdict.NeedsAssertion:
		return "no assertion"
	}
	return "runs clean"
}
