// Command docsbench measures how much of azurerm the simulator covers: the share
// of a random draw of its documentation examples, or of its acceptance tests,
// in which every step applies and then plans no change.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

var (
	from     = flag.String("from", "", "the provider's website/docs/r folder, or internal/services for its acceptance tests")
	address  = flag.String("provider", "hashicorp/azurerm", "the provider")
	seed     = flag.Uint64("seed", 1, "decides the draw")
	size     = flag.Int("n", 60, "how many valid examples to measure")
	release  = flag.String("version", "4.74.0", "the provider's version")
	only     = flag.String("only", "", "a regular expression that the names in the draw must match")
	keep     = flag.String("keep", "", "a folder in which to save the runs that fail, as JSON")
	skipFile = flag.String("skip", "", "a file of names to leave out, such as those that rules were tuned on")
	parallel = flag.Int("parallel", 4, "runs at once; each takes 600 MB")
)

// An example is not counted if it does not pass validate, or needs a local file.
const (
	invalid   verdict.Kind = "invalid"
	needsFile verdict.Kind = "needs_file"
)

func main() {
	flag.Parse()
	if err := measure(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) error {
	var skip []byte
	config, err := toolchain.ConfigFromEnv()
	if err == nil && *skipFile != "" {
		skip, err = os.ReadFile(*skipFile)
	}
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	examples, err := draw(*from, *seed, strings.Fields(string(skip)))
	if err != nil {
		return err
	}
	examples = slices.DeleteFunc(examples, func(e example) bool { return !wanted.MatchString(e.name) })
	tc, err := toolchain.New(config)
	if err != nil {
		return err
	}
	r, err := runner.New(ctx, tc)
	if err != nil {
		return err
	}
	counts, valid := map[verdict.Kind]int{}, 0
	// Each round takes just as many as are lacking, so the sample does not depend on timing.
	for valid < *size && len(examples) > 0 {
		round := examples[:min(*size-valid, len(examples))]
		examples = examples[len(round):]
		kinds, err := tryAll(ctx, r, round)
		if err != nil {
			return err
		}
		for _, kind := range kinds {
			counts[kind]++
			if kind != invalid && kind != needsFile {
				valid++
			}
		}
	}
	good := counts[verdict.NotAffected]
	fmt.Printf("%d of %d not_affected (%d%%); %d affected, %d untestable; not counted: %d did not pass validate, %d opened a local file\n",
		good, valid, 100*good/max(valid, 1), counts[verdict.Affected], counts[verdict.Untestable], counts[invalid], counts[needsFile])
	return nil
}

func tryAll(ctx context.Context, r *runner.Runner, examples []example) ([]verdict.Kind, error) {
	kinds := make([]verdict.Kind, len(examples))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(*parallel, 1))
	for i, e := range examples {
		group.Go(func() error {
			kind, reason, err := try(ctx, r, e)
			if err != nil {
				return fmt.Errorf("running %s: %w", e.name, err)
			}
			kinds[i] = kind
			fmt.Printf("%-12s %s (%d)  %s\n", kind, e.name, len(e.steps), reason)
			return nil
		})
	}
	return kinds, group.Wait()
}
