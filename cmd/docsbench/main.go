// Command docsbench measures how much of azurerm the simulator covers: the share
// of a random draw of its documentation examples that `reprodesk run` finds
// not_affected, which means that they apply and then plan no change.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

const provider = "hashicorp/azurerm"

var (
	docs     = flag.String("docs", "", "the provider's website/docs/r folder")
	seed     = flag.Uint64("seed", 1, "decides the draw")
	size     = flag.Int("n", 60, "how many valid examples to measure")
	release  = flag.String("version", "4.74.0", "the provider's version")
	binary   = flag.String("bin", "reprodesk", "the reprodesk program")
	skipFile = flag.String("skip", "", "a file of page names to leave out, such as those that rules were tuned on")
	parallel = flag.Int("parallel", 8, "runs at once; each takes 600 MB, and mostly sleeps")
)

// invalid marks an example that does not pass validate, and so is not counted.
const invalid verdict.Kind = "invalid"

func main() {
	sandbox.Init()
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
	examples, err := draw(*docs, *seed, strings.Fields(string(skip)))
	if err != nil {
		return err
	}
	tc, err := toolchain.New(config)
	if err != nil {
		return err
	}
	validator, err := runner.New(ctx, tc)
	if err != nil {
		return err
	}
	counts, valid := map[verdict.Kind]int{}, 0
	// Each round takes just as many as are lacking, so the sample does not depend on timing.
	for valid < *size && len(examples) > 0 {
		round := examples[:min(*size-valid, len(examples))]
		examples = examples[len(round):]
		kinds, err := tryAll(ctx, validator, round)
		if err != nil {
			return err
		}
		for _, kind := range kinds {
			counts[kind]++
			if kind != invalid {
				valid++
			}
		}
	}
	good := counts[verdict.NotAffected]
	fmt.Printf("%d of %d not_affected (%d%%); %d affected, %d untestable; %d more did not pass validate\n",
		good, valid, 100*good/max(valid, 1), counts[verdict.Affected], counts[verdict.Untestable], counts[invalid])
	return nil
}

func tryAll(ctx context.Context, validator *runner.Runner, examples []example) ([]verdict.Kind, error) {
	kinds := make([]verdict.Kind, len(examples))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(*parallel, 1))
	for i, e := range examples {
		group.Go(func() error {
			kind, reason, err := try(ctx, validator, e)
			if err != nil {
				return fmt.Errorf("running %s: %w", e.name, err)
			}
			kinds[i] = kind
			fmt.Printf("%-12s %s  %s\n", kind, e.name, reason)
			return nil
		})
	}
	return kinds, group.Wait()
}

var declared = regexp.MustCompile(`(?m)^(?:resource|data) "([a-z0-9]+)_`)

func try(ctx context.Context, validator *runner.Runner, e example) (verdict.Kind, string, error) {
	kind, reason := run(ctx, e)
	// An example with a second provider cannot be validated alone, and counts.
	others := slices.ContainsFunc(declared.FindAllStringSubmatch(e.config, -1), func(m []string) bool { return m[1] != "azurerm" })
	if kind != verdict.Untestable || others {
		return kind, reason, nil
	}
	steps, err := validator.Validate(ctx, runner.Request{Version: *release, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: provider, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: e.config}}},
	}})
	if err != nil {
		return "", "", err
	}
	if errs := (record.Command{Diagnostics: steps[0]}).Errors(); len(errs) > 0 {
		return invalid, strings.Join(strings.Fields(errs[0].Summary), " "), nil
	}
	return kind, reason, nil
}

// run gives an example to `reprodesk run`. Whatever keeps it from a verdict makes it untestable.
func run(ctx context.Context, e example) (verdict.Kind, string) {
	folder, err := os.MkdirTemp("", "docsbench")
	if err != nil {
		return verdict.Untestable, err.Error()
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.WriteFile(filepath.Join(folder, scenario.MainFile), []byte(e.config), 0o600); err != nil {
		return verdict.Untestable, err.Error()
	}
	var progress strings.Builder
	cmd := exec.CommandContext(ctx, *binary, "run", folder, "--json", "--provider", provider, "--versions", *release) //nolint:gosec // the user's own flags
	cmd.Stderr = &progress
	output, err := cmd.Output()
	var result struct {
		Versions []struct {
			Verdict verdict.Kind
			Reason  string
		}
	}
	if err != nil || json.Unmarshal(output, &result) != nil || len(result.Versions) != 1 {
		return verdict.Untestable, fmt.Sprint(err, " ", strings.Join(strings.Fields(progress.String()), " "))
	}
	if result.Versions[0].Verdict == verdict.NotAffected {
		return verdict.NotAffected, ""
	}
	return result.Versions[0].Verdict, result.Versions[0].Reason
}
